// The steps about one function's claims at one stage.
#pragma once

#include "engine/execution/findings.h"
#include "engine/recording/tracer.h"

#include <llvm/IR/ValueHandle.h>

namespace passlab::execution {

/// "once", "11 times"
std::string timesInWords(std::uint64_t count);

/// It is made while the IR is at that stage, and speaks at the end, when later passes may have
/// erased some of the values. So it keeps their texts.
class StageNarration {
public:
  StageNarration(Tracer trace, llvm::Function& function, const Stage& stage,
                 const ObservedFunction& observed);

  void tell() const;

private:
  struct Integer {
    Text text;
    llvm::WeakTrackingVH value;
    std::string name;

    /// What stands for it in the final IR, or null.
    const llvm::Value* heir() const;
  };
  struct Set {
    std::vector<Text> members;
    std::string marks;
    std::optional<std::uint32_t> below;
  };

  void keepSets(const llvm::Function& function, AliasMode mode);
  void tellRanges() const;
  void tellRange(const Text& value, const ObservedRange& range) const;
  void drawSets() const;
  void tellAliases(const ObservedAliases& aliases) const;
  void tellCalls() const;

  Tracer trace_;
  const Stage& stage_;
  const ObservedFunction& observed_;
  std::vector<Integer> integers_;
  std::vector<Text> addresses_;
  std::vector<Set> sets_;
};

} // namespace passlab::execution
