#include "engine/passes/alias_sets/constraints.h"

#include "engine/program/allocators.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Operator.h>

namespace passlab::alias_sets {
namespace {

using llvm::Instruction;

struct Contents {
  bool pointers = false;
  bool data = false;
};

Contents contentsOfAggregate(const llvm::Type* type) {
  Contents contents;
  llvm::SmallSetVector<const llvm::Type*, 8> parts;
  parts.insert(type);
  for (std::size_t next = 0; next < parts.size(); ++next) {
    const llvm::Type* part = parts[next];
    if (part->isAggregateType() || part->isVectorTy())
      parts.insert_range(part->subtypes());
    else
      (part->isPointerTy() ? contents.pointers : contents.data) = true;
  }
  return contents;
}

Contents contentsOf(const llvm::Type* type) {
  if (type->isAggregateType() || type->isVectorTy()) [[unlikely]]
    return contentsOfAggregate(type);
  return {.pointers = type->isPointerTy(), .data = !type->isPointerTy()};
}

/// Any other constant, of any type, can be the bits of an address such as a device register's.
bool isZeroOrUndef(const llvm::Value* value) {
  const auto* constant = llvm::dyn_cast<llvm::Constant>(value);
  return constant && (constant->isNullValue() || llvm::isa<llvm::UndefValue>(constant));
}

/// Clang marks a call of `new` or `delete` as builtin only for the language's own allocators.
Allocator allocatorOf(const llvm::CallBase& call, const llvm::Function& callee) {
  const Allocator named = allocatorNamed(callee.getName());
  const bool isLibrarys = named.family == Allocator::Malloc
                              ? !call.isNoBuiltin()
                              : call.hasFnAttr(llvm::Attribute::Builtin);
  return isLibrarys ? named : Allocator{};
}

class Collector {
public:
  explicit Collector(AliasMode mode) : mode_(mode) {}

  std::vector<Constraint> collect(const llvm::Function& function) && {
    for (const llvm::Argument& argument : function.args())
      if (joinsASet(&argument))
        add(Rule::Argument, &argument);
    for (const llvm::BasicBlock& block : function)
      for (const Instruction& instruction : block) {
        cause_ = &instruction;
        visit(instruction);
        if (mayBeDereferenceableNull(&instruction))
          add(Rule::Unknown, &instruction);
      }
    return {constraints_.begin(), constraints_.end()};
  }

private:
  void visit(const Instruction& instruction) {
    const auto operand = [&](unsigned index) { return instruction.getOperand(index); };
    switch (instruction.getOpcode()) {
    case Instruction::Alloca:
      return add(Rule::Object, &instruction);
    case Instruction::Load:
      return read(operand(0), instruction.getType());
    case Instruction::Store:
      return write(operand(1), operand(0));
    case Instruction::AtomicCmpXchg:
      read(operand(0), operand(2)->getType());
      if (holdsPointers(operand(1)->getType()))
        write(operand(0), operand(1));
      return write(operand(0), operand(2));
    case Instruction::AtomicRMW:
      read(operand(0), instruction.getType());
      // Only `xchg` stores its operand. `nand` with 0, for example, stores all ones.
      if (llvm::cast<llvm::AtomicRMWInst>(instruction).getOperation() == llvm::AtomicRMWInst::Xchg)
        return write(operand(0), operand(1));
      return write(operand(0), &instruction);
    case Instruction::Call:
    case Instruction::Invoke:
    case Instruction::CallBr:
      return visitCall(llvm::cast<llvm::CallBase>(instruction));
    case Instruction::Ret:
      if (instruction.getNumOperands() > 0 && use(operand(0)))
        add(Rule::Return, operand(0));
      return;
    case Instruction::Br:
    case Instruction::Switch:
    case Instruction::ICmp:
    case Instruction::FCmp:
      return;
    default:
      if (!instruction.isBinaryOp())
        visitOperation(instruction);
    }
  }

  /// An instruction that touches no memory, or a constant made of others.
  void visitOperation(const llvm::User& user) {
    switch (llvm::isa<llvm::ConstantAggregate>(user) ? unsigned{Instruction::InsertValue}
                                                     : llvm::Operator::getOpcode(&user)) {
    case Instruction::GetElementPtr:
      if (use(user.getOperand(0)))
        return add(Rule::Copy, &user, user.getOperand(0));
      return add(Rule::Unknown, &user);
    case Instruction::BitCast:
    case Instruction::AddrSpaceCast:
    case Instruction::PHI:
    case Instruction::Select:
    case Instruction::Freeze:
    case Instruction::ExtractValue:
    case Instruction::InsertValue:
    case Instruction::ExtractElement:
    case Instruction::InsertElement:
    case Instruction::ShuffleVector:
      return copyOperands(user);
    default:
      // The conservative answer, which is also the rule for casts to and from integers.
      for (const llvm::Value* operand : user.operand_values())
        if (use(operand))
          add(Rule::Escape, operand);
      if (joinsASet(&user))
        add(Rule::Unknown, &user);
    }
  }

  void copyOperands(const llvm::User& user) {
    if (!joinsASet(&user))
      return;
    const llvm::Value* last = nullptr;
    for (const llvm::Value* operand : user.operand_values())
      if (operand != last && use(operand))
        add(Rule::Copy, &user, last = operand);
    if (!last)
      add(Rule::Nowhere, &user);
  }

