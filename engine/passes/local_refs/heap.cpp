#include "engine/passes/local_refs/heap.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace passlab::local_refs {
namespace {

/// The wording of `obstacles::large` quotes this.
constexpr std::uint64_t largestCell = 256;

bool isBuiltIn(const llvm::CallBase& call) {
  return call.getCalledFunction()->isDeclaration() && !call.isNoBuiltin();
}

} // namespace

// LLVM checks the signature, and that an operator new is a standard one and no placement form.
HeapLibrary::HeapLibrary(const llvm::Module& module) {
  const llvm::TargetLibraryInfoImpl library(module.getTargetTriple());
  for (const llvm::Function& function : module) {
    const Allocator routine = allocatorNamed(function.getName());
    llvm::LibFunc known{};
    if (routine.action != Allocator::NoAction && library.getLibFunc(function, known))
      routines_[&function] = routine;
  }
}

bool HeapLibrary::allocates(const llvm::CallBase& call) const {
  return routineOf(call).makesFreshMemory();
}

bool HeapLibrary::zeroes(const llvm::CallBase& allocation) const {
  return routineOf(allocation).action == Allocator::AllocateZeroed;
}

std::optional<std::uint64_t> HeapLibrary::sizeOf(const llvm::CallBase& allocation) const {
  std::uint64_t size = 1;
  for (unsigned factor = 0; factor < (zeroes(allocation) ? 2 : 1); ++factor) {
    const auto* number = llvm::dyn_cast<llvm::ConstantInt>(allocation.getArgOperand(factor));
    if (!number)
      return std::nullopt;
    size = llvm::SaturatingMultiply(size, number->getLimitedValue());
  }
  return size;
}

Refusal HeapLibrary::checkRemovable(llvm::CallBase& allocation) const {
  if (!isBuiltIn(allocation))
    return {&obstacles::ownAllocator, &allocation, allocation.getCalledFunction()};
  const std::optional<std::uint64_t> size = sizeOf(allocation);
  if (!size)
    return {&obstacles::unknownSize, &allocation};
  if (*size > largestCell)
    return {&obstacles::large, &allocation};
  return {};
}

bool HeapLibrary::releases(const llvm::Use& use) const {
  const auto* allocation = llvm::dyn_cast<llvm::CallBase>(use.get());
  const auto* call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
  return allocation && call && use.getOperandNo() == 0 &&
         routineOf(*call).action == Allocator::Release &&
         routineOf(*call).family == routineOf(*allocation).family && isBuiltIn(*call);
}

} // namespace passlab::local_refs
