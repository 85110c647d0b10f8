#include "engine/execution/memory_probes.h"

#include "engine/execution/address_layout.h"
#include "engine/execution/allocations.h"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BuildLibCalls.h>

namespace passlab::execution {
namespace {

using llvm::Value;

/// A program that defines `malloc` itself carves its blocks out of an object that is known already.
Allocator::Action roleOf(const llvm::CallBase& call, const llvm::TargetLibraryInfo& library) {
  const llvm::Function* callee = call.getCalledFunction();
  llvm::LibFunc known{};
  if (!callee || !callee->isDeclaration() || !library.getLibFunc(*callee, known))
    return Allocator::NoAction;
  return allocatorNamed(callee->getName()).action;
}

bool isPlainPointer(const Value* value) {
  return value->getType()->isPointerTy() && value->getType()->getPointerAddressSpace() == 0;
}

Value* asLength(llvm::IRBuilderBase& builder, Value* number) {
  return builder.CreateZExtOrTrunc(number, builder.getInt64Ty());
}

} // namespace

MemoryProbes::MemoryProbes(Jit& jit, const llvm::TargetLibraryInfo& library,
                           const FunctionClaims& claims, Value* frame)
    : jit_(jit), library_(library), frame_(frame) {
  if (!claims.aliases.empty())
    for (const auto [place, address] : llvm::enumerate(claims.addresses))
      places_[address] = place;
}

Value* MemoryProbes::lengthOf(llvm::IRBuilderBase& builder, llvm::Instruction& access) const {
  if (auto* bulk = llvm::dyn_cast<llvm::MemIntrinsic>(&access))
    return asLength(builder, bulk->getLength());
  return builder.CreateTypeSize(builder.getInt64Ty(),
                                access.getDataLayout().getTypeStoreSize(access.getAccessType()));
}

Value* MemoryProbes::before(llvm::IRBuilderBase& builder, llvm::Instruction& instruction,
                            Site site) {
  Value* flaw = nullptr;
  for (Value* address : addressesOf(instruction)) {
    if (!isPlainPointer(address))
      continue;
    // It lasts as long as the process, like the code that refers to it.
    const auto* access =
        new monitor::Access{site, places_.lookup_or(address, monitor::Access::unwatched)};
    Value* base = address->stripInBoundsOffsets();
    flaw = jit_.call(builder, monitor::touch,
                     {frame_, jit_.pointerTo(access), isPlainPointer(base) ? base : address,
                      address, lengthOf(builder, instruction)});
  }
  if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
    beforeCall(builder, *call, site);
  return llvm::isa<llvm::LoadInst>(instruction) ? flaw : nullptr;
}

void MemoryProbes::beforeCall(llvm::IRBuilderBase& builder, llvm::CallBase& call, Site site) {
  const Allocator::Action role = roleOf(call, library_);
  pendingCall_ = {site};
  if (role != Allocator::NoAction && role != Allocator::Release)
    padHeapRequest(builder, call, role);
  if (role == Allocator::Release) {
    call.setArgOperand(
        0, jit_.call(builder, monitor::release, {builder.getInt32(site), call.getArgOperand(0)}));
    call.setAttributes(call.getAttributes().removeParamAttributes(call.getContext(), 0));
  } else if (role == Allocator::Reallocate) {
    jit_.call(builder, monitor::forget, {call.getArgOperand(0)});
  }
  llvm::Function* callee = call.getCalledFunction();
  if (role != Allocator::NoAction || (callee && !callee->isDeclarationForLinker()) ||
      llvm::isa<llvm::MemIntrinsic, llvm::LifetimeIntrinsic>(call))
    return;
  if (callee && callee->isDeclaration() && !callee->isIntrinsic())
    llvm::inferNonMandatoryLibFuncAttrs(*callee, library_);
  if (!llvm::isa<llvm::IntrinsicInst>(call) && !call.hasFnAttr(llvm::Attribute::NoFree))
    jit_.call(builder, monitor::noteForeignCall, {});
  for (const llvm::Use& argument : call.args())
    if (isPlainPointer(argument) && !call.onlyReadsMemory(call.getArgOperandNo(&argument)))
      pendingCall_.guards.push_back(jit_.call(builder, monitor::expose, {argument.get()}));
}

/// Makes room for the guard. A request that overflows stays too large to succeed.
void MemoryProbes::padHeapRequest(llvm::IRBuilderBase& builder, llvm::CallBase& call,
                                  Allocator::Action role) {
  llvm::Use& argument = call.getArgOperandUse(role == Allocator::Reallocate ? 1 : 0);
  llvm::Type* type = argument->getType();
  Value* size = argument;
  if (role == Allocator::AllocateZeroed) {
    size = builder.CreateIntrinsic(llvm::Intrinsic::umul_fix_sat, {type},
                                   {size, call.getArgOperand(1), builder.getInt32(0)});
    call.setArgOperand(1, llvm::ConstantInt::get(type, 1));
  }
  pendingCall_.requestedSize = asLength(builder, size);
  Value* padded = builder.CreateBinaryIntrinsic(llvm::Intrinsic::uadd_sat, size,
                                                llvm::ConstantInt::get(type, Allocations::gap));
  // `realloc(p, 0)` must still free `p`, and the smallest block has room for a guard anyway.
  argument = builder.CreateSelect(builder.CreateIsNull(size), size, padded);
}

void MemoryProbes::after(llvm::IRBuilderBase& builder, llvm::Instruction& instruction,
                         Value* stored) {
  const llvm::SmallVector<Value*, 2> addresses = addressesOf(instruction);
  if (llvm::isa<llvm::LoadInst>(instruction) || !llvm::all_of(addresses, isPlainPointer))
    return;
  if (addresses.size() == 2)
    jit_.call(builder, monitor::copied,
              {addresses[0], addresses[1], lengthOf(builder, instruction)});
  else if (addresses.size() == 1)
    jit_.call(builder, monitor::wrote, {addresses[0], lengthOf(builder, instruction), stored});
  else if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction))
    afterCall(builder, *call);
}

