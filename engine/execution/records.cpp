#include "engine/execution/records.h"

#include <llvm/IR/InstIterator.h>

namespace passlab::execution {
namespace {

Wide widen(const llvm::APInt& number) {
  const llvm::APInt wide = number.zext(128);
  return Wide{wide.extractBitsAsZExtValue(64, 64)} << 64 | wide.extractBitsAsZExtValue(64, 0);
}

std::size_t wordsPerRow(const FunctionClaims& claims) {
  return llvm::divideCeil(claims.addresses.size(), 64);
}

} // namespace

Records::Records(const Claims& claims) : functions_(claims.functions.size()) {
  std::size_t integers = 0;
  std::size_t words = 0;
  for (const FunctionClaims& own : claims.functions) {
    integers += own.ranges.size();
    words += own.addresses.size() * wordsPerRow(own);
    for (llvm::Instruction& instruction : llvm::instructions(*own.function))
      sites_.push_back(&instruction);
  }
  integers_ = os::SharedArray<IntegerRecord>(integers);
  sharing_ = os::SharedArray<std::uint64_t>(words);

  integers = words = 0;
  for (auto [own, record] : llvm::zip(claims.functions, functions_)) {
    record.wordsPerRow = wordsPerRow(own);
    record.integers = integers_.subspan(integers, own.ranges.size());
    record.sharing = sharing_.subspan(words, own.addresses.size() * record.wordsPerRow);
    integers += record.integers.size();
    words += record.sharing.size();
    for (auto [claim, integer] : llvm::zip(own.ranges, record.integers))
      integer = {.lower = widen(claim.range.getLower()),
                 .size = widen(claim.range.getUpper() - claim.range.getLower()),
                 .mask = widen(llvm::APInt::getAllOnes(claim.range.getBitWidth())),
                 .isFull = claim.range.isFullSet()};
  }
}

} // namespace passlab::execution
