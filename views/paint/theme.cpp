#include "views/paint/theme.h"

#include <algorithm>
#include <array>

namespace passlab::views {

const Tone& Theme::of(trace::Role role) const {
  switch (role) {
  case trace::Role::Current:
    return current;
  case trace::Role::Added:
    return added;
  case trace::Role::Blamed:
  case trace::Role::Removed:
    return blamed;
  case trace::Role::Plain:
    break;
  }
  return plain;
}

std::span<const Theme> themes() {
  // clang-format off
  static const std::array<Theme, 3> table{{
      {.name = "light",
       .paper = 0xffffff,  .chrome = 0xf5f6f8,    .rule = 0xd9dde3,
       .ink = 0x1c2430,    .mutedInk = 0x647082,  .edge = 0x4d5868,
       .accent = 0x2f3b4a, .accentInk = 0xffffff, .passed = 0x9db1ca,
       .keyword = 0x7a35c2, .literal = 0x0b7560,
       .plain    = {0xeceff3, 0xa3adba, 0x647082},
       .current  = {0xfff2d6, 0xc77700, 0x9a5b00},
       .added    = {0xe0eeff, 0x0b63c5, 0x0b5cb8},
       .blamed   = {0xfde6e4, 0xc62f24, 0xb3261c},
       .selected = {0xeee4fc, 0x7d45d1, 0x6a34bd},
       .loop     = {0xeff6f1, 0xcbdfd1, 0x52735c}},
      {.name = "dark",
       .paper = 0x181c22,  .chrome = 0x21262e,    .rule = 0x363e4a,
       .ink = 0xe3e8ef,    .mutedInk = 0x98a4b5,  .edge = 0x9aa7b8,
       .accent = 0xd5dde8, .accentInk = 0x181c22, .passed = 0x5d7696,
       .keyword = 0xc9a2f7, .literal = 0x6fd0b6,
       .plain    = {0x29303a, 0x566274, 0x98a4b5},
       .current  = {0x42331a, 0xeaa638, 0xf3bd63},
       .added    = {0x1a3351, 0x5aa7f7, 0x86bffa},
       .blamed   = {0x482322, 0xf2766b, 0xf79a91},
       .selected = {0x382b54, 0xb48cf5, 0xcbaefa},
       .loop     = {0x1c2723, 0x33493d, 0x89b198}},
      {.name = "print",
       .paper = 0xffffff,  .chrome = 0xffffff,    .rule = 0x999999,
       .ink = 0x101010,    .mutedInk = 0x404040,  .edge = 0x101010,
       .accent = 0x101010, .accentInk = 0xffffff, .passed = 0x808080,
       .keyword = 0x101010, .literal = 0x101010,
       // Each fill is a clear step darker than the one before, so they differ in grey too.
       .plain    = {0xf6f6f6, 0x505050, 0x202020},
       .current  = {0xffe2a6, 0x7a4700, 0x3d2300},
       .added    = {0xb3d1f8, 0x003a80, 0x00204a},
       .blamed   = {0xf09d95, 0x8a1109, 0x3d0502},
       .selected = {0xe0d2f7, 0x4b1d96, 0x3a1477},
       .loop     = {0xf7faf7, 0x7f9484, 0x2f4535}},
  }};
  // clang-format on
  return table;
}

const Theme& themeNamed(std::string_view name) {
  const auto found = std::ranges::find(themes(), name, &Theme::name);
  return found == themes().end() ? themes().front() : *found;
}

QColor mixed(const QColor& under, const QColor& over, double share) {
  const auto blend = [&](int a, int b) { return qRound(a + (b - a) * share); };
  return {blend(under.red(), over.red()), blend(under.green(), over.green()),
          blend(under.blue(), over.blue())};
}

} // namespace passlab::views
