// Whether a program can run code that is neither in its module nor in the standard library. Such
// code can call any externally visible function, and in C that includes `main`.
#pragma once

#include <llvm/IR/Module.h>

#include <optional>

namespace passlab::local_refs {

/// One way in which control can reach unknown code.
struct UnknownCode {
  enum Kind : std::uint8_t {
    /// `caller` calls `callee`, which another module defines or may replace.
    ExternalCall,
    /// The address of such a `callee` is taken, as in the list of constructors.
    ExternalAddress,
    /// `caller` calls a pointer of unknown origin.
    IndirectCall,
    /// `caller` calls the library function `callee`, which calls a pointer of unknown origin.
    LibraryCallback,
    Assembly,
  };

  Kind kind;
  const llvm::Function* caller = nullptr;
  const llvm::GlobalValue* callee = nullptr;
};

/// Returns the first such call in text order, or else another reference to unknown code.
std::optional<UnknownCode> findUnknownCode(const llvm::Module& module);

} // namespace passlab::local_refs
