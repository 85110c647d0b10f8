// Which values stay the same throughout a loop.
//
// Whatever is defined outside the loop does. So does an instruction inside it whose operands do, if
// it reads no memory and is safe to run even when the loop would not have reached it.
#pragma once

#include "engine/passes/indvars/prepare.h"

#include <llvm/ADT/DenseMap.h>

#include <unordered_map>

namespace passlab::indvars {

/// Works on demand and remembers its answers, so it must not be asked once the loop is edited.
class Invariants {
public:
  explicit Invariants(const PreparedLoop& loop) : loop_(loop) {}

  /// Null if the value may vary. Otherwise the one value that stands for all those computed alike,
  /// so that two branches which each work out `sext n` are seen to agree.
  llvm::Value* representative(llvm::Value* value) { return examine(value).representative; }
  /// For a value that may vary, the instruction where that begins; otherwise null.
  llvm::Instruction* culprit(llvm::Value* value) { return examine(value).culprit; }

private:
  struct Verdict {
    llvm::Value* representative = nullptr;
    llvm::Instruction* culprit = nullptr;
  };

  Verdict examine(llvm::Value* value);
  std::optional<Verdict> known(llvm::Value* value) const;
  /// Or else the operand that has to be judged first.
  std::variant<Verdict, llvm::Instruction*> judge(llvm::Instruction& instruction);
  llvm::Value* number(llvm::Instruction& instruction, llvm::ArrayRef<llvm::Value*> operands);

  const PreparedLoop& loop_;
  llvm::SmallDenseMap<const llvm::Value*, Verdict, 16> verdicts_;
  /// The representatives inside the loop, by a hash of their opcode and operands.
  std::unordered_multimap<std::size_t, llvm::Instruction*> computations_;
};

} // namespace passlab::indvars
