// Marks as SVG elements, for SVG files and for the web page.
#pragma once

#include "views/export/picture.h"

namespace passlab::views {

using Attributes = std::vector<std::pair<const char*, QByteArray>>;

struct Element {
  const char* tag;
  /// What many elements have in common, and what each has for itself.
  Attributes look;
  Attributes place;
  QString text;
};

Element elementOf(const Mark& mark);
/// The value of a `transform` attribute.
QByteArray transformOf(const Layer& layer);

} // namespace passlab::views
