#include "engine/passes/report.h"

namespace passlab {

Report::Report(const llvm::Module& module, ReportFormat format, const llvm::Function* only)
    : format_(format), only_(only) {
  globals_.rememberGlobals(module);
  started_ = Clock::now();
}

Names Report::namesOf(const llvm::Function& function) const {
  Names names = globals_;
  names.remember(function);
  return names;
}

PassReport Report::finish(std::string_view pass) && {
  collected_.pass = pass;
  collected_.milliseconds =
      std::chrono::duration<double, std::milli>(Clock::now() - started_).count();
  return std::move(collected_);
}

} // namespace passlab
