#include "app/worker/comparison_service.h"

#include "app/commands/graph_input.h"
#include "engine/comparison/compare.h"

namespace passlab {

ComparisonReply ComparisonService::answer(const ComparisonRequest& request) {
  try {
    if (auto source = std::pair(request.input, request.reading); source_ != source) {
      compiled_ = compile(translateGraphs(request.input));
      source_ = std::move(source);
    }
    Program program(compiled_);
    return {.comparison = comparison::compareWithLlvm(program, request.plan).at(0)};
  } catch (const InputError& error) {
    return {.error = error.diagnostics().front().message};
  }
}

} // namespace passlab
