// Scalar evolution: the expression of each value, and the exit tests and count of each loop.
//
// Whenever a value is not poison, it equals its expression. A leaf of that expression may be poison
// nevertheless, like the step of a recurrence on iteration 0; the equation then holds for any
// number in its place.
//
// Nothing here comes from LLVM's `ScalarEvolution`, and nothing assumes that a loop terminates.
#pragma once

#include "engine/passes/ranges/control_flow.h"
#include "engine/passes/ranges/evolution/exit_tests.h"

namespace passlab::ranges {

class Evolution {
public:
  /// Analyses all integers and loops in reverse post-order, so no result depends on later queries.
  Evolution(llvm::Function& function, const ControlFlow& flow);

  const ControlFlow& flow() const { return flow_; }
  ExpressionPool& pool() { return pool_; }

  /// The width of an integer or of an address; 0 for a type that has no expressions.
  unsigned getBitWidth(llvm::Type* type) const;
  /// `value` must be reachable and have a bit width.
  const Expression* getExpression(llvm::Value* value);
  /// Null if the instruction is opaque, or if its expression could only repeat it.
  const Expression* findInformativeExpression(llvm::Instruction& instruction);
  /// The range that an expression has without guards and assumptions.
  Range getUnguardedRange(const Expression* expression) const;

  /// What the instructions that compute `value`, a recurrence of `loop`, promise about it.
  NoWrap findNoWrap(llvm::Value* value, const llvm::Loop& loop);
  /// The first header phi that equals `recurrence` and is never poison in a defined run; or null.
  llvm::PHINode* findDefinedPhi(const Expression& recurrence);

  const LoopCount& getLoopCount(const llvm::Loop& loop) const { return counts_.at(&loop); }
  /// What a value of `inner` is once `outer`, which is or contains that loop, has ended; or null.
  const Expression* findExitValue(llvm::Value& value, const llvm::Loop& inner,
                                  const llvm::Loop& outer);

private:
  /// How a value differs from the header phi that it is computed from.
  struct Update {
    /// Null for the phi itself.
    const Expression* step = nullptr;
    NoWrap noWrap;
  };

  /// Limits the recursion into operands that the walk in reverse post-order has not reached.
  static constexpr unsigned maxRecursionDepth = 200;

  const Expression* getLeaf(llvm::Value* value);
  const Expression* buildExpression(llvm::Instruction& instruction);
  const Expression* buildArithmetic(const llvm::Instruction& instruction);
  const Expression* buildJoin(llvm::PHINode& phi);
  const Expression* buildMinOrMax(llvm::Value* condition, llvm::Value* ifTrue,
                                  llvm::Value* ifFalse);
  const Expression* buildOffset(const llvm::GEPOperator& address);
  const Expression* substituteExitValues(const Expression* expression, const llvm::Loop& outer);

  // In recurrences.cpp.
  const Expression* buildRecurrence(llvm::PHINode& phi, const llvm::Loop& loop);
  const Expression* buildDelayedRecurrence(llvm::PHINode& phi, const llvm::Loop& loop);
  std::optional<Update> findUpdate(llvm::Value* value, const llvm::PHINode& phi, unsigned& budget);
  std::optional<Update> findCommonUpdate(llvm::ArrayRef<llvm::Value*> values,
                                         const llvm::PHINode& phi, unsigned& budget);
  std::optional<Update> appendUpdate(const Update& earlier, const llvm::Instruction& instruction,
                                     unsigned chainOperandIndex, unsigned bitWidth);
  const Expression* buildResized(llvm::Value* value, unsigned bitWidth, ExpressionKind extension);
  const Expression* extendRecurrence(llvm::Value* value, const Expression& narrow,
                                     unsigned bitWidth, ExpressionKind extension, unsigned depth);
  const Expression* extendAboveConstantBits(const Expression* narrow, unsigned bitWidth,
                                            ExpressionKind extension);
  const Expression* distributeExtension(llvm::Value* value, unsigned bitWidth,
                                        ExpressionKind extension, unsigned depth);

  const ControlFlow& flow_;
  const llvm::DataLayout& layout_;
  ExpressionPool pool_;
  /// Null for a value that is opaque, or whose expression is being built.
  llvm::DenseMap<const llvm::Value*, const Expression*> expressions_;
  llvm::DenseMap<const llvm::Value*, NoWrap> phiFlags_;
  llvm::DenseMap<const Expression*, llvm::PHINode*> definedPhis_;
  llvm::DenseMap<const llvm::Loop*, LoopCount> counts_;
  unsigned recursionDepth_ = 0;
};

} // namespace passlab::ranges
