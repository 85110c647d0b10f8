#include "engine/execution/stage_narration.h"

#include "engine/execution/claims.h"
#include "engine/execution/steps.h"
#include "engine/passes/alias_sets/phrases.h"
#include "engine/passes/alias_sets/picture.h"
#include "engine/recording/table.h"

#include <llvm/Demangle/Demangle.h>

namespace passlab::execution {
namespace {

/// The table lists more pairs than get a step of their own.
constexpr std::size_t mostPairSteps = 24;

std::string_view whoseFault(Verdict verdict) {
  return verdict == Verdict::Excused ? "This run is outside what the claim covers; see the verdict."
                                     : "The claim is false.";
}

std::string seenOf(const ObservedRange& range) {
  if (range.least.empty())
    return "undefined";
  return range.least == range.greatest ? range.least : range.least + ".." + range.greatest;
}

std::string commentOn(const ObservedRange& range) {
  std::string comment;
  if (range.claimed == "any")
    comment = "The analysis allows it any value of its type.";
  else if (range.isTight)
    comment = "That reaches both ends of its range, so the analysis gave nothing away.";
  else
    comment = "That lies within its range, " + range.claimed + ", which has to cover every run.";
  if (!range.undefined.empty())
    comment += " At other times it came from " + range.undefined + ", which no range covers.";
  return comment;
}

} // namespace

std::string timesInWords(std::uint64_t count) {
  return count == 1 ? "once" : std::to_string(count) + " times";
}

StageNarration::StageNarration(Tracer trace, llvm::Function& function, const Stage& stage,
                               const ObservedFunction& observed)
    : trace_(trace), stage_(stage), observed_(observed) {
  for (llvm::Value* value : watchedIntegers(function))
    integers_.push_back({trace.text(value), value, value->getName().str()});
  for (const llvm::Value* address : watchedAddresses(function))
    addresses_.push_back(trace.text(alias_sets::Brief{address}));
  if (!observed.aliases.empty())
    keepSets(function, observed.aliases.front().mode);
}

void StageNarration::keepSets(const llvm::Function& function, AliasMode mode) {
  alias_sets::Analysis analysis(mode);
  const alias_sets::Sets& sets = analysis.setsOf(function);
  for (const auto& [index, members] : llvm::enumerate(sets.members())) {
    const auto id = static_cast<alias_sets::SetId>(index);
    Set& set = sets_.emplace_back();
    for (const llvm::Value* member : members)
      set.members.push_back(trace_.text(alias_sets::Brief{member}));
    set.marks = alias_sets::noteOf(sets.marks(id));
    if (sets.below(id) != alias_sets::SetId::None)
      set.below = indexOf(sets.below(id));
  }
}

// A header that changed after the run can make the lists differ, and they are then left untold.
void StageNarration::tell() const {
  if (observed_.ranges.size() == integers_.size())
    tellRanges();
  if (!observed_.aliases.empty() && observed_.aliases.front().names.size() == addresses_.size())
    tellAliases(observed_.aliases.front());
  tellCalls();
}

/// A replacement that took over the name, as a rewritten phi's does, has the same values.
const llvm::Value* StageNarration::Integer::heir() const {
  const bool isLocal = value && !llvm::isa<llvm::Constant>(*value);
  return isLocal && value->getName() == name ? &*value : nullptr;
}

void StageNarration::tellRanges() const {
  std::vector<std::pair<Text, const ObservedRange*>> computed;
  trace_.chapter(steps::values);
  {
    const Table table(trace_, "Claimed and seen", {"Value", "Claimed", "Seen"});
    const Facts facts(trace_, "Seen in the run", trace::Validity::UntilCodeChanges);
    for (const auto& [integer, range] : llvm::zip(integers_, observed_.ranges)) {
      if (range.least.empty() && range.undefined.empty())
        continue;
      const llvm::Value* heir = integer.heir();
      const Text value = heir ? trace_.text(heir) : integer.text;
      computed.emplace_back(value, &range);
      table.set(value, range.claimed, seenOf(range));
      facts.set(value, seenOf(range));
      if (llvm::isa_and_nonnull<llvm::Instruction>(heir) && !heir->getType()->isIntegerTy(1))
        trace_.badge(heir, "seen ", seenOf(range));
    }
    if (!computed.empty())
      trace_.step(steps::computed, Count{computed.size(), "integer"});
  }
  for (const auto& [value, range] : computed)
    tellRange(value, *range);
}

void StageNarration::tellRange(const Text& value, const ObservedRange& range) const {
  const Table line(trace_, "Number line");
  line.set("claimed", range.claimed);
  line.setBars("claimed", range.claimedBars);
  line.set("seen", seenOf(range));
  if (!range.least.empty())
    line.setBars("seen", {range.bar});
  if (range.verdict == Verdict::Unobserved)
    trace_.step(steps::neverProper, value, range.undefined);
  else if (range.verdict == Verdict::Held)
    trace_.step(steps::inRange, value, seenOf(range), commentOn(range));
  else
    trace_.step(steps::outOfRange, value, range.claimed, range.outlier, whoseFault(range.verdict));
}

/// Again, since a later pass that edits the function withdraws the alias pass's own picture.
void StageNarration::drawSets() const {
  const Graph graph(trace_, alias_sets::setsGraph);
  graph.clear();
  std::vector<EntityId> nodes;
  for (const auto& [index, set] : llvm::enumerate(sets_)) {
    nodes.push_back(trace_.newEntity(alias_sets::labelOf(static_cast<alias_sets::SetId>(index))));
    graph.node(nodes.back(), nodes.back(), set.marks);
    for (const Text& member : set.members)
      graph.member(nodes.back(), member);
  }
  for (const auto& [node, set] : llvm::zip(nodes, sets_))
    if (set.below)
      graph.link(node, nodes[*set.below], LinkStyle::Arrow);
}

void StageNarration::tellAliases(const ObservedAliases& aliases) const {
  const std::size_t used = llvm::count_if(aliases.sets, std::not_fn(&std::string::empty));
  if (used == 0)
    return;
  trace_.chapter(steps::pointers);
  drawSets();
  std::vector<std::vector<Text>> partners(addresses_.size());
  for (const AddressPair& pair : aliases.shared) {
    partners[pair.first].push_back(addresses_[pair.second]);
    partners[pair.second].push_back(addresses_[pair.first]);
  }
  const Table table(trace_, "Sets and allocations", {"Pointer", "Set", "Shared with"});
  const Facts facts(trace_, "Shared with", trace::Validity::UntilCodeChanges);
  for (const auto& [address, set, others] : llvm::zip(addresses_, aliases.sets, partners))
    if (!set.empty()) {
      table.set(address, set, others.empty() ? trace_.text("none") : trace_.text(others));
      facts.setList(address, others);
    }
  trace_.step(steps::pairs, Count{used, "pointer"}, Count{aliases.apartCount, "pair"},
              Count{aliases.sharedCount, "pair"}, Count{aliases.cautiousCount, "pair"});

  std::size_t told = 0;
  for (const auto& [first, second, verdict] : aliases.shared)
    if (verdict != Verdict::Held)
      trace_.step(steps::wronglyApart, addresses_[first], addresses_[second], whoseFault(verdict));
    else if (told++ < mostPairSteps)
      trace_.step(steps::shared, addresses_[first], addresses_[second]);
  for (const AddressPair& pair : aliases.cautious)
    trace_.step(steps::cautious, addresses_[pair.first], addresses_[pair.second]);
}

void StageNarration::tellCalls() const {
  trace_.chapter(steps::calls);
  const Table table(trace_, "Claimed to run at most once", {"Function", "Ran"});
  std::size_t claimed = 0;
  Verdict worst = Verdict::Unobserved;
  for (const ObservedFunction& function : stage_.functions)
    if (function.runsOnce != Verdict::Unobserved) {
      ++claimed;
      worst = std::max(worst, function.runsOnce);
      table.set(llvm::demangle(function.symbol),
                function.calls == 0 ? "never" : timesInWords(function.calls));
    }
  if (worst == Verdict::Held)
    trace_.step(steps::ranOnce, Count{claimed, "function"});
  else if (claimed > 0)
    trace_.step(steps::ranAgain, Count{claimed, "function"}, whoseFault(worst));
}

} // namespace passlab::execution
