// Alias sets by unification, after Steensgaard ("Points-to Analysis in Almost Linear Time", 1996)
// and LLVM's former CFL alias analysis. Control flow and field offsets play no part.
//
//   1. Meet each constraint once. Copies share a set; what is loaded or stored through a pointer
//      goes in the set below it; what crosses the function's border gets a mark.
//   2. Where memory is read or written as plain data, mark the pointers that it holds.
//   3. Push the marks downwards, and number the sets.
//
//      x = alloca                     {p}
//      p = alloca                      ↓
//      store x, p                    {x, q}  escaped
//      q = load p
//      call keep(q)
#include "engine/passes/alias_sets/solver.h"

#include "engine/passes/alias_sets/narrator.h"

namespace passlab::alias_sets {
namespace {

class Solver {
public:
  /// Steps 1 and 2.
  Solver(const Problem& problem, Picture* picture)
      : problem_(problem), sets_(problem.mode, problem.constraints.size()) {
    if (picture)
      narrator_ = std::make_unique<Narrator>(problem, sets_, *picture);
    for (const Constraint& constraint : problem.constraints) {
      if (narrator_) [[unlikely]]
        narrator_->begin(constraint);
      meet(constraint);
      if (narrator_) [[unlikely]]
        narrator_->end();
    }
    if (narrator_)
      narrator_->beginSpreading();
    markContents();
  }

  Summary summary(const llvm::Function& function) const {
    return summarise(function, sets_, returned_, unplaced_);
  }

  /// Step 3.
  Sets finish() && { return std::move(sets_).build(); }

private:
  /// Memory that is used as plain data. Most of it never holds a pointer, so its marks wait until
  /// it is known whether there is a set below to take them.
  struct DataAccess {
    const Constraint* constraint;
    /// Only for an access inside a callee.
    SetId address;
    Marks marks;
  };

  void meet(const Constraint& constraint) {
    const Pointer pointer = constraint.pointer;
    switch (constraint.rule) {
    case Rule::Object:
    case Rule::Nowhere:
      sets_.add(pointer);
      break;
    case Rule::Argument:
    case Rule::Global:
    case Rule::Unknown:
    case Rule::Escape:
      sets_.mark(pointer, markOf(constraint));
      break;
    case Rule::Copy:
      sets_.addWith(constraint.other, pointer);
      break;
    case Rule::Load:
    case Rule::Store:
      sets_.addBelow(constraint.other, pointer);
      break;
    case Rule::CopyMemory:
      shareContents(pointer, constraint.other);
      break;
    case Rule::ReadData:
    case Rule::WriteData:
    case Rule::CopyData:
      accesses_.push_back({&constraint, SetId::None, markOf(constraint)});
      break;
    case Rule::Call:
      meetCall(constraint);
      break;
    case Rule::Return:
      returned_.push_back(pointer);
      break;
    }
  }

  void shareContents(Pointer first, Pointer second) {
    SetGraph& graph = sets_.graph();
    SetId known = sets_.ensure(first);
    SetId other = sets_.ensure(second);
    if (graph.below(known) == SetId::None)
      std::swap(known, other);
    graph.link(other, graph.ensureBelow(known));
  }

  void meetCall(const Constraint& constraint) {
    const llvm::CallBase& call = constraint.call();
    const Summary& summary = summaryFor(constraint, problem_.summaries);
    if (summary.refusal == Refusal::None) {
      const auto images = instantiate(summary, call, sets_);
      for (const auto& [set, image] : llvm::zip_equal(summary.sets, images))
        if (image != SetId::None && !set.contents.empty())
          accesses_.push_back({&constraint, image, set.contents});
      return;
    }
    for (const llvm::Value* argument : call.args())
      if (joinsASet(argument))
        sets_.mark(argument, Marks::Escaped);
    if (joinsASet(&call))
      sets_.mark(&call, Marks::Unknown);
  }

  void markContents() {
    SetGraph& graph = sets_.graph();
    unplaced_.resize(graph.createdCount());
    for (const auto& [constraint, inCallee, marks] : accesses_) {
      const SetId address =
          inCallee == SetId::None ? sets_.find(constraint->pointer) : graph.find(inCallee);
      if (address == SetId::None)
        continue;
      if (const SetId contents = graph.below(address); contents == SetId::None)
        unplaced_[indexOf(address)] |= marks;
      else if (graph.mark(contents, marks) && narrator_)
        narrator_->markedContents(*constraint, address, marks);
    }
  }

  const Problem& problem_;
  Builder sets_;
  std::unique_ptr<Narrator> narrator_;
  llvm::SmallVector<DataAccess, 64> accesses_;
  llvm::SmallVector<Pointer, 4> returned_;
  /// By address, the marks that found no set below it. A caller may have one.
  llvm::SmallVector<Marks, 32> unplaced_;
};

} // namespace

Sets solve(const Problem& problem, Picture* picture) {
  return Solver(problem, picture).finish();
}

std::pair<Sets, Summary> solveAndSummarise(const Problem& problem, const llvm::Function& function) {
  Solver solver(problem, nullptr);
  Summary summary = solver.summary(function);
  return {std::move(solver).finish(), std::move(summary)};
}

} // namespace passlab::alias_sets
