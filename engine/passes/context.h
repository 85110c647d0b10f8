// What a pass is given to work with.
#pragma once

#include "engine/passes/options.h"
#include "engine/passes/report.h"
#include "engine/recording/tracer.h"

namespace passlab {

class PassContext {
public:
  llvm::Module& module;
  /// The definitions to work on, in the module's order. A transformation gets them all, an
  /// analysis only those that the user asked about.
  std::span<llvm::Function* const> functions;
  const Options& options;
  Report& report;
  const llvm::DenseMap<const llvm::Function*, Tracer>& tracers;

  /// It is off unless that function is being recorded.
  Tracer tracer(const llvm::Function& function) const { return tracers.lookup(&function); }

  /// The value that the user means by `%x` or `@x`, or null. Unnamed values have the numbers
  /// that the user sees: the listing's if there is one, and otherwise LLVM's at this moment.
  llvm::Value* findValue(llvm::Function& function, std::string_view spelling) const {
    const Tracer trace = tracer(function);
    if (trace && spelling.starts_with('%'))
      return trace.find(spelling);
    return report.namesOf(function).find(function, spelling);
  }
};

} // namespace passlab
