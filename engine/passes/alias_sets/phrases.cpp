#include "engine/passes/alias_sets/phrases.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Operator.h>

namespace passlab::alias_sets {
namespace {

using llvm::Instruction;

Text whyUnknown(Tracer trace, Brief pointer) {
  if (llvm::isa<llvm::GlobalAlias, llvm::GlobalIFunc>(pointer.pointer))
    return trace.text(pointer, " is another name for some global");
  switch (llvm::Operator::getOpcode(pointer.pointer)) {
  case Instruction::IntToPtr:
    return trace.text(pointer, " is made from an integer");
  case Instruction::GetElementPtr:
    return trace.text(pointer, " is an offset from no object at all");
  case Instruction::VAArg:
    return trace.text(pointer, " comes from a variable argument list");
  case Instruction::LandingPad:
    return trace.text(pointer, " is delivered by an exception");
  default:
    if (mayBeDereferenceableNull(pointer.pointer))
      return trace.text(pointer, " may be null, which is a valid address here");
    return trace.text("The analysis cannot see where ", pointer, " comes from");
  }
}

Text whyCopy(Tracer trace, Brief copy, Brief original) {
  switch (llvm::Operator::getOpcode(copy.pointer)) {
  case Instruction::GetElementPtr:
    return trace.text(copy, " is an offset from ", original, " within the same object");
  case Instruction::PHI:
    return trace.text("The phi ", copy, " can yield ", original);
  case Instruction::Select:
    return trace.text("The select ", copy, " can yield ", original);
  case Instruction::BitCast:
  case Instruction::AddrSpaceCast:
  case Instruction::Freeze:
    return trace.text(copy, " is a copy of ", original);
  case Instruction::ExtractValue:
  case Instruction::ExtractElement:
    return trace.text(copy, " is taken out of ", original);
  default:
    return trace.text(copy, " is built from ", original);
  }
}

Text whyNoSummary(Tracer trace, const llvm::CallBase& call, Refusal refusal) {
  const Text callee = calleeOf(trace, call);
  switch (refusal) {
  case Refusal::Indirect:
    return trace.text("The analysis does not follow a call through ", callee);
  case Refusal::Assembly:
    return trace.text("The analysis cannot read assembly code");
  case Refusal::WrongType:
    return trace.text(callee, " is called with a type that is not its own");
  case Refusal::Replaceable:
    return trace.text("The linker may choose another definition of ", callee);
  case Refusal::Variadic:
    return trace.text(callee, " takes any number of arguments and has no summary");
  case Refusal::Recursive:
    return trace.text(callee, " is recursive and has no summary");
  case Refusal::TooLarge:
    return trace.text("A summary of ", callee, " would have too many sets");
  default:
    return trace.text("The body of ", callee, " is not in this program");
  }
}

Text effectWithoutSummary(Tracer trace, const llvm::CallBase& call) {
  llvm::SmallSetVector<Pointer, 4> passed;
  for (const llvm::Value* argument : call.args())
    if (joinsASet(argument))
      passed.insert(argument);
  Text effect;
  if (!passed.empty())
    effect =
        trace.text(llvm::map_range(passed, [](Pointer pointer) { return Brief{pointer}; }),
                   passed.size() == 1 ? " escapes" : " escape", joinsASet(&call) ? ", and " : "");
  return joinsASet(&call) ? trace.text(effect, "the result ", &call, " is unknown") : effect;
}

/// Tells a summary in terms of one call, walking down from each argument and from the result.
class SummaryReader {
public:
  SummaryReader(Tracer trace, const Summary& summary, const llvm::CallBase& call)
      : trace_(trace), summary_(summary), places_(summary.sets.size()) {
    for (const Summary::Port& port : summary.ports)
      if (joinsASet(port.at(call)))
        arrive(port.set, {port.at(call)});
    for (std::size_t next = 0; next < reached_.size();) // Reading a set reaches more.
      read(reached_[next++]);
  }

  const std::vector<Text>& effects() const { return effects_; }

private:
  struct Place {
    Pointer top = nullptr;
    unsigned depth = 0;
    bool isBelowMark = false;
  };

  Text spell(const Place& place) const {
    if (place.depth < 2)
      return trace_.text(place.depth == 0 ? "" : "the set below ", Brief{place.top});
    return trace_.text("the set ", place.depth, " levels below ", Brief{place.top});
  }

  void arrive(SetId set, const Place& place) {
    const Place known = places_[indexOf(set)];
    if (!known.top) {
      places_[indexOf(set)] = place;
      reached_.push_back(set);
    } else if (known.depth == 0 && place.depth == 1) {
      effects_.push_back(trace_.text("puts ", spell(known), " below ", Brief{place.top}));
    } else if (known.top != place.top || known.depth != place.depth) {
      effects_.push_back(trace_.text("puts ", spell(place), " with ", spell(known)));
    }
  }

  void read(SetId index) {
    const Summary::Set& set = summary_.sets[indexOf(index)];
    const Place place = places_[indexOf(index)];
    const bool isMarked = place.isBelowMark || !set.marks.empty();
    if (isMarked && !place.isBelowMark)
      effects_.push_back(trace_.text("marks ", spell(place), " as ", set.marks));
    if (set.below != SetId::None)
      arrive(set.below, {place.top, place.depth + 1, isMarked});
  }

