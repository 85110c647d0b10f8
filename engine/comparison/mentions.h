// Turns the names in a row into mentions of a trace's entities.
//
// Both sides spell values as LLVM numbers them when the pass begins. A listing keeps the numbers
// that they had at loading, so on screen the same words could name another value.
#pragma once

#include "engine/comparison/comparison.h"
#include "engine/program/names.h"
#include "engine/recording/tracer.h"

namespace passlab::comparison {

class Mentions {
public:
  /// Before the pass runs. If the tracer is off, words stay words.
  Mentions(const llvm::Function& function, const Names& names, Tracer trace);

  void link(Row& row) const;

private:
  trace::Text linked(llvm::StringRef words) const;

  llvm::StringMap<EntityId> entities_;
};

} // namespace passlab::comparison
