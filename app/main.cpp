#include "app/commands/commands.h"
#include "app/commands/terminal.h"
#include "app/window/run_window.h"
#include "app/worker/messages.h"
#include "app/worker/serve.h"
#include "system/last_words.h"
#include "system/output_batch.h"

#include <llvm/Support/ErrorHandling.h>

namespace {

using namespace passlab;

constexpr int badInput = 2;

/// LLVM gives up on some files by aborting.
void reportFatalError(void* /*context*/, const char* reason, bool /*isCrash*/) {
  os::LastWords::giveUp(reason);
}

int run(const Arguments& arguments, char* programName) {
  switch (arguments.command) {
  case Command::Window:
    return runWindow(arguments, programName);
  case Command::Analyze:
    analyze(arguments);
    break;
  case Command::Steps:
    steps(arguments);
    break;
  case Command::Compare:
    compare(arguments);
    break;
  case Command::Transform:
    transform(arguments);
    break;
  case Command::Alias:
    alias(arguments);
    break;
  case Command::Check:
    return check(arguments);
  case Command::Worksheet:
    worksheet(arguments);
    break;
  case Command::Mark:
    return mark(arguments);
  case Command::Export:
    exportView(arguments);
    break;
  }
  return 0;
}

} // namespace

int main(int count, char** words) {
  llvm::install_fatal_error_handler(reportFatalError);
  if (count == 2 && words[1] == std::string_view(workerFlag))
    serve();
  const Parsed parsed = parseArguments({words + 1, words + count});
  if (!parsed.arguments)
    return parsed.status;
  try {
    return run(followLink(*parsed.arguments), words[0]);
  } catch (const InputError& error) {
    for (const Diagnostic& diagnostic : error.diagnostics())
      printError(diagnostic.toString());
    return badInput;
  } catch (const os::OutputError& error) {
    printError(
        Diagnostic{.file = error.path(), .message = std::string("cannot write it: ") + error.what()}
            .toString());
    return badInput;
  }
}
