// The wording and pseudocode of an LLVM pipeline.
#pragma once

#include "engine/trace/kinds.h"

namespace passlab::llvm_pipeline::steps {

using trace::ChapterKind;
using trace::StepKind;

/// Each step is a chapter under its pass's name, so that it gets a layout of its own.
inline const ChapterKind onePass{
    .pseudocode = {"for each pass of the pipeline", "  run LLVM's own code for it",
                   "  if the function is gone: stop", "  if it reads otherwise: show how"},
    .graph = "domtree"};

inline const StepKind changed{.name = "llvm-pass",
                              .parameters = {{"pass"}, {"where"}, {"purpose"}, {"edits"}},
                              .title = "LLVM runs {pass}{where}",
                              .reason = "{purpose} Here it {edits}.",
                              .line = 4};

inline const StepKind deleted{
    .name = "delete-function",
    .parameters = {{"pass"}},
    .title = "LLVM deletes this function",
    .reason = "After {pass}, the program has no more need of its body. The diagrams go on showing "
              "it as it last was.",
    .line = 3};

inline const StepKind result{
    .name = "result",
    .parameters = {{"changes"}, {"blocks"}, {"instructions"}, {"oldBlocks"}, {"oldInstructions"}},
    .title = "The pipeline made {changes}",
    .reason = "The function had {oldBlocks} and {oldInstructions}, and now has {blocks} and "
              "{instructions}."};

inline const StepKind unchanged{
    .name = "result",
    .title = "The pipeline changed nothing here",
    .reason = "Each of its passes left the instructions of this function as they were."};

inline const StepKind gone{
    .name = "result",
    .title = "The function is gone",
    .reason = "LLVM has deleted it, so there is nothing left to work on. The diagrams show it as "
              "it last was."};

} // namespace passlab::llvm_pipeline::steps
