#include "engine/passes/indvars/pass.h"

#include "engine/passes/context.h"
#include "engine/passes/indvars/indvars.h"

namespace passlab::indvars {
namespace {

void run(PassContext& context) {
  for (llvm::Function* function : context.functions) {
    std::optional<Names> names;
    if (context.report.wants(*function))
      names = context.report.namesOf(*function);
    context.report.add(*function, rewriteToCounters(*function, names ? &*names : nullptr,
                                                    context.tracer(*function)));
  }
}

} // namespace

const PassDescription pass{.name = "indvars",
                           .title = "Induction variables",
                           .question = "Can one counter drive the whole loop?",
                           .about =
#include "engine/passes/indvars/about.md.inc"
                               ,
                           .worksBestAfter = "local-refs",
                           .transforms = true,
                           .isLocal = true,
                           .run = run,
                           .mark = mark};

} // namespace passlab::indvars
