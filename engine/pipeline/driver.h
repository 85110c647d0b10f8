// Runs passes over a program.
#pragma once

#include "engine/passes/description.h"
#include "engine/pipeline/plan.h"
#include "engine/program/program.h"
#include "engine/recording/tracer.h"

namespace passlab {

class PassContext;

/// Sees the program just before and just after each pass, and must not change it.
class PassObserver {
public:
  virtual ~PassObserver() = default;
  /// `wanted` are the definitions that the user asked about, as far as they still exist.
  virtual void before(std::string_view pass, const PassContext& context,
                      std::span<llvm::Function* const> wanted) = 0;
  virtual void after(const PassReport& report) = 0;
};

/// The moment between two passes, before the first or after the last. No pass is open in the
/// traces.
struct Pause {
  std::span<const PassDescription* const> passes;
  std::uint32_t done = 0;
  const llvm::DenseMap<const llvm::Function*, Tracer>& tracers;
};

/// Leaves the program transformed. Throws `InputError`.
Outcome runPasses(Program& program, const Plan& plan, PassObserver* observer = nullptr,
                  llvm::function_ref<void(const Pause&)> atPause = {});

} // namespace passlab