  // Some targets have memory at address 0, and nothing is known of what it holds.
  void read(const llvm::Value* address, const llvm::Type* type) {
    const Contents contents = contentsOf(type);
    const bool hasSet = use(address);
    if (contents.pointers)
      add(hasSet ? Rule::Load : Rule::Unknown, cause_, address);
    if (contents.data && hasSet)
      add(Rule::ReadData, address);
  }

  void write(const llvm::Value* address, const llvm::Value* value) {
    const bool hasSet = use(address);
    if (use(value))
      add(hasSet ? Rule::Store : Rule::Escape, value, address);
    if (hasSet && contentsOf(value->getType()).data && !isZeroOrUndef(value))
      add(Rule::WriteData, address);
  }

  /// In a chain, sharing the set below merges the two addresses as well. A temporary copied from
  /// the heap would then alias all of the heap, so giving up on the contents is the smaller loss.
  void copyMemory(Pointer target, Pointer source) {
    const auto isOnStack = [](Pointer address) {
      return llvm::isa<llvm::AllocaInst>(address->stripInBoundsOffsets());
    };
    if (mode_ == AliasMode::Steensgaard || (isOnStack(target) && isOnStack(source)))
      return add(Rule::CopyMemory, target, source);
    add(Rule::CopyData, target, source);
    add(Rule::CopyData, source, target);
  }

  void visitCall(const llvm::CallBase& call) {
    const llvm::Function* callee = call.getCalledFunction();
    const bool isDefined = callee && !callee->isDeclaration();
    if (callee && !isDefined && visitKnownCall(call, *callee))
      return;
    bool hasPointers = joinsASet(&call);
    for (const llvm::Value* argument : call.args())
      hasPointers |= use(argument);
    if (hasPointers)
      add(Rule::Call, nullptr, isDefined ? callee : nullptr);
    if (call.hasOperandBundles())
      for (const llvm::Value* operand : llvm::drop_begin(call.data_ops(), call.arg_size()))
        if (use(operand))
          add(Rule::Escape, operand);
  }

  /// Says whether the callee has a rule of its own.
  bool visitKnownCall(const llvm::CallBase& call, const llvm::Function& callee) {
    if (!callee.isIntrinsic()) {
      const Allocator allocator = allocatorOf(call, callee);
      if (allocator.makesFreshMemory() && joinsASet(&call))
        add(Rule::Object, &call);
      return allocator.makesFreshMemory() ||
             (allocator.action == Allocator::Release && !joinsASet(&call));
    }
    if (const auto* copy = llvm::dyn_cast<llvm::AnyMemTransferInst>(&call)) {
      if (!use(copy->getRawDest()) || !use(copy->getRawSource()))
        return false;
      copyMemory(copy->getRawDest(), copy->getRawSource());
      return true;
    }
    if (const auto* fill = llvm::dyn_cast<llvm::AnyMemSetInst>(&call)) {
      write(fill->getRawDest(), fill->getValue());
      return true;
    }
    return llvm::isa<llvm::LifetimeIntrinsic, llvm::AssumeInst>(call);
  }

  /// Says whether an operand joins a set. A constant gets its own constraints at its first use.
  bool use(const llvm::Value* operand) {
    if (!joinsASet(operand))
      return false;
    if (const auto* constant = llvm::dyn_cast<llvm::Constant>(operand))
      if (!defined_.contains(constant))
        define(constant);
    return true;
  }

  /// Parts come before the whole. A global inside an integer needs no constraint: its own mark
  /// already says that any code can reach it.
  void define(const llvm::Constant* whole) {
    llvm::SmallVector<std::pair<const llvm::Constant*, unsigned>, 4> path{{whole, 0}};
    defined_.insert(whole);
    while (!path.empty()) {
      auto& [constant, nextOperand] = path.back();
      const bool hasParts = llvm::isa<llvm::ConstantExpr, llvm::ConstantAggregate>(constant);
      if (hasParts && nextOperand < constant->getNumOperands()) {
        const auto* part = llvm::cast<llvm::Constant>(constant->getOperand(nextOperand++));
        if (joinsASet(part) && defined_.insert(part).second)
          path.emplace_back(part, 0);
        continue;
      }
      if (hasParts)
        visitOperation(*constant);
      else if (llvm::isa<llvm::GlobalVariable, llvm::Function>(constant))
        add(Rule::Global, constant);
      else
        add(Rule::Unknown, constant);
      path.pop_back();
    }
  }

  void add(Rule rule, Pointer pointer, const llvm::Value* other = nullptr) {
    constraints_.emplace_back(rule, pointer, other, cause_);
  }

  AliasMode mode_;
  const Instruction* cause_ = nullptr;
  llvm::SmallPtrSet<const llvm::Constant*, 16> defined_;
  llvm::SmallVector<Constraint, 256> constraints_;
};

} // namespace

bool holdsPointers(const llvm::Type* type) {
  return contentsOf(type).pointers;
}

bool mayBeDereferenceableNull(const llvm::Value* value) {
  const auto* instruction = llvm::dyn_cast<Instruction>(value);
  if (!instruction || !joinsASet(value) ||
      llvm::isa<llvm::AllocaInst, llvm::GetElementPtrInst>(value))
    return false;
  const llvm::Type* type = value->getType();
  return llvm::NullPointerIsDefined(
      instruction->getFunction(), type->isPtrOrPtrVectorTy() ? type->getPointerAddressSpace() : 0);
}

std::vector<Constraint> constraintsOf(const llvm::Function& function, AliasMode mode) {
  return Collector(mode).collect(function);
}

} // namespace passlab::alias_sets
