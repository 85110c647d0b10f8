// Writes instructions as text that mentions entities, in both notations.
//
// LLVM's own printer cannot serve: it renumbers unnamed values after every edit, returns a flat
// string, and walks the module's globals for each instruction.
#pragma once

#include "engine/recording/entities.h"

namespace passlab {

/// Lets a pass show a form that the IR cannot hold, such as a variable that is assigned twice.
class Overlay {
public:
  virtual ~Overlay() = default;
  /// The whole line, if it reads otherwise. An empty text hides a textbook line.
  virtual std::optional<trace::Text> line(const llvm::Instruction&, trace::Notation) const = 0;
  /// What stands for a value, where it is defined and where it is used, if not its own label.
  virtual std::optional<trace::Text> operand(const llvm::Value&, trace::Notation) const = 0;
};

/// What both notations share: how values and types are written.
class Speller {
public:
  /// With `details`, LLVM notation includes alignment, attributes and metadata.
  Speller(Entities& entities, const llvm::Module& module, llvm::ModuleSlotTracker* details)
      : entities_(entities), module_(module), details_(details) {}

  void setOverlay(const Overlay* overlay) { overlay_ = overlay; }
  const Overlay* overlay() const { return overlay_; }
  llvm::ModuleSlotTracker* details() const { return details_; }

  /// A mention, or a constant written out. The overlay has no say.
  trace::Text plain(const llvm::Value& value);
  trace::Text operand(const llvm::Value* value, trace::Notation notation);
  std::string type(llvm::Type* type);

private:
  Entities& entities_;
  const llvm::Module& module_;
  llvm::ModuleSlotTracker* details_;
  const Overlay* overlay_ = nullptr;
  llvm::DenseMap<llvm::Type*, std::string> types_;
};

trace::Text llvmNotation(const llvm::Instruction& instruction, Speller& speller);

/// Three-address code. A comparison that only feeds the next branch is folded into it.
trace::Text textbookNotation(const llvm::Instruction& instruction, Speller& speller);
/// For a sentence: the same, but never folded away.
trace::Text textbookQuotation(const llvm::Instruction& instruction, Speller& speller);
/// Where a terminator goes: the rest of its textbook line.
trace::Text textbookJump(const llvm::Instruction& instruction, Speller& speller);

/// T, F or a case value; empty for a plain jump.
std::string edgeLabel(const llvm::Instruction& terminator, unsigned successor);

} // namespace passlab
