// Who uses each global, and how one moves into the function that owns it.
#pragma once

#include "engine/passes/local_refs/cell.h"
#include "engine/passes/local_refs/symbol_references.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/IR/GlobalVariable.h>

namespace passlab::local_refs {

/// The instructions and global definitions that name a constant, directly or inside others.
llvm::SmallVector<llvm::User*, 8> usersThroughConstants(llvm::User& constant);

/// A flat lattice: none, exactly one function, many.
struct Users {
  /// The first two functions, in the module's order.
  llvm::SmallVector<const llvm::Function*, 2> functions;
  /// A global whose definition names this one. That alone counts as many.
  const llvm::GlobalValue* holder = nullptr;
  /// What rules the global out whichever functions use it, or null.
  const Obstacle* obstacle = nullptr;

  bool areMany() const { return holder || functions.size() > 1; }
};

/// A snapshot: it does not follow later edits.
class GlobalUsers {
public:
  struct Use {
    llvm::GlobalVariable* global;
    /// The function's first instruction that names it.
    llvm::Instruction* first;
  };

  GlobalUsers(llvm::Module& module, const SymbolReferences& references);

  /// In the module's order. Declarations, string literals and LLVM's own lists are no cells.
  std::span<llvm::GlobalVariable* const> globals() const { return globals_; }
  const Users& of(const llvm::GlobalVariable& global) const { return users_.at(&global); }
  /// In the module's order.
  std::span<const Use> usedBy(const llvm::Function& function) const;

  /// For each global that belongs to one function alone, that function.
  std::vector<const llvm::Function*> owners() const;
  /// Why the global does not belong to the using function alone.
  Refusal checkOwned(const Use& use) const;

private:
  std::vector<llvm::GlobalVariable*> globals_;
  llvm::DenseMap<const llvm::GlobalVariable*, Users> users_;
  llvm::DenseMap<const llvm::Function*, std::vector<Use>> uses_;
};

/// Gives the global's loads and stores a new alloca, and returns the store that initialises it.
/// The global is left as a bare declaration, which names nothing, for the caller to erase.
llvm::StoreInst& moveInto(llvm::Function& function, llvm::GlobalVariable& global, Tracer trace);

} // namespace passlab::local_refs
