// How large a diagram may be.
#pragma once

#include "views/layout/geometry.h"

#include <optional>
#include <stdexcept>
#include <string>
#include <variant>

namespace passlab::layout {

constexpr std::size_t boxLimit = 20'000;
/// An edge has a wire for each row that it passes, so only the layout can count them.
constexpr std::size_t wireLimit = 500'000;

/// Its message completes "the diagram is too large to draw: ".
struct TooLargeError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// What a layout worker replies: the geometry, or the message of a `TooLargeError`.
using Outcome = std::variant<Geometry, std::string>;

/// Nothing if it is within `boxLimit`.
inline std::optional<std::string> whyTooLarge(const Request& request) {
  if (request.nodes.size() <= boxLimit)
    return std::nullopt;
  return "it has " + std::to_string(request.nodes.size()) + " boxes, and the limit is " +
         std::to_string(boxLimit);
}

} // namespace passlab::layout
