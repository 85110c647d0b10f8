#include "engine/recording/entities.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace passlab {
namespace {

using trace::EntityId;
using trace::EntityKind;

EntityKind kindOf(const llvm::Value& value) {
  if (llvm::isa<llvm::BasicBlock>(value))
    return EntityKind::Block;
  if (llvm::isa<llvm::Function>(value))
    return EntityKind::Function;
  const llvm::Type& type = *value.getType();
  if (type.isIntegerTy())
    return EntityKind::Integer;
  if (type.isPointerTy())
    return EntityKind::Pointer;
  return type.isVoidTy() ? EntityKind::Other : EntityKind::Value;
}

std::string subscript(llvm::StringRef digits) {
  static constexpr std::array lowered{"₀", "₁", "₂", "₃", "₄", "₅", "₆", "₇", "₈", "₉"};
  std::string result;
  for (const char digit : digits)
    result += lowered[digit - '0'];
  return result;
}

/// What unnamed values go by: t, unless the versions of a variable would read the same.
const char* stemForUnnamed(const llvm::Function& function) {
  llvm::SmallSetVector<llvm::StringRef, 4> taken;
  const auto note = [&](llvm::StringRef name) {
    if (name.size() == 1)
      taken.insert(name);
  };
  for (const llvm::Argument& argument : function.args())
    note(argument.getName());
  for (const llvm::Instruction& instruction : llvm::instructions(function)) {
    note(instruction.getName().split('.').first);
    // A global may move into the function, under its source name.
    if (const auto* global = llvm::dyn_cast_or_null<llvm::GlobalVariable>(
            llvm::getLoadStorePointerOperand(&instruction)))
      note(global->getName().substr(global->getName().rfind('.') + 1));
  }
  for (const char* stem : {"t", "u", "w"})
    if (!taken.contains(stem))
      return stem;
  return "τ";
}

/// `%7` reads t₇, `%sum.2` reads sum₂, a parameter's `%n.addr.0` reads n₀, `%i.0.offset` reads
/// i₀.offset, and a C++ function loses its mangling and its parameters.
std::string textbookLabel(const llvm::Value& value, const std::string& llvmLabel,
                          const char* unnamed) {
  const bool isGlobal = llvm::isa<llvm::GlobalValue>(value);
  const bool isBlock = llvm::isa<llvm::BasicBlock>(value);
  if (value.getType()->isVoidTy() || (isGlobal && !value.hasName()))
    return llvmLabel;
  if (!value.hasName())
    return (isBlock ? "B" : unnamed) + subscript(llvmLabel.substr(1));
  const llvm::StringRef name = value.getName();
  if (isGlobal) {
    std::string plain;
    if (!llvm::nonMicrosoftDemangle(name, plain, false, false))
      plain = name;
    return (llvm::isa<llvm::Function>(value) ? "" : "@") + plain;
  }
  if (isBlock)
    return name.str();
  // The version comes last, or before one word that a pass has added.
  const auto [head, tail] = name.rsplit('.');
  const bool hasWord = !tail.empty() && llvm::all_of(tail, llvm::isAlpha);
  auto [stem, version] = (hasWord ? head : name).rsplit('.');
  stem.consume_back(".addr");
  if (!stem.empty() && !version.empty() && llvm::all_of(version, llvm::isDigit))
    return stem.str() + subscript(version) + (hasWord ? "." + tail.str() : "");
  return name.str();
}

} // namespace

bool isEntity(const llvm::Value& value) {
  return llvm::isa<llvm::Instruction, llvm::BasicBlock, llvm::Argument, llvm::GlobalValue>(value);
}

// Meeting the values in the order of the text gives the unnamed ones LLVM's own numbers.
Entities::Entities(const Program& program, const Names& globals, llvm::Function& function,
                   trace::Recorder& recorder)
    : program_(program),
      globals_(globals),
      recorder_(recorder),
      unnamed_(stemForUnnamed(function)) {
  for (const llvm::Argument& argument : function.args())
    of(argument);
  for (const llvm::BasicBlock& block : function) {
    of(block);
    for (const llvm::Instruction& instruction : block)
      of(instruction);
  }
}

EntityId Entities::of(const llvm::Value& value) {
  if (const auto known = ids_.find(&value); known != ids_.end())
    return known->second;
  watchers_.emplace_back(value, *this);
  return add(value);
}

EntityId Entities::refresh(const llvm::Value& value) {
  const EntityId known = of(value);
  if (!value.hasName() || recorder_.entity(known).llvmLabel == globals_(&value))
    return known;
  const EntityId renamed = add(value);
  recorder_.entity(known).replacedBy = renamed;
  recorder_.entity(renamed).formerly = known;
  return renamed;
}

llvm::Value* Entities::find(llvm::StringRef label) const {
  for (llvm::Value* value : watchers_)
    if (value && recorder_.entity(ids_.lookup(value)).llvmLabel == label)
      return value;
  return nullptr;
}

EntityId Entities::add(const llvm::Value& value) {
  trace::Entity entity{.kind = kindOf(value), .llvmLabel = llvmLabel(value)};
  entity.textbookLabel = textbookLabel(value, entity.llvmLabel, unnamed_);
  // `%n.0` and `%n.addr.0` would both read n₀.
  if (llvm::isa<llvm::Instruction>(value) && value.hasName() &&
      entity.textbookLabel != value.getName() &&
      subscripted_.try_emplace(entity.textbookLabel, entity.llvmLabel).first->second !=
          entity.llvmLabel)
    entity.textbookLabel = value.getName();
  entity.isParameter = llvm::isa<llvm::Argument>(value);
  entity.sourceLine = program_.sourceLine(value);
  if (entity.kind == EntityKind::Integer)
    entity.bits = value.getType()->getIntegerBitWidth();
  return ids_[&value] = recorder_.addEntity(std::move(entity));
}

std::string Entities::llvmLabel(const llvm::Value& value) {
  if (value.getType()->isVoidTy())
    return llvm::cast<llvm::Instruction>(value).getOpcodeName();
  if (value.hasName() || llvm::isa<llvm::GlobalValue>(value))
    return globals_(&value);
  return "%" + std::to_string(nextNumber_++);
}

void Entities::Watcher::deleted() {
  const llvm::Value* value = getValPtr();
  owner_.observer_->erased(value, owner_.ids_.lookup(value));
  owner_.ids_.erase(value);
  setValPtr(nullptr);
}

void Entities::Watcher::allUsesReplacedWith(llvm::Value* replacement) {
  if (isEntity(*replacement)) {
    const EntityId successor = owner_.of(*replacement);
    owner_.recorder_.entity(owner_.of(*getValPtr())).replacedBy = successor;
  }
  owner_.observer_->replaced(*getValPtr());
}

} // namespace passlab
