// The whole sheets of the trace on show.
//
// That of a long chapter takes several frames to make. So for a large function, another thread
// makes them ahead, while the user is still reading.
#pragma once

#include "views/diagram/sheet.h"

namespace passlab::views {

class SheetStore {
public:
  SheetStore();
  SheetStore(const SheetStore&) = delete;
  SheetStore& operator=(const SheetStore&) = delete;
  ~SheetStore();

  /// All must be of one trace, until `clear`.
  std::shared_ptr<const Sheet> sheetFor(const Moment& moment, Subject subject, Notation notation);
  void clear();

private:
  class Shelf;

  /// The other thread shares it, and stops once it is abandoned.
  std::shared_ptr<Shelf> shelf_;
  std::map<Notation, MeasuredLines> measured_;
};

} // namespace passlab::views
