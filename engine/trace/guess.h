// A wrong pick of blocks or nodes, with what a pass needs in order to say why it is wrong.
#pragma once

#include "engine/trace/questions.h"

#include <unordered_set>

namespace passlab::trace {

struct Guess {
  const Trace& trace;
  const Question& question;
  /// What the student was looking at.
  const State& state;
  std::span<const EntityId> picked;

  const std::string& kind() const { return trace.kindOf(question.step).name; }
  /// Of the question's step, or of another.
  Text argument(std::string_view parameter) const { return argument(parameter, question.step); }
  Text argument(std::string_view parameter, StepIndex step) const;
  const Graph* graph() const { return graphOf(trace, question.step, state); }

  /// The reachable blocks with an edge to `block`, once for each edge.
  std::vector<EntityId> predecessors(EntityId block) const;
  /// The blocks that control can reach from the entry without passing `avoided`.
  std::unordered_set<EntityId> reachedWithout(EntityId avoided) const;
  /// A shortest such path, as `a → b → c`; empty if there is none.
  Text pathWithout(EntityId avoided, EntityId target) const;
};

} // namespace passlab::trace
