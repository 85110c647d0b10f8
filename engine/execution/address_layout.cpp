#include "engine/execution/address_layout.h"

#include <llvm/ADT/SmallVectorExtras.h>

namespace passlab::execution {
namespace {

/// The alignment of functions, of the stack and of heap blocks.
constexpr unsigned alignment = 16;
constexpr unsigned pageSize = 4096;

llvm::Constant* createZeroBytes(llvm::LLVMContext& context, std::uint64_t byteCount) {
  return llvm::Constant::getNullValue(
      llvm::ArrayType::get(llvm::Type::getInt8Ty(context), byteCount));
}

/// Takes free blocks of each small size from `malloc`, so that the program gets others.
void occupyHeapBlocks(std::uint32_t blocksPerSize) {
  for (std::size_t size = alignment; size <= pageSize; size += alignment)
    for (std::uint32_t index = 0; index < blocksPerSize; ++index) [[maybe_unused]]
      void* volatile block = std::malloc(size);
}

void varyStackObjects(llvm::Function& function, unsigned paddingBytes, bool isReversed) {
  llvm::BasicBlock& entry = function.getEntryBlock();
  for (llvm::Instruction& instruction : llvm::make_early_inc_range(entry)) {
    auto* object = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
    if (!object || !object->isStaticAlloca())
      continue;
    if (isReversed && object != &entry.front())
      object->moveBefore(entry.begin());
    llvm::IRBuilder<> builder(object);
    builder.CreateAlloca(builder.getInt8Ty(), builder.getInt32(paddingBytes));
  }
}

} // namespace

bool appendPadding(llvm::GlobalVariable& global, std::uint64_t byteCount) {
  if (global.isDeclarationForLinker() || global.isThreadLocal() || global.hasSection() ||
      global.hasAppendingLinkage() || global.getAddressSpace() != 0)
    return false;
  global.setAlignment(global.getDataLayout().getPreferredAlign(&global));
  global.replaceInitializer(llvm::ConstantStruct::getAnon(
      {global.getInitializer(), createZeroBytes(global.getContext(), byteCount)}));
  global.setUnnamedAddr(llvm::GlobalValue::UnnamedAddr::None);
  return true;
}

void varyAddressLayout(Jit& jit, llvm::Function& start, unsigned variant) {
  llvm::Module& module = jit.module();
  const unsigned paddingBytes = alignment * variant;
  const bool isReversed = variant % 2 == 1;
  for (llvm::Function& function : module.getFunctionDefs()) {
    if (!function.hasPrefixData())
      function.setPrefixData(createZeroBytes(module.getContext(), paddingBytes));
    varyStackObjects(function, paddingBytes, isReversed);
  }
  if (isReversed)
    for (llvm::Function& function : llvm::make_early_inc_range(module)) {
      function.removeFromParent();
      module.getFunctionList().push_front(&function);
    }
  for (llvm::GlobalVariable& global : llvm::make_early_inc_range(module.globals()))
    if (appendPadding(global, paddingBytes + variant) && isReversed) {
      module.removeGlobalVariable(&global);
      module.insertGlobalVariable(module.global_begin(), &global);
    }

  llvm::IRBuilder<> builder(&start.getEntryBlock().front());
  builder.CreateAlloca(builder.getInt8Ty(), builder.getInt32(pageSize * variant + paddingBytes));
  jit.call(builder, occupyHeapBlocks, {builder.getInt32(variant)});
}

} // namespace passlab::execution
