// Takes one function through the rounds of local refs.
#pragma once

#include "engine/passes/context.h"
#include "engine/passes/local_refs/cell_finder.h"

namespace passlab::local_refs {

class Promoter {
public:
  /// Also drops the function's unreachable blocks.
  Promoter(llvm::Function& function, const HeapLibrary& heap, const PassContext& context);

  /// Promotes cells until no more can be, short of new facts about the module. The facts must be
  /// newer than the last edit of this function. Says whether it changed anything.
  bool run(const ModuleFacts& facts);

  /// Reports and shows the result. The facts must be newer than the last edit of any function.
  void finish(const ModuleFacts& facts, Report& report);

  const llvm::Function& function() const { return function_; }
  const std::deque<Cell>& cells() const { return finder_.cells(); }

private:
  std::vector<llvm::Value*> promote(std::vector<Cell*> cells);
  void showResult(const std::vector<const Cell*>& kept, const MultiUse& multiUse) const;

  llvm::Function& function_;
  SsaForm form_;
  Tracer trace_;
  /// Null if nobody asked for it.
  std::unique_ptr<Result> result_;
  CellFinder finder_;
  bool started_ = false;
  /// By a promotion or by shrinking.
  bool isEdited_ = false;
  bool droppedBlocks_ = false;
};

} // namespace passlab::local_refs
