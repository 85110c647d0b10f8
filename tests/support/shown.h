// Reading what the panes show, in LLVM notation.
#pragma once

#include "engine/trace/replay.h"

#include <llvm/Support/JSON.h>

namespace passlab::test {

/// Lists of texts, by a row's key or a node's entity.
using Lists = std::map<std::string, std::vector<std::string>>;

/// A reported array of names, to compare with one of those lists.
std::vector<std::string> stringsOf(const llvm::json::Value& array);

/// What is on show after one step.
class Shown {
public:
  /// After the last step.
  explicit Shown(const trace::Trace& trace) : Shown(trace, trace.lastStep()) {}
  Shown(const trace::Trace& trace, trace::StepIndex step)
      : trace_(trace), state_(trace::Replay(trace).stateAt(step)) {}

  /// The table or the facts of that title. Throws if there is none.
  Lists rows(const std::string& title) const;
  /// Each node of a graph, with the lines inside it.
  Lists members(const std::string& graph) const;
  std::map<std::string, std::string> notes(const std::string& graph) const;
  /// For each node of a tree but its root.
  std::map<std::string, std::string> parents(const std::string& graph) const;

private:
  const trace::Graph& graphNamed(const std::string& name) const {
    return state_.graphs.at(trace_.findGraph(name).value());
  }
  std::string spelled(trace::TextId text) const {
    return trace_.toString(text, trace::Notation::Llvm);
  }
  std::vector<std::string> spelled(const std::vector<trace::TextId>& texts) const;

  const trace::Trace& trace_;
  trace::State state_;
};

/// The listing as text, with the unnamed values numbered in order of appearance.
std::string canonicalListing(const trace::Trace& trace, const trace::State& state);

} // namespace passlab::test
