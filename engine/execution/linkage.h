// Work that the dynamic linker does for a native executable and that the JIT does not.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace passlab::execution {

/// Replaces each ifunc with a stub that jumps through a pointer. `builder` receives the calls of
/// the resolvers, so it must stand before the constructors.
void lowerIfuncs(llvm::Module& module, llvm::IRBuilderBase& builder);

/// The libraries are already bound to their own `operator new` and `malloc`, so a program's
/// replacements serve only its own code. Defines the array and sized operators that forward to a
/// replacement. Throws `std::runtime_error`, naming both functions, if the program also uses a
/// library function that would allocate or free through it.
void bindReplacedAllocators(llvm::Module& module);

/// The new-expressions, whose allocations C++ lets a compiler omit ([expr.new]). 0 unless the
/// program can observe an omission, by replacing an operator.
std::size_t countObservableNewExpressions(const llvm::Module& module);

} // namespace passlab::execution
