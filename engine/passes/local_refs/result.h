// What `analyze` reports of local refs.
#pragma once

#include "engine/passes/local_refs/globals.h"
#include "engine/passes/local_refs/multi_use.h"
#include "engine/passes/report.h"

#include <map>

namespace passlab::local_refs {

/// One function's cells and φs. The pass erases what it describes, so this takes the spellings as
/// it goes, from the function as the pass received it.
class Result {
public:
  /// Before any edit.
  Result(const llvm::Function& function, Names names);

  /// Each new cell must come here in the order of its number. It must not have been edited yet.
  void noteVerdict(const Cell& cell, const SecondReturn& secondReturn);
  /// The cell has gone, or gone out of use, without being promoted.
  void noteDead(const Cell& cell);
  void notePhi(const llvm::BasicBlock& block, const Cell& cell);

  friend void writeJson(llvm::json::OStream& json, const Result& result, const Names&);
  friend void writeText(llvm::raw_ostream& out, const Result& result, const Names&);

private:
  struct Entry {
    std::string name;
    CellKind kind = CellKind::Stack;
    std::string type;
    bool promoted = false;
    bool escapes = false;
    bool liveAtSecondReturn = false;
    bool storedBeforeSecondReturn = false;
    std::string reason;
    /// Blocks, in the order of the text.
    std::vector<std::string> created;
    std::vector<std::string> written;
    std::vector<std::string> read;
  };

  std::string spell(const llvm::Value* value) const;
  std::string reasonFor(const Cell& cell) const;
  std::vector<std::string> blocksOf(const Cell& cell, unsigned opcode) const;

  const llvm::Function& function_;
  Names names_;
  std::vector<std::string> blockNames_;
  /// For each block and instruction, an index into `blockNames_`.
  llvm::DenseMap<const llvm::Value*, unsigned> homes_;
  std::vector<Entry> cells_;
  /// The numbers of the cells that got a φ, by block.
  std::map<unsigned, std::vector<unsigned>> phis_;
};

struct GlobalVerdict {
  const llvm::GlobalVariable* global = nullptr;
  Users users;
  bool moved = false;
  /// Null if it has moved or has no user.
  const Obstacle* obstacle = nullptr;
};

struct ModuleResult {
  std::span<llvm::Function* const> functions;
  const MultiUse& multiUse;
  std::vector<GlobalVerdict> globals;
};

void writeJson(llvm::json::OStream& json, const ModuleResult& result, const Names& names);
void writeText(llvm::raw_ostream& out, const ModuleResult& result, const Names& names);

} // namespace passlab::local_refs
