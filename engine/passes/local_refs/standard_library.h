// Which external symbols belong to the C and C++ standard libraries, which never call `main`.
#pragma once

#include <llvm/Analysis/TargetLibraryInfo.h>

#include <optional>

namespace passlab::local_refs {

bool isCLibraryFunction(const llvm::Function& declaration,
                        const llvm::TargetLibraryInfoImpl& library);
/// The index of the parameter that the library function `name` calls, now or later, if it has one.
std::optional<unsigned> getCallbackIndex(llvm::StringRef name);

/// A function or variable of namespace `std` or of the C++ run-time support. Such a function can
/// call virtual functions of the objects that it receives.
bool isCppLibrarySymbol(llvm::StringRef name);
bool isLibraryVariable(llvm::StringRef name);

} // namespace passlab::local_refs
