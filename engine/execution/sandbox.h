// Runs a program in a child process, confined and under limits, and words how it ended.
//
// The child is a fork, so it has its own copy of the IR to instrument, at the same addresses.
#pragma once

#include "engine/execution/findings.h"
#include "engine/execution/invocation.h"
#include "engine/program/input.h"
#include "system/child.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace passlab::execution {

using os::Executable;

struct Conditions {
  Limits limits;
  std::uint32_t stackMegabytes = 8;
};

/// What all runs of one check have in common.
struct RunEnvironment {
  std::string input;
  std::vector<os::DataFile> dataFiles;
  bool isUnconfined = false;
};

/// The kernel cannot confine the program, which therefore has not run.
class ConfinementUnavailable : public InputError {
public:
  using InputError::InputError;
};

/// Reads the data files. Throws `InputError`.
RunEnvironment loadRunEnvironment(const Invocation& invocation);

/// `build` is called in the child, where it may throw. The caller must have no other thread.
/// Throws `ConfinementUnavailable`, or another `InputError` if the run's result was lost.
Run runInChild(const RunEnvironment& environment, const Conditions& conditions,
               llvm::function_ref<Executable()> build);

} // namespace passlab::execution
