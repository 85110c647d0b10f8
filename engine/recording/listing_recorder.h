// Keeps the trace's listing equal to the function while passes edit it.
//
// LLVM announces erasures and `replaceAllUsesWith` by itself. A pass reports any other edit with
// `changed`. `flush` then compares what was reported with the listing and records the difference.
#pragma once

#include "engine/recording/notation.h"
#include "engine/trace/state.h"

#include <llvm/ADT/DenseSet.h>

#include <deque>

namespace passlab {

class ListingRecorder final : public EditObserver {
public:
  ListingRecorder(llvm::Function& function, trace::Recorder& recorder, Entities& entities,
                  Speller& speller);

  /// It is new, has moved, or has other operands, flags or another name.
  void changed(const llvm::Instruction& instruction);
  /// It is new, or any of its instructions may have changed.
  void changed(const llvm::BasicBlock& block);
  /// Anything may have changed, as after a call into LLVM's own code.
  void changedAll();

  /// Null once the function has been deleted. The listing then stays as it is.
  llvm::Function* function() const { return function_; }
  /// After LLVM has moved the body to another function, or has deleted it.
  void follow(llvm::Function* function) { function_ = function; }

  /// Whether an edit is known that has not been flushed.
  bool hasNews() const { return !pending_.empty() || !erasedBlocks_.empty(); }
  /// Records what has changed, and says whether anything had.
  bool flush();
  const trace::Listing& shown() const { return shown_.listing; }

  void erased(const llvm::Value* value, trace::EntityId id) override;
  void replaced(llvm::Value& value) override;

private:
  /// What has happened in a block since the last flush.
  struct Edits {
    llvm::SmallVector<trace::EntityId, 2> erased;
    llvm::SmallVector<llvm::WeakVH, 2> touched;
    /// There may be more than those.
    bool isPartial = false;
  };

  void record(trace::Change change);
  Edits& schedule(const llvm::BasicBlock& block);
  void touch(const llvm::Instruction& instruction);
  trace::EntityId ensureListed(const llvm::BasicBlock& block);
  void removeMisplacedBlocks();
  void removeDepartedBlocks();
  bool updateInPlace(const llvm::BasicBlock& block, trace::EntityId id, const Edits& edits);
  bool reprint(const llvm::Instruction& instruction, trace::EntityId block);
  void updateLines(const llvm::BasicBlock& block, trace::EntityId id);
  void updateSuccessors(const llvm::BasicBlock& block, trace::EntityId id);
  void updateNesting();
  trace::Line print(const llvm::Instruction& instruction);

  llvm::Function* function_;
  trace::Recorder& recorder_;
  Entities& entities_;
  Speller& speller_;
  /// What the recorded changes have built so far.
  trace::State shown_;
  /// The block that shows each line.
  llvm::DenseMap<trace::EntityId, const llvm::BasicBlock*> homes_;

  std::deque<llvm::WeakVH> pending_;
  llvm::DenseSet<const llvm::Value*> stale_;
  llvm::DenseMap<const llvm::Value*, Edits> scheduled_;
  std::vector<trace::EntityId> erasedBlocks_;
  /// Erased blocks whose only predecessor took over their edges, which leaves the loops alone.
  std::size_t mergedBlocks_ = 0;
  bool checkOrder_ = false;
  bool edgesChanged_ = false;
  bool loopsMayDiffer_ = false;
};

} // namespace passlab
