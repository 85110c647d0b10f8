// All that records one function. Passes reach it through a `Tracer`.
#pragma once

#include "engine/recording/budget.h"
#include "engine/recording/listing_recorder.h"

namespace passlab {

struct FunctionRecorder {
  /// `details` is as for `Speller`.
  FunctionRecorder(const Program& program, const Names& globals, llvm::Function& function,
                   llvm::ModuleSlotTracker* details)
      : recorder(symbolOf(function)),
        entities(program, globals, function, recorder),
        speller(entities, program.module(), details),
        listing(function, recorder, entities, speller) {}

  trace::Recorder recorder;
  Entities entities;
  Speller speller;
  ListingRecorder listing;
  Budget budget;
  /// Compare the whole function with its listing at every step, and throw if a pass has made an
  /// edit without reporting it. It is slow, and meant for tests.
  bool audit = false;
};

} // namespace passlab
