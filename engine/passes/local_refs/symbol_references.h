// References to a global or a function that are absent from its use list.
#pragma once

#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/IR/Module.h>

namespace passlab::local_refs {

/// The text of a module's top-level and inline assembly code.
class AssemblyText {
public:
  explicit AssemblyText(const llvm::Module& module);

  /// Whether the linker symbol of `global` occurs in the text as a whole identifier.
  bool mentionsSymbol(const llvm::GlobalValue& global) const;

private:
  std::string text_;
};

/// Promotion adds no such references, so one snapshot serves all rounds.
struct SymbolReferences {
  explicit SymbolReferences(const llvm::Module& module);

  AssemblyText assembly;
  /// Complete only for variables. Debug information is excluded: it stays valid when a global that
  /// it names is erased.
  llvm::SmallPtrSet<const llvm::GlobalValue*, 4> namedInMetadata;
};

} // namespace passlab::local_refs
