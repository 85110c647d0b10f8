// A summary is copied afresh at each call, so that two calls do not merge their arguments:
//
//     ptr identity(ptr v)       p = identity(x)       {p, x}
//       return v                q = identity(y)       {q, y}
#include "engine/passes/alias_sets/summary.h"

#include <llvm/IR/InlineAsm.h>

namespace passlab::alias_sets {
namespace {

/// A mark that means something to the caller too. The caller knows its own arguments better.
bool isExposed(const Marks& marks) {
  return marks.has(Marks::Global) || marks.has(Marks::Escaped) || marks.has(Marks::Unknown);
}

/// Propagation without the argument marks: whether each set lies below an exposed one.
llvm::SmallVector<bool, 64> findBelowExposed(const SetGraph& graph) {
  llvm::SmallVector<bool, 64> isBelow(graph.createdCount());
  for (std::uint32_t index = 0; index < graph.createdCount(); ++index)
    if (isExposed(graph.marks(SetId{index})))
      for (SetId set = graph.below(SetId{index}); set != SetId::None && !isBelow[indexOf(set)];
           set = graph.below(set))
        isBelow[indexOf(set)] = true;
  return isBelow;
}

/// The caller may have the same global in a set of its own, so global becomes unknown.
Marks marksForCallers(const Marks& own, bool isBelowExposed) {
  Marks marks;
  if (own.has(Marks::Escaped))
    marks |= Marks::Escaped;
  if (own.has(Marks::Global) || own.has(Marks::Unknown) || isBelowExposed)
    marks |= Marks::Unknown;
  return marks;
}

} // namespace

Refusal refusalOf(const llvm::Function& definition) {
  if (!definition.hasExactDefinition())
    return Refusal::Replaceable;
  if (definition.isVarArg())
    return Refusal::Variadic;
  return definition.hasFnAttribute(llvm::Attribute::Naked) ? Refusal::Assembly : Refusal::None;
}

const Summary& summaryFor(const Constraint& call, const Summaries& summaries) {
  static const Summary noBody{Refusal::NoBody};
  static const Summary assembly{Refusal::Assembly};
  static const Summary wrongType{Refusal::WrongType};
  static const Summary indirect{Refusal::Indirect};
  if (call.other)
    return summaries.at(llvm::cast<llvm::Function>(call.other));
  if (call.call().getCalledFunction())
    return noBody;
  if (call.call().isInlineAsm())
    return assembly;
  return llvm::isa<llvm::Function>(call.call().getCalledOperand()) ? wrongType : indirect;
}

Summary summarise(const llvm::Function& function, const Builder& sets,
                  llvm::ArrayRef<Pointer> returned, llvm::ArrayRef<Marks> contents) {
  const SetGraph& graph = sets.graph();
  llvm::SmallVector<SetId, 16> originals;
  llvm::SmallVector<SetId, 64> copies(graph.createdCount(), SetId::None);
  const auto copyOf = [&](SetId original) {
    SetId& copy = copies[indexOf(original)];
    if (copy == SetId::None) {
      copy = static_cast<SetId>(originals.size());
      originals.push_back(original);
    }
    return copy;
  };

  Summary summary;
  for (const llvm::Argument& parameter : function.args())
    if (joinsASet(&parameter))
      summary.ports.push_back({parameter.getArgNo(), copyOf(sets.find(&parameter))});
  llvm::SmallDenseSet<std::uint32_t, 4> returnedSets;
  for (const Pointer pointer : returned)
    if (const SetId set = sets.find(pointer); returnedSets.insert(indexOf(set)).second)
      summary.ports.push_back({Summary::result, copyOf(set)});

  const llvm::SmallVector<bool, 64> isBelowExposed = findBelowExposed(graph);
  for (std::size_t next = 0; next < originals.size(); ++next) {
    if (originals.size() > function.arg_size() + Summary::mostSetsBesideParameters)
      return {Refusal::TooLarge};
    const SetId set = originals[next];
    const SetId lower = graph.below(set);
    summary.sets.push_back({lower == SetId::None ? lower : copyOf(lower),
                            marksForCallers(graph.marks(set), isBelowExposed[indexOf(set)]),
                            contents[indexOf(set)]});
  }
  return summary;
}

// A copy that would be merged at once is never made: the caller's set stands for it.
llvm::SmallVector<SetId, 8> instantiate(const Summary& summary, const llvm::CallBase& call,
                                        Builder& sets) {
  SetGraph& graph = sets.graph();
  llvm::SmallVector<SetId, 8> images(summary.sets.size(), SetId::None);
  for (const Summary::Port& port : summary.ports) {
    const Pointer pointer = port.at(call);
    if (!joinsASet(pointer))
      continue;
    if (SetId& image = images[indexOf(port.set)]; image == SetId::None)
      image = sets.ensure(pointer);
    else
      sets.addTo(image, pointer);
  }
  if (joinsASet(&call))
    sets.add(&call); // The callee may only ever return null.

  for (const auto& [set, image] : llvm::zip_equal(summary.sets, images)) {
    if (set.below == SetId::None)
      continue;
    if (image == SetId::None)
      image = graph.create();
    if (SetId& lower = images[indexOf(set.below)]; lower == SetId::None)
      lower = graph.ensureBelow(image);
    else
      graph.link(image, lower);
  }
  for (const auto& [set, image] : llvm::zip_equal(summary.sets, images))
    if (image != SetId::None)
      graph.mark(image, set.marks);
  return images;
}

} // namespace passlab::alias_sets
