// The wording of a pass, as data: its kinds of step, its chapters and its diagrams.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace passlab::trace {

/// What a step does to an argument. The views mark it accordingly wherever it appears.
enum class Role : std::uint8_t {
  Plain,
  /// The algorithm is looking at it.
  Current,
  /// The step made it, or reached its conclusion about it.
  Added,
  /// It is the reason for a refusal.
  Blamed,
  /// The step took it away.
  Removed,
};

struct Parameter {
  std::string name;
  Role role = Role::Plain;
};

enum class AnswerForm : std::uint8_t {
  /// One of the question's choices.
  Choice,
  Block,
  /// The steps that ask the same question each give one block. At a step, any that is still to
  /// come is right; on paper, the answer is all of them.
  Blocks,
  /// The same, with values for blocks.
  Values,
  /// Of the step's graph.
  Node,
  /// Two nodes. Any two that the steps with the same question go on to unite are right.
  NodePair,
  /// Only on paper: the members of the node that holds the answer once the pass is over.
  NodeMembers,
  /// `0..9`, `7`, `anything`, `anything but 0` or `nothing`.
  Range,
  /// For each blank, numbers and multiples of names, added up: `2 × n - 1`.
  Sum,
};

/// What a student can be asked before a step is shown. `prompt`, `printed` and `answer` refer to
/// the step's parameters. Steps with different outcomes must word their question alike, or the
/// wording would tell.
struct QuestionKind {
  /// Asked just before the step, with the algorithm's state on show. May be empty.
  std::string prompt;
  /// Asked on paper, about the function as the pass received it. If several steps ask the same,
  /// the last one has the answer. May be empty.
  std::string printed;
  AnswerForm form = AnswerForm::Choice;
  /// A choice, the blocks or nodes, or one part for each blank.
  std::vector<std::string> answer;
  /// Ready-made answers.
  std::vector<std::string> choices;
  /// The labels of the fields to type in.
  std::vector<std::string> blanks;
  /// Names of the kinds of step that lead straight up to this one and would give its answer away.
  /// The question comes before them.
  std::vector<std::string> leadUp;
  /// Titles of the tables that would give it away.
  std::vector<std::string> hiddenTables;
  /// A later step with the same `printed` question revises this one, so its answer is right too.
  bool isRevisable = true;
};

/// One kind of decision. `title` and `reason` refer to parameters as `{name}`.
struct StepKind {
  /// Stable, since links and scripts say `place-phi:2`. Kinds that word one decision for
  /// different cases may share it.
  std::string name;
  std::vector<Parameter> parameters;
  /// A few words, without a full stop.
  std::string title;
  /// Why, in a sentence or two.
  std::string reason;
  /// The line of the chapter's pseudocode that makes this decision, from 1.
  std::uint32_t line = 0;
  /// The graph to show for this step, if not its chapter's.
  std::string graph;
  /// What the step answers. At most one has a `prompt`.
  std::vector<QuestionKind> questions;
};

struct ChapterKind {
  std::string title;
  std::vector<std::string> pseudocode;
  /// The name of the graph to show beside the CFG; empty keeps the one on show.
  std::string graph;
};

/// How long a graph or a fact stays true. The recorder withdraws it when that time is up.
enum class Validity : std::uint8_t { UntilWithdrawn, UntilEdgesChange, UntilCodeChanges };

struct GraphKind {
  /// As `--view` takes it.
  std::string name;
  std::string title;
  /// Says why the pane is empty while there is no such graph.
  std::string whenEmpty;
  /// What a node's descendants are to it ("Dominates"); empty if they mean nothing.
  std::string descendants;
  Validity validity = Validity::UntilWithdrawn;
};

} // namespace passlab::trace
