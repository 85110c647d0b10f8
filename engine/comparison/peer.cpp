#include "engine/comparison/peer.h"

#include "engine/passes/llvm_pipeline/runner.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace passlab::comparison {

PeerCopy::PeerCopy(const llvm::Module& original, std::span<llvm::Function* const> functions) {
  llvm::ValueToValueMapTy copies;
  const llvm::DenseSet<const llvm::Function*> wanted(llvm::from_range, functions);
  // Of the other bodies, only those are copied that a constant or an alias may rest on.
  module_ = llvm::CloneModule(original, copies, [&](const llvm::GlobalValue* global) {
    const auto* function = llvm::dyn_cast<llvm::Function>(global);
    return !function || wanted.contains(function) ||
           !llvm::all_of(function->users(), llvm::IsaPred<llvm::Instruction>) ||
           llvm::any_of(*function, std::mem_fn(&llvm::BasicBlock::hasAddressTaken));
  });
  for (const llvm::Function* function : functions)
    functions_.push_back(llvm::cast<llvm::Function>(copies[function]));
}

void PeerCopy::run(std::string_view pipeline) const {
  const llvm::DenseSet<const llvm::Function*> kept(llvm::from_range, functions_);
  // Each keeps a body, since an alias must lead to a definition.
  for (llvm::Function& function : *module_)
    if (!function.isDeclaration() && !kept.contains(&function)) {
      const llvm::GlobalValue::LinkageTypes linkage = function.getLinkage();
      function.deleteBody();
      function.setLinkage(linkage);
      llvm::IRBuilder<>(llvm::BasicBlock::Create(function.getContext(), "", &function))
          .CreateUnreachable();
    }
  llvm_pipeline::runPipeline(*module_, pipeline);
}

} // namespace passlab::comparison
