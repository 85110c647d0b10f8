// Tells the monitor of every object that a program creates, uses and frees.
#pragma once

#include "engine/execution/jit.h"
#include "engine/execution/monitor.h"
#include "engine/program/allocators.h"

namespace llvm {
class TargetLibraryInfo;
} // namespace llvm

namespace passlab::execution {

/// For one function. Each builder stands before or after the instruction, as the name says.
class MemoryProbes {
public:
  MemoryProbes(Jit& jit, const llvm::TargetLibraryInfo& library, const FunctionClaims& claims,
               llvm::Value* frame);

  /// Returns the origin of the flaw in what a load reads, and otherwise null.
  llvm::Value* before(llvm::IRBuilderBase& builder, llvm::Instruction& instruction, Site site);
  /// `stored` is the origin of the flaw in what a store writes.
  void after(llvm::IRBuilderBase& builder, llvm::Instruction& instruction, llvm::Value* stored);
  /// Last of all, since it erases instructions: moves the stack objects into the monitor's care.
  void replaceStack(llvm::ArrayRef<llvm::Instruction*> instructions);

private:
  llvm::Value* lengthOf(llvm::IRBuilderBase& builder, llvm::Instruction& access) const;
  void beforeCall(llvm::IRBuilderBase& builder, llvm::CallBase& call, Site site);
  void padHeapRequest(llvm::IRBuilderBase& builder, llvm::CallBase& call, Allocator::Action role);
  void afterCall(llvm::IRBuilderBase& builder, llvm::CallBase& call);

  Jit& jit_;
  const llvm::TargetLibraryInfo& library_;
  llvm::Value* frame_;
  llvm::DenseMap<const llvm::Value*, std::uint32_t> places_;
  /// What `beforeCall` leaves for `afterCall`.
  struct PendingCall {
    Site site = 0;
    /// Of an allocation, as the program requested it.
    llvm::Value* requestedSize = nullptr;
    llvm::SmallVector<llvm::Value*, 2> guards;
  } pendingCall_;
};

/// Leaves a gap after each global variable, and starts the monitor with a list of them.
void beginMonitor(Jit& jit, llvm::Function& start, Faults& faults);

} // namespace passlab::execution