  Tracer trace_;
  const Summary& summary_;
  std::vector<Place> places_;
  std::vector<SetId> reached_;
  std::vector<Text> effects_;
};

Text whyCall(Tracer trace, const llvm::CallBase& call, const Summary& summary) {
  if (summary.refusal != Refusal::None)
    return trace.text(whyNoSummary(trace, call, summary.refusal), ", so ",
                      effectWithoutSummary(trace, call));
  const Text subject = trace.text("The summary of ", calleeOf(trace, call), " ");
  if (const SummaryReader reader(trace, summary, call); !reader.effects().empty())
    return trace.text(subject, reader.effects());
  if (joinsASet(&call))
    return trace.text(subject, "ties ", &call, " to nothing that existed before the call");
  return trace.text(subject, "ties no arguments together, and lets none of them escape");
}

Text whyAccess(Tracer trace, const Constraint& constraint) {
  const Brief pointer{constraint.pointer};
  const Brief address{constraint.other};
  if (constraint.rule == Rule::Load)
    return trace.text(pointer, " is loaded through ", address);
  if (llvm::isa<llvm::AtomicCmpXchgInst>(constraint.cause))
    return trace.text(pointer, " takes part in an exchange through ", address);
  return trace.text(pointer, " is stored through ", address);
}

} // namespace

Text describe(Tracer trace, Brief brief) {
  if (const auto* offset = llvm::dyn_cast<llvm::GEPOperator>(brief.pointer);
      offset && llvm::isa<llvm::Constant>(offset) && offset->getType()->isPointerTy())
    if (const auto* global = llvm::dyn_cast<llvm::GlobalValue>(offset->getPointerOperand())) {
      const llvm::DataLayout& layout = global->getDataLayout();
      llvm::APInt bytes(layout.getIndexTypeSizeInBits(offset->getType()), 0);
      if (offset->accumulateConstantOffset(layout, bytes))
        return trace.text(global, bytes.isNegative() ? "" : "+", bytes);
    }
  return trace.text(brief.pointer);
}

Text describe(Tracer trace, const Marks& marks) {
  return trace.text(marks.names());
}

Text describe(Tracer trace, const Constraint& constraint) {
  const Brief pointer{constraint.pointer};
  const Brief other{constraint.other};
  switch (constraint.rule) {
  case Rule::Object:
  case Rule::Nowhere:
    return trace.text("new ", pointer);
  case Rule::Copy:
    return trace.text(pointer, " = ", other);
  case Rule::Load:
    return trace.text(pointer, " = *", other);
  case Rule::Store:
    return trace.text("*", other, " = ", pointer);
  case Rule::CopyMemory:
    return trace.text("*", pointer, " = *", other);
  case Rule::ReadData:
    return trace.text("data = *", pointer);
  case Rule::WriteData:
  case Rule::CopyData:
    return trace.text("*", pointer, " = data");
  case Rule::Call:
    return trace.text("call ", calleeOf(trace, constraint.call()));
  case Rule::Return:
    return trace.text("return ", pointer);
  default:
    return trace.text(pointer, ": ", markOf(constraint));
  }
}

Text whyClause(Tracer trace, const Constraint& constraint, const Summaries& summaries) {
  const Brief pointer{constraint.pointer};
  const Quoted cause{constraint.cause};
  switch (constraint.rule) {
  case Rule::Object:
    return trace.text(pointer, " is the address of a fresh ",
                      llvm::isa<llvm::AllocaInst>(constraint.cause) ? "stack" : "heap", " object");
  case Rule::Nowhere:
    return trace.text(pointer, " is made only of null or undefined pointers");
  case Rule::Argument:
    return trace.text(pointer, " comes from the caller");
  case Rule::Global:
    return trace.text(pointer, " is the address of a ",
                      llvm::isa<llvm::Function>(constraint.pointer) ? "function" : "global");
  case Rule::Unknown:
    return whyUnknown(trace, pointer);
  case Rule::Escape:
    if (llvm::isa<llvm::PtrToIntInst, llvm::PtrToAddrInst>(constraint.cause))
      return trace.text(pointer, " is turned into an integer that could go anywhere");
    return trace.text(cause, " takes ", pointer, " where the analysis cannot follow");
  case Rule::Copy:
    return whyCopy(trace, pointer, Brief{constraint.other});
  case Rule::Load:
  case Rule::Store:
    return whyAccess(trace, constraint);
  case Rule::CopyMemory:
    return trace.text("The bytes at ", Brief{constraint.other}, " are copied to ", pointer,
                      " with any pointers among them");
  case Rule::ReadData:
    return trace.text(cause, " reads plain data, which could be the bits of a pointer");
  case Rule::WriteData:
    return trace.text(cause, " writes plain data, which could be the bits of a pointer");
  case Rule::CopyData:
    return trace.text("Bytes are copied between ", pointer, " and ", Brief{constraint.other},
                      ", with any pointers among them");
  case Rule::Call:
    return whyCall(trace, constraint.call(), summaryFor(constraint, summaries));
  case Rule::Return:
    return trace.text(pointer, " is returned");
  }
  llvm_unreachable("every rule has its clause");
}

Text sourceOf(Tracer trace, const Constraint& constraint) {
  if (constraint.rule == Rule::Argument)
    return trace.text("the parameter ", constraint.pointer);
  if (constraint.rule == Rule::Global)
    return trace.text("the global ", constraint.pointer);
  return trace.text(Quoted{constraint.cause});
}

Text calleeOf(Tracer trace, const llvm::CallBase& call) {
  return call.isInlineAsm() ? trace.text("assembly code") : trace.text(call.getCalledOperand());
}

} // namespace passlab::alias_sets
