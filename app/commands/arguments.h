// What the command line says, once parsed.
#pragma once

#include "app/commands/export_choices.h"
#include "engine/execution/invocation.h"
#include "engine/passes/options.h"
#include "engine/program/input.h"
#include "engine/trace/text.h"

namespace passlab {

enum class Command : std::uint8_t {
  Window,
  Analyze,
  Steps,
  Compare,
  Transform,
  Alias,
  Export,
  Check,
  Worksheet,
  Mark
};

struct Arguments {
  Command command = Command::Window;
  std::vector<std::string> files;
  std::optional<Language> language;
  std::vector<std::string> compilerFlags;

  std::vector<std::string> passes;
  /// They are not just the default ones.
  bool hasChosenPasses = false;
  Options options;
  std::string function;
  std::optional<trace::Notation> notation;
  bool details = false;
  bool json = false;
  std::string output;

  /// For `steps`. Unlike `pass`, a link does not set it.
  std::string onlyPass;

  /// For `alias`: two pointers, or none with `--all`.
  std::vector<std::string> pointers;

  // For `check`.
  execution::Invocation invocation;
  std::string inputFile;
  bool verbose = false;

  // For `worksheet`.
  std::string key;
  std::uint32_t seed = 1;
  std::uint32_t questions = 10;

  // For `mark`.
  std::string answers;
  std::vector<std::string> required;

  // For `export`.
  std::string view = "cfg";
  std::string pass;
  std::string step;
  std::string theme;
  bool fold = false;
  ExportChoices exporting;
};

/// Either the arguments, or an exit status because help or a usage error has been printed.
struct Parsed {
  std::optional<Arguments> arguments;
  int status = 0;
};

Parsed parseArguments(std::vector<std::string> words);

/// The pass that `--pass` names, or else the one that builds the `--view`; empty for the program
/// as loaded. Throws `InputError`.
std::string passOnView(const Arguments& arguments);

const char* version();

} // namespace passlab