void MemoryProbes::afterCall(llvm::IRBuilderBase& builder, llvm::CallBase& call) {
  for (Value* guard : pendingCall_.guards)
    jit_.call(builder, monitor::checkGuard, {builder.getInt32(pendingCall_.site), guard});
  if (pendingCall_.requestedSize)
    jit_.call(builder, monitor::allocated,
              {&call, pendingCall_.requestedSize,
               builder.getInt32(roleOf(call, library_) != Allocator::Allocate)});
}

void MemoryProbes::replaceStack(llvm::ArrayRef<llvm::Instruction*> instructions) {
  // `__builtin_longjmp` loads the machine's stack pointer from the result of `llvm.stacksave`.
  const bool keepsStackPointer = llvm::any_of(instructions, [](const llvm::Instruction* each) {
    const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(each);
    return call && call->getIntrinsicID() == llvm::Intrinsic::eh_sjlj_setjmp;
  });
  for (llvm::Instruction* instruction : instructions) {
    llvm::IRBuilder<> builder(instruction);
    const auto* call = llvm::dyn_cast<llvm::IntrinsicInst>(instruction);
    const llvm::Intrinsic::ID id = call ? call->getIntrinsicID() : llvm::Intrinsic::not_intrinsic;
    if (auto* cell = llvm::dyn_cast<llvm::AllocaInst>(instruction)) {
      Value* each = builder.CreateTypeSize(
          builder.getInt64Ty(), cell->getDataLayout().getTypeAllocSize(cell->getAllocatedType()));
      cell->replaceAllUsesWith(
          jit_.call(builder, monitor::allocate,
                    {frame_, builder.CreateMul(each, asLength(builder, cell->getArraySize())),
                     builder.getInt64(std::max<std::uint64_t>(cell->getAlign().value(), 16))}));
    } else if (id == llvm::Intrinsic::stacksave && !keepsStackPointer) {
      instruction->replaceAllUsesWith(builder.CreateIntToPtr(
          jit_.call(builder, monitor::saveStack, {frame_}), instruction->getType()));
    } else if (id == llvm::Intrinsic::stackrestore && !keepsStackPointer) {
      jit_.call(builder, monitor::restoreStack,
                {frame_, builder.CreatePtrToInt(call->getArgOperand(0), builder.getInt64Ty())});
    } else if (id == llvm::Intrinsic::lifetime_start) {
      jit_.call(builder, monitor::renew, {call->getArgOperand(0)});
    } else if (id != llvm::Intrinsic::lifetime_end) {
      continue;
    }
    instruction->eraseFromParent();
  }
}

void beginMonitor(Jit& jit, llvm::Function& start, Faults& faults) {
  llvm::Module& module = jit.module();
  llvm::IRBuilder<> builder(&start.getEntryBlock().front());
  std::vector<llvm::Constant*> extents;
  for (llvm::GlobalVariable& global : module.globals()) {
    llvm::Type* unpadded = global.getValueType();
    if (appendPadding(global, 2 * Allocations::gap))
      extents.push_back(llvm::ConstantStruct::getAnon(
          {&global, builder.getInt64(module.getDataLayout().getTypeAllocSize(unpadded)),
           builder.getInt64(global.isConstant() ? 0 : 1)}));
  }
  auto* type = llvm::ArrayType::get(
      llvm::StructType::get(builder.getPtrTy(), builder.getInt64Ty(), builder.getInt64Ty()),
      extents.size());
  auto* list = new llvm::GlobalVariable(module, type, true, llvm::GlobalValue::PrivateLinkage,
                                        llvm::ConstantArray::get(type, extents));
  jit.call(builder, monitor::begin,
           {jit.pointerTo(&faults), list, builder.getInt64(extents.size())});
}

} // namespace passlab::execution
