#include "engine/passes/ranges/picture.h"

#include "engine/passes/ranges/ranges.h"
#include "engine/passes/ranges/spelling.h"

namespace passlab::ranges {
namespace {

/// A tree is cut off here, which keeps it legible and the recording linear.
constexpr std::size_t mostNodes = 24;

/// A value's expression if it has one, and otherwise its operands.
llvm::SmallVector<Term*> childrenOfRoot(const Term& root) {
  if (root.formula)
    return {root.formula};
  if (!root.carried)
    return llvm::to_vector(root.operands());
  llvm::SmallVector<Term*> inputs(llvm::ArrayRef(root.carried->entries));
  inputs.append(root.carried->returns);
  return inputs;
}

std::string_view linkLabel(const Term& parent, std::size_t place) {
  if (parent.carried && !parent.formula)
    return place < parent.carried->entries.size() ? "entry" : "latch";
  if (parent.kind != TermKind::Expression || !parent.expression->isRecurrence())
    return "";
  return place == 0 ? "start" : place == 1 ? "step" : "its step";
}

} // namespace

Picture::Picture(Tracer trace, Terms& terms)
    : trace_(trace),
      terms_(terms),
      tree_(trace, treeGraph),
      line_(trace, "Number line"),
      counts_(trace, "Loop counts"),
      cache_(trace, "Cache"),
      facts_(trace, "Range", trace::Validity::UntilCodeChanges) {
  tree_.clear();
}

void Picture::showTree(Term& value) {
  if (std::exchange(root_, &value) == &value)
    return;
  tree_.clear();
  nodes_.clear();
  addNode(value);
  std::size_t drawn = 1;
  llvm::SmallVector<Term*, mostNodes> parents{&value};
  for (std::size_t next = 0; next < parents.size(); ++next) {
    Term& parent = *parents[next];
    terms_.findInputs(parent);
    const auto children = next == 0 ? childrenOfRoot(parent) : llvm::to_vector(parent.operands());
    for (const auto [place, child] : llvm::enumerate(children)) {
      if (drawn++ >= mostNodes) {
        const EntityId rest = trace_.newEntity("…");
        tree_.node(rest, "…");
        tree_.link(nodes_[&parent], rest, LinkStyle::Branch);
        break;
      }
      if (child == &value)
        continue;
      if (child->kind == TermKind::Expression && !nodes_.contains(child))
        parents.push_back(child);
      const EntityId node = addNode(*child);
      tree_.link(nodes_[&parent], node, LinkStyle::Branch, linkLabel(parent, place));
    }
  }
}

// Each use of a constant gets a node of its own. All else is shared, as it is in the cache.
EntityId Picture::addNode(Term& term) {
  EntityId& node = nodes_[&term];
  if (node == EntityId::None || term.kind == TermKind::Fixed) {
    node = term.kind == TermKind::Value
               ? trace_.entity(term.value)
               : trace_.newEntity(term.kind == TermKind::Expression ? resultName(term.expression)
                                                                    : "operand");
    drawNode(term, node);
  }
  return node;
}

Text Picture::labelOf(const Term& term) const {
  if (term.kind == TermKind::Expression)
    return term.expression->isRecurrence() ? trace_.text("recurrence in ", term.loop->getHeader())
                                           : trace_.text(operatorSymbol(term.expression));
  if (!term.value)
    return trace_.text("not known yet");
  const auto* instruction = llvm::dyn_cast<llvm::Instruction>(term.value);
  if (&term == root_ && instruction && !term.formula)
    return trace_.text(instruction, " = ", instruction->getOpcodeName());
  return trace_.text(term.value);
}

void Picture::drawNode(const Term& term, EntityId node) const {
  std::string note;
  if (term.known && !llvm::isa_and_nonnull<llvm::ConstantInt>(term.value))
    note = (term.assumption ? "assumed " : "") + inBrief(term.range);
  tree_.node(node, labelOf(term), note);
}

EntityId Picture::finish(const Term& term) {
  const EntityId node = nodes_.lookup(&term);
  if (node == EntityId::None)
    return nodes_.lookup(root_);
  drawNode(term, node);
  return node;
}

void Picture::plotText(const Text& key, const Range& range) const {
  line_.set(key, inBrief(range));
  line_.setBars(key, barsOf(range));
}

void Picture::showCount(const Term& count) const {
  const std::optional<llvm::APInt> most = count.limit();
  counts_.set(count.loop->getHeader(), most ? "at most " + unsignedNumber(*most) : "unknown");
}

void Picture::cache(Term& value) {
  Cached& cached = cached_.insert({&value, {value.range}}).first->second;
  const bool follows = value.range != cached.proved;
  const std::string range = inBrief(value.range);
  const std::string line = range + (value.assumption ? ", assumed"
                                    : follows        ? ", if the assumptions hold"
                                                     : "");
  cache_.set(value.value, line);
  facts_.set(value.value, line);
  cached.badge = value.assumption ? "assumed " + range : follows ? "then " + range : range;
  // That a comparison may go either way is no news.
  if (!value.block || (value.range.getBitWidth() == 1 && value.range.isFullSet()))
    cached.badge.clear();
  if (!cached.badge.empty())
    trace_.badge(value.value, cached.badge);

  const std::size_t score = (follows ? 2 * mostNodes : 0) + (value.carried ? 2 : 0) +
                            (value.range.isFullSet() ? 1 : mostNodes + nodes_.size());
  if (root_ == &value && score > bestScore_) {
    best_ = &value;
    bestScore_ = score;
  }
}

void Picture::forget(const Term& value) {
  auto* cached = cached_.find(&value);
  if (cached == cached_.end())
    return;
  cache_.erase(value.value);
  facts_.erase(value.value);
  trace_.badge(value.value);
  cached->second.badge.clear();
}

void Picture::restoreBadges() const {
  for (const auto& [value, cached] : cached_)
    if (!cached.badge.empty())
      trace_.badge(value->value, cached.badge);
}

void Picture::showBestTree() {
  clearLine();
  if (!best_)
    return;
  dropTree();
  showTree(*best_);
  plot(best_->value, best_->range);
}

} // namespace passlab::ranges
