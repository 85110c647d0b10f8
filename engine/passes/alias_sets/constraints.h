// What a function's instructions demand of its sets.
#pragma once

#include "engine/passes/alias_sets/marks.h"
#include "engine/passes/options.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/Function.h>
#include <llvm/IR/InstrTypes.h>

namespace passlab::alias_sets {

/// A value that is a pointer, or an aggregate or a vector with pointers in it.
using Pointer = const llvm::Value*;

enum class Rule : std::uint8_t {
  /// `pointer` is the address of a new stack or heap object.
  Object,
  /// `pointer` is made of nothing but null and undefined pointers.
  Nowhere,
  Argument,
  Global,
  /// `pointer` comes from where the analysis cannot see.
  Unknown,
  /// `pointer` goes where the analysis cannot follow.
  Escape,
  /// pointer = other
  Copy,
  /// pointer = *other
  Load,
  /// *other = pointer
  Store,
  /// *pointer = *other
  CopyMemory,
  /// Something that is no pointer is read, or written, through `pointer`.
  ReadData,
  WriteData,
  /// Stands in for `CopyMemory`, once for each of the two addresses.
  CopyData,
  /// `cause` is a call that passes or returns pointers. `other` is the callee, if it is called
  /// directly, with its own type, and defined in this module.
  Call,
  Return,
};

struct Constraint {
  Rule rule;
  Pointer pointer = nullptr;
  const llvm::Value* other = nullptr;
  /// For a constant, the first instruction to use it. Null for an argument.
  const llvm::Instruction* cause = nullptr;

  /// Only for `Rule::Call`.
  const llvm::CallBase& call() const { return *llvm::cast<llvm::CallBase>(cause); }
};

/// The mark that the rule itself gives, if any. Plain data gives it to the set below the pointer.
inline Marks markOf(const Constraint& constraint) {
  switch (constraint.rule) {
  case Rule::Argument:
    return Marks::argument(llvm::cast<llvm::Argument>(constraint.pointer)->getArgNo());
  case Rule::Global:
    return Marks::Global;
  case Rule::Escape:
  case Rule::ReadData:
    return Marks::Escaped;
  case Rule::Unknown:
  case Rule::WriteData:
  case Rule::CopyData:
    return Marks::Unknown;
  default:
    return {};
  }
}

bool holdsPointers(const llvm::Type* type);
/// Null, `undef` and poison point at nothing, and join no set.
inline bool joinsASet(const llvm::Value* value) {
  const llvm::Type* type = value->getType();
  return !llvm::isa<llvm::ConstantData>(value) &&
         (type->isPointerTy() || (type->getNumContainedTypes() > 0 && holdsPointers(type)));
}

/// Whether `value` is an instruction that can yield null where address 0 is valid memory: under
/// `null_pointer_is_valid`, or in a non-default address space. An offset inherits this from its
/// base.
bool mayBeDereferenceableNull(const llvm::Value* value);

/// In the order of the text. Every pointer that the function defines or uses is in one, but for a
/// constant that is only called, compared, freed or part of an integer.
std::vector<Constraint> constraintsOf(const llvm::Function& function, AliasMode mode);

} // namespace passlab::alias_sets
