#include "app/worker/check_service.h"

#include "app/commands/graph_input.h"
#include "engine/execution/check.h"
#include "engine/execution/sandbox.h"
#include "engine/program/program.h"

namespace passlab {

CheckReply answer(CheckRequest request) {
  try {
    if (!request.inputFile.empty())
      request.invocation.input = readSourceFile(request.inputFile, Language::C).contents;
    return {execution::check(compile(translateGraphs(request.input)), request.plan,
                             request.invocation)};
  } catch (const execution::ConfinementUnavailable& error) {
    return {.errors = error.diagnostics(), .isConfinementUnavailable = true};
  } catch (const InputError& error) {
    return {.errors = error.diagnostics()};
  }
}

} // namespace passlab
