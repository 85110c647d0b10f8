// A header phi, and how it changes from one iteration to the next.
#pragma once

#include "engine/passes/indvars/offset.h"

#include <llvm/IR/Instructions.h>

namespace passlab::indvars {

enum class Class : std::uint8_t {
  /// An integer that counts 0, 1, 2, …
  Canonical,
  /// Its start and its step are constants.
  SimpleLinear,
  /// Its start and its step are invariant.
  Linear,
  Unknown,
};

constexpr std::string_view nameOf(Class kind) {
  constexpr std::array names{"canonical", "simple linear", "linear", "unknown"};
  return names[static_cast<std::size_t>(kind)];
}

struct Variable {
  llvm::PHINode* phi = nullptr;
  llvm::Value* start = nullptr;
  /// Nothing if the class is unknown. A pointer's step is in bytes, and has its index width.
  std::optional<Offset> step;

  Class kind() const {
    if (!step)
      return Class::Unknown;
    const auto* number = llvm::dyn_cast<llvm::ConstantInt>(start);
    if (number && number->isZero() && step->isOne())
      return Class::Canonical;
    return llvm::isa<llvm::Constant>(start) && step->isConstant() ? Class::SimpleLinear
                                                                  : Class::Linear;
  }
};

} // namespace passlab::indvars
