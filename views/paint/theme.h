// Every colour of the window and of exported files.
#pragma once

#include "engine/trace/kinds.h"

#include <QColor>

#include <span>

namespace passlab::views {

/// The colours of one meaning.
struct Tone {
  QColor fill;
  QColor stroke;
  /// For words on the fill.
  QColor ink;
};

struct Theme {
  /// As `--theme` takes it.
  std::string_view name;
  QColor paper;
  /// Toolbars and the like.
  QColor chrome;
  QColor rule;
  QColor ink;
  QColor mutedInk;
  QColor edge;
  /// A pressed or main button.
  QColor accent;
  QColor accentInk;
  /// The part of the timeline that has been passed.
  QColor passed;
  QColor keyword;
  QColor literal;

  Tone plain;
  Tone current;
  Tone added;
  Tone blamed;
  Tone selected;
  Tone loop;

  const Tone& of(trace::Role role) const;
};

std::span<const Theme> themes();
/// The light one for an unknown name.
const Theme& themeNamed(std::string_view name);

/// `share` of `over`, and the rest of `under`.
QColor mixed(const QColor& under, const QColor& over, double share);

} // namespace passlab::views
