#include "engine/passes/alias_sets/narrator.h"

#include "engine/passes/alias_sets/phrases.h"
#include "engine/passes/alias_sets/steps.h"

namespace passlab::alias_sets {
namespace {

/// Shows the front of a queue. The whole of a long one would make recording quadratic.
template <class Item, class Show>
void showFront(Tracer trace, const Table& table, llvm::ArrayRef<Item> items, Show show) {
  constexpr std::size_t most = 3;
  std::vector<Text> front;
  for (const Item& item : items.take_front(most))
    front.push_back(show(item));
  if (items.size() > most)
    front.push_back(trace.text("…"));
  table.setList("", front);
}

} // namespace

Narrator::Narrator(const Problem& problem, Builder& sets, Picture& picture)
    : problem_(problem), sets_(sets), picture_(picture), trace_(picture.tracer()) {
  sets.graph().observe(this);
  for (const Constraint& constraint : problem.constraints)
    if (!llvm::is_contained({Rule::ReadData, Rule::WriteData, Rule::CopyData, Rule::Return},
                            constraint.rule))
      queue_.push_back(&constraint);
  trace_.chapter(problem.mode == AliasMode::Stratified ? steps::buildingChains
                                                       : steps::buildingGraph);
  tables_.emplace(trace_);
}

Narrator::Tables::Tables(Tracer trace)
    : queue(trace, "Constraints"),
      merges(trace, "Pending merges"),
      parents(trace, "Union-find", {"Set", "Merged into"}) {
  merges.set("");
}

template <class... Arguments>
void Narrator::tell(const StepKind& kind, const Arguments&... arguments) {
  const llvm::Value* cause = current_->cause ? current_->cause : current_->pointer;
  trace_.step(kind, cause, whyClause(trace_, *current_, problem_.summaries), arguments...);
}

void Narrator::begin(const Constraint& constraint) {
  current_ = met_ < queue_.size() && queue_[met_] == &constraint ? queue_[met_++] : nullptr;
  outcome_ = {};
  if (current_)
    showFront(trace_, tables_->queue, llvm::ArrayRef(queue_).drop_front(met_),
              [&](const Constraint* waiting) { return trace_.text(*waiting); });
}

void Narrator::end() {
  if (!current_)
    return;
  drawNewcomers();
  if (current_->rule == Rule::Call)
    tellCall();
  else if (outcome_.merges == 0)
    tellWithoutMerge();
}

void Narrator::drawNewcomers() {
  for (; drawn_ < sets_.elements().size(); ++drawn_) {
    const Pointer pointer = sets_.elements()[drawn_];
    picture_.addMember(sets_.find(pointer), pointer);
    if (!outcome_.newcomer)
      outcome_.newcomer = pointer;
  }
}

void Narrator::tellCall() {
  const Text callee = calleeOf(trace_, current_->call());
  if (summaryFor(*current_, problem_.summaries).refusal != Refusal::None)
    tell(steps::callWithoutSummary, callee);
  else if (outcome_.merges == 0)
    tell(steps::applySummary, callee);
  else
    tell(steps::applySummaryAndMerge, callee, Count{outcome_.merges, "pair"});
}

void Narrator::tellWithoutMerge() {
  const Brief pointer{current_->pointer};
  const Text set = nameOfSetOf(current_->pointer);
  if (!outcome_.newcomer && !outcome_.linked && !outcome_.marked)
    return tell(steps::metAlready, *current_, set);
  switch (current_->rule) {
  case Rule::Object:
  case Rule::Nowhere:
    return tell(steps::newSet, pointer, set);
  case Rule::Copy:
    return tell(steps::join, Brief{outcome_.newcomer}, set);
  case Rule::Load:
  case Rule::Store:
    return tellLink();
  case Rule::CopyMemory:
    return tell(steps::shareContents, pointer, Brief{current_->other},
                picture_.name(sets_.graph().below(sets_.find(current_->pointer))));
  default:
    return tell(outcome_.newcomer ? steps::newMarkedSet : steps::mark, pointer, set,
                markOf(*current_));
  }
}

void Narrator::tellLink() {
  const Brief pointer{current_->pointer};
  const Text lower = nameOfSetOf(current_->pointer);
  if (sets_.find(current_->pointer) != sets_.find(current_->other))
    tell(steps::link, pointer, Brief{current_->other}, lower, nameOfSetOf(current_->other));
  else
    tell(outcome_.linked ? steps::linkToItself : steps::linkWithinCycle, pointer, lower);
}

void Narrator::linked(SetId upper, SetId lower) {
  picture_.link(upper, lower);
  outcome_.linked = true;
}

void Narrator::marked(SetId set) {
  picture_.showMarks(set, sets_.graph().marks(set));
  outcome_.marked = true;
}

const StepKind& Narrator::kindOf(const Merge& merge) const {
  switch (merge.cause) {
  case Merge::Asked:
    return current_->rule == Rule::Copy         ? steps::mergeCopies
           : current_->rule == Rule::CopyMemory ? steps::mergeContents
                                                : steps::mergeSecondBelow;
  case Merge::SecondAbove:
    return steps::mergeSecondAbove;
  case Merge::Cycle:
    return steps::collapse;
  case Merge::BothBelow:
    return merge.neighbour == merge.first || merge.neighbour == merge.second ? steps::absorb
                                                                             : steps::cascadeDown;
  case Merge::BothAbove:
    return steps::cascadeUp;
  }
  llvm_unreachable("every cause has its step");
}

void Narrator::merged(const Merge& merge, llvm::ArrayRef<Merge> pending) {
  const SetGraph& graph = sets_.graph();
  const SetId kept = graph.find(merge.first);
  const SetId absorbed = kept == merge.first ? merge.second : merge.first;
  const Text both = trace_.text(picture_.nameWithMembers(merge.first), " and ",
                                picture_.nameWithMembers(merge.second));
  picture_.merge(kept, absorbed);
  picture_.showMarks(kept, graph.marks(kept));
  drawNewcomers();
  tables_->parents.set(picture_.name(absorbed), picture_.name(kept));
  showFront(trace_, tables_->merges, pending, [&](const Merge& waiting) {
    return trace_.text(picture_.name(waiting.first), " with ", picture_.name(waiting.second));
  });
  ++outcome_.merges;
  if (current_->rule == Rule::Call)
    return;

  // Where a load or a store asks for the merge, the neighbour is the set of its address.
  const Text neighbour = merge.neighbour != SetId::None ? picture_.name(merge.neighbour)
                                                        : nameOfSetOf(current_->other);
  tell(kindOf(merge), picture_.name(kept), picture_.name(absorbed), both, neighbour);
}

void Narrator::beginSpreading() {
  tables_.reset();
  trace_.chapter(steps::spreading);
}

void Narrator::markedContents(const Constraint& access, SetId address, const Marks& marks) {
  const SetId contents = sets_.graph().below(address);
  current_ = &access;
  if (access.rule == Rule::Call)
    tell(steps::dataInCallee, picture_.name(contents), marks, picture_.nameWithMembers(address),
         calleeOf(trace_, access.call()));
  else if (access.rule == Rule::CopyData)
    tell(steps::dataCopied, picture_.name(contents), Brief{access.pointer});
  else
    tell(access.rule == Rule::ReadData ? steps::dataRead : steps::dataWritten,
         picture_.name(contents), Brief{access.pointer});
}

void Narrator::inherited(SetId upper, SetId lower, const Marks& before,
                         llvm::ArrayRef<SetId> pending) {
  const SetGraph& graph = sets_.graph();
  if (!worklist_)
    worklist_.emplace(trace_, "Worklist");
  showFront(trace_, *worklist_, pending, [&](SetId set) { return picture_.name(set); });
  picture_.showMarks(lower, graph.marks(lower));
  if (upper == lower)
    return trace_.step(steps::inheritFromItself, picture_.name(lower), before);
  trace_.step(before.has(Marks::Unknown) ? steps::inheritMore : steps::inherit,
              picture_.name(lower), picture_.name(upper), picture_.nameWithMembers(upper),
              graph.marks(upper));
}

} // namespace passlab::alias_sets
