// Shows the copies form in the listing.
//
//     %2 = load i32, ptr %total          %2 = copy i32 %total
//     %add = add i32 %2, 1        →      %add = add i32 %2, 1      or      total ← total + 1
//     store i32 %add, ptr %total         %total = copy i32 %add
#pragma once

#include "engine/passes/local_refs/copies.h"
#include "engine/recording/notation.h"

namespace passlab::local_refs {

/// In force for as long as it lives. With recording off it does nothing.
class CopiesOverlay final : public Overlay {
public:
  CopiesOverlay(const FlowGraph& cfg, const Copies& copies, Tracer trace);
  CopiesOverlay(const CopiesOverlay&) = delete;
  CopiesOverlay& operator=(const CopiesOverlay&) = delete;
  ~CopiesOverlay() override { trace_.setOverlay(nullptr); }

  /// From now on the variable's loads and stores read as copies.
  void show(unsigned variable);
  /// The φ goes by its variable's name until it is released.
  void showPhi(const llvm::PHINode& phi, unsigned variable) {
    if (trace_) [[unlikely]]
      add(phi, variable);
  }
  /// For a φ that has got its own name, or a copy that is about to be erased.
  void release(const llvm::Instruction& instruction) {
    if (trace_) [[unlikely]]
      remove(instruction);
  }

  /// Whether the textbook notation shows a computation under the name of the variable it goes to.
  bool isFoldedIn(const llvm::Value& value) const {
    return standsFor_.contains(&value) && !llvm::isa<llvm::PHINode>(value);
  }

  std::optional<Text> line(const llvm::Instruction&, trace::Notation) const override;
  std::optional<Text> operand(const llvm::Value&, trace::Notation) const override;

private:
  struct Line {
    Copy copy;
    /// The textbook notation has no line for it.
    bool folded = false;
  };

  void foldWithin(std::span<const Copy> copies);
  bool foldsAway(const Copy& copy, const Copy* next, const llvm::Instruction* nextDefinition) const;
  const llvm::Instruction* computationBefore(const llvm::StoreInst& store) const;
  void add(const llvm::PHINode& phi, unsigned variable);
  void remove(const llvm::Instruction& instruction);
  Text llvmLine(const Copy& copy) const;
  Text unfinishedPhi(const llvm::PHINode& phi, trace::Notation notation) const;
  Text textbookLine(const Copy& copy) const;
  Text spelled(const llvm::Value* value, trace::Notation notation) const;

  const Copies& copies_;
  Tracer trace_;
  /// For each variable, the lines that `show` will put in force.
  std::vector<std::vector<Line>> waiting_;
  llvm::DenseSet<const llvm::Value*> allCopies_;
  llvm::DenseMap<const llvm::Value*, Line> lines_;
  /// The values that go by a variable's name: φs, and in the textbook notation also folded loads
  /// and the computations that stores are folded into.
  llvm::DenseMap<const llvm::Value*, unsigned> standsFor_;
  /// How many inputs each new φ will have.
  llvm::DenseMap<const llvm::Value*, unsigned> inputCounts_;
};

} // namespace passlab::local_refs
