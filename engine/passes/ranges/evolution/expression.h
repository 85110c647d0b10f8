// Chains of recurrences (Bachmann, Wang and Zima, 1994), in arithmetic modulo 2^bitWidth.
//
// Equal expressions are one object, which many values may share. An expression therefore carries
// no `nsw` or `nuw` flag: a flag is a fact about one instruction.
#pragma once

#include <llvm/ADT/FoldingSet.h>
#include <llvm/IR/Constants.h>
#include <llvm/Support/Allocator.h>

namespace llvm {
class Loop;
} // namespace llvm

namespace passlab::ranges {

enum class ExpressionKind : std::uint8_t {
  Constant,
  /// An integer value that has no expression of its own.
  Opaque,
  /// An opaque pointer, read as an integer.
  Address,
  VectorScale,
  Truncate,
  ZeroExtend,
  SignExtend,
  Add,
  Multiply,
  UnsignedDivide,
  UnsignedMax,
  SignedMax,
  UnsignedMin,
  SignedMin,
  /// An unsigned minimum whose operands after a zero may be poison.
  SequentialUnsignedMin,
  /// {a, +, b, +, c} is a + b × C(k, 1) + c × C(k, 2) on iteration k of its loop.
  Recurrence,
};

struct Expression;
using Operands = llvm::ArrayRef<const Expression*>;
using OperandList = llvm::SmallVector<const Expression*, 4>;

struct Expression : llvm::FoldingSetNode {
  /// Null unless it is a constant.
  const llvm::APInt* getConstant() const {
    return kind == ExpressionKind::Constant ? &llvm::cast<llvm::ConstantInt>(value)->getValue()
                                            : nullptr;
  }
  bool isRecurrence() const { return kind == ExpressionKind::Recurrence; }
  bool isRecurrenceOf(const llvm::Loop& owner) const { return loop == &owner; }
  bool isAffineIn(const llvm::Loop& owner) const { return loop == &owner && operands.size() == 2; }
  bool isExtension() const {
    return kind == ExpressionKind::ZeroExtend || kind == ExpressionKind::SignExtend;
  }
  /// For `llvm::FoldingSet`.
  void Profile(llvm::FoldingSetNodeID& key) const;

  ExpressionKind kind = ExpressionKind::Constant;
  unsigned bitWidth = 0;
  Operands operands;
  /// Of a leaf.
  llvm::Value* value = nullptr;
  /// Of a recurrence.
  const llvm::Loop* loop = nullptr;
  /// The largest reverse post-order index among the blocks of its leaves and the headers of its
  /// recurrences. These all dominate the point of use, so the expression is invariant in a loop
  /// around that point exactly if its rank is below the index of the loop's header.
  unsigned rank = 0;
  /// The number of nodes, as a tree.
  unsigned nodeCount = 1;
  /// The order of creation, by which commutative operands are sorted.
  unsigned id = 0;
};

class ControlFlow;

/// Owns the expressions of one function, and keeps them in a normal form: sums and products are
/// flat with their constant first, and what is invariant in a loop is folded into its recurrence.
class ExpressionPool {
public:
  ExpressionPool(llvm::LLVMContext& context, const ControlFlow& flow)
      : context_(context), flow_(flow) {}

  const Expression* getConstant(const llvm::APInt& number);
  const Expression* getLeaf(ExpressionKind kind, llvm::Value* value, unsigned bitWidth);

  const Expression* getSum(Operands addends);
  const Expression* getProduct(Operands factors);
  const Expression* getNegation(const Expression* operand);
  const Expression* getDifference(const Expression* left, const Expression* right) {
    return getSum({left, getNegation(right)});
  }
  const Expression* getQuotient(const Expression* dividend, const Expression* divisor);
  /// `kind` is one of the minima and maxima.
  const Expression* getExtremum(ExpressionKind kind, Operands operands);
  /// Truncates `operand`, or applies `extension` to it, or returns it if it has that width.
  const Expression* getResized(const Expression* operand, unsigned bitWidth,
                               ExpressionKind extension = ExpressionKind::ZeroExtend);
  /// The operands must be invariant in `loop`.
  const Expression* getRecurrence(Operands operands, const llvm::Loop& loop);

  /// The operator of `original` applied to other operands.
  const Expression* replaceOperands(const Expression& original, Operands operands);
  /// The value of `recurrence` on iteration `iteration`, an unsigned number of any width. Null if
  /// the recurrence is not affine and `iteration` is not a constant.
  const Expression* evaluateAtIteration(const Expression& recurrence, const Expression* iteration);

private:
  const Expression* intern(Expression prototype);
  const Expression* internCommutative(ExpressionKind kind, OperandList operands);
  const Expression* getTruncation(const Expression* operand, unsigned bitWidth);
  void mergeRecurrenceAddends(OperandList& addends);
  void mergeRecurrenceFactors(OperandList& factors);
  OperandList multiplyRecurrences(Operands left, Operands right);

  llvm::LLVMContext& context_;
  const ControlFlow& flow_;
  llvm::BumpPtrAllocator storage_;
  llvm::FoldingSet<Expression> expressions_;
};

} // namespace passlab::ranges
