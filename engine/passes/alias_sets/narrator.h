// Turns what the solver does to the sets into steps.
#pragma once

#include "engine/passes/alias_sets/picture.h"
#include "engine/recording/table.h"

namespace passlab::alias_sets {

/// A constraint takes one step, and each merge that follows from it one more.
class Narrator final : public SetObserver {
public:
  Narrator(const Problem& problem, Builder& sets, Picture& picture);

  /// Around the solver's work on one of the problem's constraints.
  void begin(const Constraint& constraint);
  void end();

  /// After the last constraint.
  void beginSpreading();
  void markedContents(const Constraint& access, SetId address, const Marks& marks);

private:
  struct Tables {
    explicit Tables(Tracer trace);

    Table queue;
    Table merges;
    Table parents;
  };
  /// What has come of the current constraint so far.
  struct Outcome {
    Pointer newcomer = nullptr;
    bool linked = false;
    bool marked = false;
    std::size_t merges = 0;
  };

  void linked(SetId upper, SetId lower) override;
  void marked(SetId set) override;
  void merged(const Merge& merge, llvm::ArrayRef<Merge> pending) override;
  void inherited(SetId upper, SetId lower, const Marks& before,
                 llvm::ArrayRef<SetId> pending) override;

  void drawNewcomers();
  void tellCall();
  void tellWithoutMerge();
  void tellLink();
  const StepKind& kindOf(const Merge& merge) const;
  /// A step of the current constraint. The first two parameters are its cause and its clause.
  template <class... Arguments>
  void tell(const StepKind& kind, const Arguments&... arguments);
  Text nameOfSetOf(Pointer pointer) { return picture_.name(sets_.find(pointer)); }

  const Problem& problem_;
  const Builder& sets_;
  Picture& picture_;
  Tracer trace_;
  std::optional<Tables> tables_;
  std::optional<Table> worklist_;
  /// The constraints that take a step when they are met.
  std::vector<const Constraint*> queue_;
  std::size_t met_ = 0;
  /// Null while the solver meets one that takes no step.
  const Constraint* current_ = nullptr;
  Outcome outcome_;
  std::size_t drawn_ = 0;
};

} // namespace passlab::alias_sets
