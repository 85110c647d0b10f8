// Gives each block and value of one function's trace its id and its labels.
//
// A label is fixed when the value is first seen, so `%7` stays `%7` while its neighbours go.
#pragma once

#include "engine/program/names.h"
#include "engine/program/program.h"
#include "engine/trace/recorder.h"

#include <llvm/IR/ValueHandle.h>

#include <deque>

namespace passlab {

/// Hears of the edits that LLVM announces by itself.
class EditObserver {
public:
  virtual ~EditObserver() = default;
  /// The value is half destroyed: only its address is of use.
  virtual void erased(const llvm::Value* value, trace::EntityId id) = 0;
  /// Called while the value still has its uses.
  virtual void replaced(llvm::Value& value) = 0;
};

class Entities {
public:
  Entities(const Program& program, const Names& globals, llvm::Function& function,
           trace::Recorder& recorder);

  void observe(EditObserver& observer) { observer_ = &observer; }

  /// For a block, an argument, an instruction or a global.
  trace::EntityId of(const llvm::Value& value);
  /// Like `of`, but a value that has been renamed becomes a new entity.
  trace::EntityId refresh(const llvm::Value& value);
  /// The living value with that LLVM label, or null.
  llvm::Value* find(llvm::StringRef label) const;

private:
  class Watcher final : public llvm::CallbackVH {
  public:
    Watcher(const llvm::Value& value, Entities& owner) : CallbackVH(&value), owner_(owner) {}
    void deleted() override;
    void allUsesReplacedWith(llvm::Value* replacement) override;

  private:
    Entities& owner_;
  };

  trace::EntityId add(const llvm::Value& value);
  std::string llvmLabel(const llvm::Value& value);

  const Program& program_;
  const Names& globals_;
  trace::Recorder& recorder_;
  const char* unnamed_;
  /// For each textbook label with a subscript, the LLVM label that it stands for.
  llvm::StringMap<std::string> subscripted_;
  EditObserver* observer_ = nullptr;
  llvm::DenseMap<const llvm::Value*, trace::EntityId> ids_;
  std::deque<Watcher> watchers_;
  unsigned nextNumber_ = 0;
};

/// Whether a value has an entity. Other values, such as numbers, are written out.
bool isEntity(const llvm::Value& value);

} // namespace passlab
