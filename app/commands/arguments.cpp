#include "app/commands/arguments.h"

#include "app/commands/link.h"
#include "app/commands/option_words.h"
#include "engine/passes/llvm_pipeline/pipeline_text.h"
#include "engine/pipeline/pass_table.h"
#include "system/terminal.h"

#include <CLI/CLI.hpp>

#include <filesystem>

namespace passlab {
namespace {

/// An option that takes one of a few words.
template <class Target, class Value>
void addChoice(CLI::App& command, const std::string& name, Target& target,
               const OptionWords<Value>& choices, const std::string& help) {
  command
      .add_option_function<std::string>(
          name, [&target, &choices](const std::string& word) { target = choices.at(word); }, help)
      ->check(CLI::IsMember(choices));
}

Assumption parseAssumption(const std::string& text) {
  if (const std::optional<Assumption> assumption = assumptionIn(text))
    return *assumption;
  throw CLI::ValidationError("--assume", "'" + text + "' is not of the form V=LO..HI");
}

void addProgramOptions(CLI::App& command, Arguments& into) {
  addChoice(command, "--language", into.language, languageWords,
            "The language, if the file's ending does not tell");
  command
      .add_option_function<std::vector<std::string>>(
          "--passes",
          [&into](const std::vector<std::string>& lists) {
            into.passes = llvm_pipeline::splitList(CLI::detail::join(lists));
            into.hasChosenPasses = true;
          },
          "Exactly these passes, in this order; llvm(PIPELINE) is any of LLVM's")
      ->allow_extra_args(false)
      ->type_name("LIST")
      ->default_str(CLI::detail::join(into.passes));
  command.add_option("--function", into.function, "A symbol or a demangled name")
      ->type_name("NAME");
  addChoice(command, "--alias-mode", into.options.aliasMode, aliasModeWords,
            "Chains of sets (the default), or the textbook's graph");
  addChoice(command, "--ssa", into.options.ssa, ssaWords,
            "Place phis only where needed (the default), or on every frontier");
  command
      .add_option_function<std::vector<std::string>>(
          "--assume",
          [&into](const std::vector<std::string>& texts) {
            std::ranges::transform(texts, std::back_inserter(into.options.assumptions),
                                   parseAssumption);
          },
          "Assume a range for a value; may be repeated")
      ->allow_extra_args(false)
      ->type_name("V=LO..HI");
  addChoice(command, "--notation", into.notation, notationWords,
            "LLVM IR (the default) or three-address code");
  command.add_flag("--details", into.details, "Show alignment, attributes and metadata");
  command.footer("Whatever follows -- goes to clang, such as -I, -D or -std=.");
}

/// `views` are those that the command has besides the passes' diagrams.
void addViewOptions(CLI::App& command, Arguments& into, std::vector<std::string> views = {"cfg"}) {
  for (const PassDescription* pass : passTable())
    if (pass->diagram)
      views.push_back(pass->diagram->name);
  command.add_option("--view", into.view, "The diagram")->check(CLI::IsMember(views));
  command.add_option("--pass", into.pass, "The pass to show")->type_name("NAME");
  command
      .add_option("--step", into.step, "A number within the pass, KIND:N, or last (the default)")
      ->type_name("STEP");
  addChoice(command, "--theme", into.theme, themeWords, "The colours");
}

void addExportOptions(CLI::App& command, Arguments& into) {
  ExportChoices& choices = into.exporting;
  command
      .add_option("-o,--output", into.output,
                  "A file, whose ending picks the format; - is standard output")
      ->required();
  addViewOptions(command, into, {"cfg", "step"});
  command.add_option("--format", choices.format, "svg, png, pdf, dot, tikz, beamer, html or json");
  command.add_option("--scale", choices.scale, "A PNG's pixels for each pixel of the window (2)")
      ->check(CLI::Range(0.1, 16.0));
  command.add_flag("--fold", into.fold, "Fold a large diagram, as the window does");
  command.add_option("--frame", choices.frame, "How much of a diagram a slide shows")
      ->check(CLI::IsMember({"auto", "whole", "near"}));

  CLI::Option* all = command.add_flag("--all-steps", choices.allSteps,
                                      "Each step of the --pass, or of all passes");
  CLI::Option* chapter =
      command
          .add_option("--chapter", choices.chapter, "Each step of a chapter, by number or title")
          ->needs("--pass");
  CLI::Option* from = command.add_option("--from", choices.from, "Each step from this one");
  CLI::Option* to = command.add_option("--to", choices.to, "Each step up to this one");
  CLI::Option* listed =
      command
          .add_option("--steps", choices.steps, "These steps: 0,dominators/4,7..9,loops/collapse:1")
          ->type_name("LIST")
          ->excludes(all, chapter, from, to);
  chapter->excludes(from, to);
  command.get_option("--step")->excludes(all, chapter, from, to, listed);
  command.add_flag("--all-functions", choices.allFunctions, "To a folder, or to one PDF")
      ->excludes("--function");
  command.add_flag("--before-after", choices.beforeAfter, "The code before and after each pass")
      ->excludes(all, chapter, from, to, listed)
      ->excludes("--step", "--view");
  command.add_flag("-q,--quiet", choices.quiet, "Print no progress");
  command.add_flag("--for-window", choices.forWindow)->group("");
}

void addCheckOptions(CLI::App& command, Arguments& into) {
  execution::Limits& limits = into.invocation.limits;
  command.add_flag("--json", into.json, "As JSON");
  command.add_flag("-v,--verbose", into.verbose, "Also counts, observed values and pointers");
  command.add_option("--args", into.invocation.arguments, "Integers for the --function to run")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("LIST");
  command.add_option("--stdin", into.inputFile, "The program's standard input; - is our own")
      ->type_name("FILE");
  command
      .add_option("--data", into.invocation.dataFiles,
                  "Copy a file into the run's directory; may be repeated")
      ->allow_extra_args(false)
      ->type_name("FILE");
  command.add_flag("--unconfined", into.invocation.isUnconfined, "Run with all the user's rights");
  command.add_option("--time-limit", limits.seconds, "Seconds of processor time for each run")
      ->check(CLI::Range(0.01, 3600.0))
      ->capture_default_str();
  command.add_option("--memory-limit", limits.megabytes, "Megabytes for each run")
      ->check(CLI::Range(1, 1 << 20))
      ->capture_default_str();
  command.add_option("--output-limit", limits.outputKilobytes, "Kilobytes for each stream or file")
      ->check(CLI::Range(1, 1 << 20))
      ->capture_default_str();
  command.add_flag("--both-alias-modes", into.invocation.bothAliasModes,
                   "Hold the sets of both modes against the run");
}

void addWorksheetOptions(CLI::App& command, Arguments& into) {
  command.get_option("--passes")->default_str("");
  command.add_option("--pass", into.pass, "The pass to ask about")->type_name("NAME")->required();
  command.add_option("-o,--output", into.output, "The sheet, a .pdf file")->required();
  command.add_option("--key", into.key, "The answers, a .pdf file");
  command.add_option("--seed", into.seed, "Picks the questions")->capture_default_str();
  command.add_option("--questions", into.questions, "At most so many")
      ->check(CLI::Range(1, 100))
      ->capture_default_str();
}

void addMarkOptions(CLI::App& command, Arguments& into) {
  command.get_option("--passes")->default_str("");
  command.add_flag("--json", into.json, "As JSON");
  command.add_option("--require", into.required, "Keys whose results must not be left out")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("KEYS");
  command.callback([&into] {
    if (into.files.size() < 2)
      throw CLI::ValidationError("mark needs a program and then a file of answers");
    if (std::ranges::count(into.files, "-") > 1)
      throw CLI::ValidationError("only one file can be standard input");
    into.answers = into.files.back();
    into.files.pop_back();
  });
}

CLI::App& addCommand(CLI::App& app, Arguments& into, Command which, const std::string& name,
                     const std::string& help) {
  CLI::App& command = *app.add_subcommand(name, help);
  command.preparse_callback([&into, which](std::size_t) { into.command = which; });
  command.set_version_flag("--version", std::string("PassLab ") + version());
  command.add_option("FILE", into.files, "C, C++, .ll, .bc, .dot or a link; - is standard input")
      ->required();
  addProgramOptions(command, into);
  return command;
}

void addCommands(CLI::App& app, Arguments& into) {
  addCommand(app, into, Command::Analyze, "analyze", "Print each pass's results")
      .add_flag("--json", into.json, "As JSON");
  CLI::App& steps =
      addCommand(app, into, Command::Steps, "steps", "Print each step, with its reason");
  steps.add_flag("--json", into.json, "As JSON");
  steps.add_option("--pass", into.onlyPass, "Only this pass's steps")->type_name("NAME");
  addCommand(app, into, Command::Compare, "compare", "Print our results beside LLVM's")
      .add_flag("--json", into.json, "As JSON");
  addCommand(app, into, Command::Transform, "transform", "Write the program after the passes")
      .add_option("-o,--output", into.output, "A .ll or .bc file; - is standard output")
      ->required();

  CLI::App& alias = addCommand(app, into, Command::Alias, "alias",
                               "Say whether two pointers may alias, and why: alias FILE A B");
  alias.add_flag("--json", into.json, "As JSON");
  const CLI::Option* all =
      alias.add_flag("--all")->description("Every pair of load and store addresses");
  alias.callback([&into, all] {
    if (*all)
      return;
    if (into.files.size() < 3)
      throw CLI::ValidationError("alias needs a file and two pointers, or --all");
    into.pointers.assign(into.files.end() - 2, into.files.end());
    into.files.resize(into.files.size() - 2);
  });

  addCheckOptions(addCommand(app, into, Command::Check, "check",
                             "Run the program and hold every claim against the run"),
                  into);

  addWorksheetOptions(
      addCommand(app, into, Command::Worksheet, "worksheet", "Write questions to print, and a key"),
      into);
  addMarkOptions(addCommand(app, into, Command::Mark, "mark",
                            "Hold a student's results against ours: mark FILE ANSWERS.json"),
                 into);

  addExportOptions(
      addCommand(app, into, Command::Export, "export", "Write diagrams, slides or a web page"),
      into);
}

} // namespace

Parsed parseArguments(std::vector<std::string> words) {
  Arguments arguments{.passes = defaultPasses()};
  if (const auto dashes = std::ranges::find(words, "--"); dashes != words.end()) {
    arguments.compilerFlags.assign(dashes + 1, words.end());
    words.erase(dashes, words.end());
  }
  // The usual way to name a file that looks like an option, after `--`, is taken.
  for (std::string& word : words)
    if (std::error_code ignored; word.starts_with('-') && languageOf(word) &&
                                 std::filesystem::is_regular_file(word, ignored))
      word.insert(0, "./");

  CLI::App app(
      "Step through each decision of a compiler pass. Without a command, opens the window.",
      "passlab");
  app.set_version_flag("--version", std::string("PassLab ") + version());
  app.failure_message([](const CLI::App*, const CLI::Error& error) {
    return Diagnostic{.message = os::escapeControlCharacters(error.what())}.toString() +
           "\nSee passlab --help.\n";
  });
  app.require_subcommand(0, 1);
  app.add_option("FILE", arguments.files, "A program, a lesson or a link to open");
  addProgramOptions(app, arguments);
  addViewOptions(app, arguments);
  addCommands(app, arguments);
  try {
    std::ranges::reverse(words); // CLI11 takes them from the back.
    app.parse(words);
  } catch (const CLI::ParseError& error) {
    return {.status = app.exit(error) == 0 ? 0 : 2};
  }
  return {std::move(arguments)};
}

std::string passOnView(const Arguments& arguments) {
  if (!arguments.pass.empty()) {
    const auto pipeline = llvm_pipeline::pipelineOf(arguments.pass);
    return pipeline ? llvm_pipeline::passFor(*pipeline)
                    : std::string(findPass(arguments.pass).name);
  }
  for (const PassDescription* pass : passTable())
    if (pass->diagram && pass->diagram->name == arguments.view)
      return std::string(pass->name);
  if (!arguments.step.empty() && arguments.step != "last")
    throw InputError("--step counts within a pass, so it needs --pass");
  return {};
}

const char* version() {
  return PASSLAB_VERSION;
}

} // namespace passlab
