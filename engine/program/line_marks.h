// `#line` directives, by which an amalgamated or generated file says where its parts came from.
// Debug information follows them, so they must be undone to find a line in the file itself.
#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace passlab {

struct LineMarks {
  /// By file name, without its folder: a line of that file, and which of our own it is.
  std::map<std::string, std::map<std::uint32_t, std::uint32_t>, std::less<>> starts;

  /// 0 if no directive covers it.
  std::uint32_t ownLine(std::string_view file, std::uint32_t line) const;
  bool operator==(const LineMarks&) const = default;
};

LineMarks findLineMarks(std::string_view path, std::string_view source);

} // namespace passlab
