// An amount that stays the same throughout a loop, such as 3 or 4 × n + 8.
#pragma once

#include "engine/recording/tracer.h"

namespace passlab::indvars {

/// A constant plus multiples of invariant values. It wraps at the constant's width, to which each
/// value is sign-extended or truncated, as the index of a `getelementptr` is.
class Offset {
public:
  struct Term {
    llvm::Value* value = nullptr;
    /// Never zero.
    llvm::APInt factor;

    bool operator==(const Term&) const = default;
  };

  explicit Offset(llvm::APInt constant) : constant_(std::move(constant)) {}
  static Offset zero(unsigned bits) { return Offset(llvm::APInt::getZero(bits)); }

  void add(llvm::Value* value, const llvm::APInt& factor);
  void add(const Offset& other);

  unsigned bits() const { return constant_.getBitWidth(); }
  const llvm::APInt& constant() const { return constant_; }
  /// In the order in which they were added.
  llvm::ArrayRef<Term> terms() const { return terms_; }
  bool isConstant() const { return terms_.empty(); }
  bool isZero() const { return isConstant() && constant_.isZero(); }
  bool isOne() const { return isConstant() && constant_.isOne(); }

  /// The order of the terms makes no difference.
  bool operator==(const Offset& other) const;

  /// `4 × n + 8`, with that sign for multiplication.
  Text spell(llvm::function_ref<Text(const llvm::Value*)> name, std::string_view times) const;

private:
  llvm::APInt constant_;
  llvm::SmallVector<Term, 1> terms_;
};

Text describe(Tracer trace, const Offset& offset);

/// `base + offset`, as one sum.
Offset sum(llvm::Value* base, const Offset& offset);

} // namespace passlab::indvars
