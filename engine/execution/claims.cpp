#include "engine/execution/claims.h"

#include "engine/passes/local_refs/multi_use.h"
#include "engine/passes/ranges/assumptions.h"
#include "engine/passes/ranges/ranges.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

namespace passlab::execution {
namespace {

/// The record of shared allocations has a bit for each pair.
constexpr std::size_t mostAddresses = 8192;

bool isWatched(const llvm::Value* integer) {
  return integer->getType()->getIntegerBitWidth() <= 128;
}

/// Asks as the pass does, in the same order, since an answer can depend on what is in the cache.
ranges::Result rangesOf(llvm::Function& function, llvm::ArrayRef<ranges::Narrowing> narrowings) {
  ranges::Ranges ranges(function);
  ranges::Result result = ranges::evaluateAll(ranges, function);
  if (!narrowings.empty())
    ranges::assume(ranges, narrowings, result);
  std::erase_if(result, [](const ranges::ValueRange& entry) { return !isWatched(entry.value); });
  return result;
}

void addAliasClaims(Claims& claims, AliasMode mode) {
  alias_sets::Analysis analysis(mode);
  for (FunctionClaims& own : claims.functions) {
    const alias_sets::Sets& sets = analysis.setsOf(*own.function);
    AliasClaim& claim = own.aliases.emplace_back(mode, alias_sets::SetTable(sets));
    for (const llvm::Value* address : own.addresses)
      claim.setOf.push_back(sets.find(address));
  }
}

} // namespace

Claims claimsOf(const PassContext& context, const ClaimKinds& kinds) {
  const local_refs::MultiUse multiUse(definitionsIn(context.module),
                                      local_refs::AssemblyText(context.module));
  const ranges::Narrowings narrowings =
      kinds.ranges ? ranges::resolveAssumptions(context) : ranges::Narrowings();
  Claims claims{kinds};
  for (llvm::Function* function : context.functions) {
    FunctionClaims& own = claims.functions.emplace_back(function);
    own.runsOnce = kinds.runsOnce && multiUse.runsAtMostOnce(*function);
    own.addresses = watchedAddresses(*function);
    if (kinds.ranges)
      own.ranges = rangesOf(*function, narrowings.lookup(function));
    else
      for (llvm::Value* value : watchedIntegers(*function))
        own.ranges.push_back(
            {value, ranges::Range::getFull(value->getType()->getIntegerBitWidth())});
  }
  for (const AliasMode mode : kinds.aliasModes)
    addAliasClaims(claims, mode);
  return claims;
}

std::vector<llvm::Value*> watchedIntegers(llvm::Function& function) {
  std::vector<llvm::Value*> integers = ranges::integersOf(function);
  std::erase_if(integers, std::not_fn(isWatched));
  return integers;
}

std::vector<const llvm::Value*> watchedAddresses(const llvm::Function& function) {
  llvm::SetVector<const llvm::Value*, std::vector<const llvm::Value*>> addresses;
  for (const llvm::Instruction& instruction : llvm::instructions(function))
    for (const llvm::Value* address : addressesOf(instruction))
      if (addresses.size() < mostAddresses)
        addresses.insert(address);
  return addresses.takeVector();
}

llvm::SmallVector<llvm::Value*, 2> addressesOf(const llvm::Instruction& instruction) {
  if (llvm::isa<llvm::MemTransferInst>(instruction))
    return {instruction.getOperand(0), instruction.getOperand(1)};
  if (llvm::isa<llvm::LoadInst, llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst, llvm::MemSetInst>(
          instruction))
    return {instruction.getOperand(0)};
  if (llvm::isa<llvm::StoreInst>(instruction))
    return {instruction.getOperand(1)};
  return {};
}

} // namespace passlab::execution
