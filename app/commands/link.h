// A link names a moment: `sum.c#function=sum_even&pass=local-refs&step=place-phi:2&view=domtree`.
//
// Links come from other people's pages, so one cannot hold compiler flags or an LLVM pipeline.
#pragma once

#include "engine/pipeline/plan.h"
#include "engine/program/input.h"

namespace passlab {

/// Each member is the command line's option of that name. An empty one is left to its default.
struct Link {
  std::string file;
  std::string function;
  std::optional<std::vector<std::string>> passes;
  std::optional<SsaForm> ssa;
  std::optional<AliasMode> aliasMode;
  std::vector<Assumption> assumptions;
  std::vector<AliasQuestion> aliasQuestions;
  std::string pass;
  std::string step;
  std::string view;
  std::optional<trace::Notation> notation;
  std::string theme;

  bool operator==(const Link&) const = default;
};

/// Whether the function, the pass, the step and the view exist is for the program to show.
/// Throws `InputError`.
Link parseLink(std::string_view text);
/// Percent-encoded, so that it can stand in Markdown as it is.
std::string toString(const Link& link);

/// To a step of the trace that the plan recorded, by its kind, which outlasts more edits than its
/// number. Throws `InputError` if no link can name it, as after an LLVM pipeline.
Link linkTo(const std::string& file, const Plan& plan, const trace::Trace& trace,
            trace::StepIndex step);

/// The plan that the link asks for, without a recording.
Plan planOf(const Link& link);

/// `V=LO..HI`; nothing if the text has another form.
std::optional<Assumption> assumptionIn(std::string_view text);

} // namespace passlab
