// Which functions run at most once in a run of the program, after MLton's Multi.
#pragma once

#include "engine/passes/local_refs/symbol_references.h"
#include "engine/passes/local_refs/unknown_code.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/Module.h>

namespace passlab::local_refs {

/// Why a function runs as often as it does.
enum class Cause : std::uint8_t {
  // At most once.
  Uncalled,
  ProgramStart,
  SingleSite,
  // Multi-used.
  Visible,
  /// `main`, in a program that runs unknown code.
  Reentrant,
  AddressTaken,
  NamedInAssembly,
  InSection,
  Recursive,
  ManySites,
  InCycle,
  AfterSecondReturn,
  MultiUsedCaller,
};

struct Usage {
  Cause cause = Cause::Visible;
  /// Its place among the functions asked about.
  unsigned place = 0;
  /// Its direct calls in the module. The program's start is not among them.
  unsigned sites = 0;
  /// Set if it has exactly one site.
  const llvm::Function* caller = nullptr;
  /// For `AfterSecondReturn`, the function that returns twice; null if a pointer is called.
  const llvm::Function* returnsTwice = nullptr;
  /// Set for `Reentrant`.
  std::optional<UnknownCode> unknownCode;

  bool runsAtMostOnce() const { return cause <= Cause::SingleSite; }
};

/// It assumes that the program starts at `main`, and that the code of another module runs only if
/// this one transfers control to it.
class MultiUse {
public:
  /// Settles these definitions, and the callers on which their verdicts rest.
  MultiUse(llvm::ArrayRef<const llvm::Function*> asked, const AssemblyText& assembly);

  /// Any other function counts as visible.
  Usage of(const llvm::Function& function) const { return usages_.lookup(&function); }
  bool runsAtMostOnce(const llvm::Function& function) const {
    return of(function).runsAtMostOnce();
  }

private:
  void markDeadCycles(llvm::ArrayRef<const llvm::Function*> functions);

  llvm::DenseMap<const llvm::Function*, Usage> usages_;
};

} // namespace passlab::local_refs
