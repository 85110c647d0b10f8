#include "engine/execution/check.h"

#include "app/commands/commands.h"
#include "app/commands/loading.h"
#include "app/commands/option_words.h"
#include "app/commands/terminal.h"
#include "engine/execution/behaviour.h"
#include "engine/execution/sandbox.h"
#include "engine/program/program.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace passlab {
namespace {

using namespace execution;
using llvm::json::Array;
using llvm::json::Object;
using llvm::json::Value;

Value textOrNull(const std::string& text) {
  return text.empty() ? Value(nullptr) : Value(llvm::json::fixUTF8(text));
}

Object toJson(const Run& run) {
  static constexpr std::array endings{"exit",         "signal",       "time-limit",
                                      "memory-limit", "output-limit", "missing-symbol",
                                      "not-started"};
  const bool exited = run.ending == Ending::Exited;
  return Object{{"outcome", exited                            ? "exited"
                            : run.ending == Ending::TimeLimit ? "timeout"
                                                              : "crashed"},
                {"ending", endings[static_cast<std::size_t>(run.ending)]},
                {"exit_code", exited ? Value(run.code) : Value(nullptr)},
                {"message", llvm::json::fixUTF8(outcomeOf(run))},
                {"returned", textOrNull(run.returned)},
                {"output", llvm::json::fixUTF8(run.output)},
                {"error_output", llvm::json::fixUTF8(run.errors)},
                {"denied", Array(llvm::map_range(run.denials, llvm::json::fixUTF8))}};
}

Array toJson(const std::vector<Remark>& remarks) {
  return Array(llvm::map_range(remarks, [](const Remark& remark) -> Value {
    return Object{{"kind", remark.kind},
                  {"function", llvm::json::fixUTF8(remark.function)},
                  {"line", remark.line == 0 ? Value(nullptr) : Value(remark.line)},
                  {"message", llvm::json::fixUTF8(remark.message)}};
  }));
}

Object toJson(const Tally& tally) {
  return Object{{"checked", tally.checked}, {"violated", tally.violated}};
}

const char* nameOf(Verdict verdict) {
  static constexpr std::array names{"unobserved", "held", "violated", "excused"};
  return names[static_cast<std::size_t>(verdict)];
}

Object toJson(const ObservedAliases& aliases) {
  const auto pairs = [&](const std::vector<AddressPair>& list) {
    return Array(llvm::map_range(list, [&](const AddressPair& pair) -> Value {
      return Array{aliases.names[pair.first], aliases.names[pair.second]};
    }));
  };
  return Object{{"mode", wordFor(aliases.mode, aliasModeWords)},
                {"no_alias_pairs", aliases.apartCount},
                {"shared_pairs", aliases.sharedCount},
                {"cautious_pairs", aliases.cautiousCount},
                {"shared", pairs(aliases.shared)},
                {"cautious", pairs(aliases.cautious)}};
}

Object toJson(const ObservedFunction& function) {
  Object values;
  for (const ObservedRange& range : function.ranges)
    values[range.name] = Object{{"claimed", range.claimed},
                                {"least", textOrNull(range.least)},
                                {"greatest", textOrNull(range.greatest)},
                                {"undefined", textOrNull(range.undefined)},
                                {"verdict", nameOf(range.verdict)}};
  Array aliases;
  for (const ObservedAliases& own : function.aliases)
    aliases.push_back(toJson(own));
  return Object{{"calls", function.calls},
                {"runs_once", nameOf(function.runsOnce)},
                {"values", std::move(values)},
                {"alias", std::move(aliases)}};
}

Object toJson(const FunctionCounts& function) {
  Object blocks;
  Array edges;
  for (const BlockCount& block : function.blocks) {
    blocks[block.name] = block.count;
    for (const EdgeCount& edge : block.edges)
      edges.push_back(Object{{"edge", Array{block.name, edge.to}}, {"count", edge.count}});
  }
  return Object{{"blocks", std::move(blocks)}, {"edges", std::move(edges)}};
}

template <class PerFunction>
Object bySymbol(const std::vector<PerFunction>& functions) {
  Object all;
  for (const PerFunction& function : functions)
    all[llvm::json::fixUTF8(function.symbol)] = toJson(function);
  return all;
}

void printJson(const Findings& findings, const Invocation& invocation) {
  const Limits& limits = invocation.limits;
  Object document = toJson(findings.before);
  document["format"] = jsonFormat;
  document["call"] = llvm::json::fixUTF8(findings.call);
  document["after"] = toJson(findings.after);
  document["same_behaviour"] = findings.behaviour == Behaviour::Undecided
                                   ? Value(nullptr)
                                   : Value(findings.behaviour == Behaviour::Same);
  document["behaviour"] = llvm::json::fixUTF8(findings.comparison);
  document["claims"] = Object{{"ranges", toJson(findings.ranges)},
                              {"alias", toJson(findings.aliases)},
                              {"runs_once", toJson(findings.runsOnce)}};
  document["violations"] = toJson(findings.violations);
  document["undefined"] = toJson(findings.undefined);
  document["notes"] = Array(llvm::map_range(findings.notes, llvm::json::fixUTF8));
  document["failures"] = Array(llvm::map_range(findings.failures, llvm::json::fixUTF8));
  document["confined"] = !invocation.isUnconfined;
  document["limits"] = Object{{"seconds", limits.seconds},
                              {"memory_mb", limits.megabytes},
                              {"output_kb", limits.outputKilobytes}};
  document["counts"] = bySymbol(findings.counts);
  document["stages"] = Array(llvm::map_range(findings.stages, [](const Stage& stage) -> Value {
    return Object{{"passes_done", stage.passesDone}, {"functions", bySymbol(stage.functions)}};
  }));
  getJsonOutput() << Value(std::move(document)) << "\n";
}

void printStream(llvm::StringRef title, llvm::StringRef text) {
  constexpr std::size_t mostLines = 20;
  constexpr std::size_t mostColumns = 200;
  if (text.empty())
    return;
  text.consume_back("\n");
  printLine(title, ":");
  const auto lines = llvm::to_vector(llvm::split(text, '\n'));
  for (const llvm::StringRef line : llvm::ArrayRef(lines).take_front(mostLines))
    printLine("  | ", line.take_front(mostColumns), line.size() > mostColumns ? " …" : "");
  if (lines.size() > mostLines)
    printLine("  and ", lines.size() - mostLines, " more lines; --json has them all");
}

void printObserved(const ObservedFunction& function) {
  for (const ObservedRange& range : function.ranges)
    if (!range.least.empty() || !range.undefined.empty())
      printLine("    ", range.name, ": claimed ", range.claimed,
                range.least.empty() ? "" : ", seen " + range.least + ".." + range.greatest,
                range.undefined.empty() ? "" : ", undefined from " + range.undefined);
  for (const ObservedAliases& aliases : function.aliases) {
    for (const AddressPair& pair : aliases.shared)
      printLine("    ", aliases.names[pair.first], " and ", aliases.names[pair.second],
                " shared an allocation");
    for (const AddressPair& pair : aliases.cautious)
      printLine("    ", aliases.names[pair.first], " and ", aliases.names[pair.second],
                " may alias, but did not in this run");
  }
}

void printFunctions(const Findings& findings) {
  for (const FunctionCounts& counts : findings.counts) {
    if (counts.blocks.front().count == 0)
      continue;
    printLine("  function ", llvm::demangle(counts.symbol));
    for (const BlockCount& block : counts.blocks) {
      std::string edges;
      for (const EdgeCount& edge : block.edges)
        edges += llvm::formatv(", {0}× to {1}", edge.count, edge.to);
      printLine("    ", block.name, " ran ", block.count, "×", edges);
    }
    for (const Stage& stage : findings.stages)
      for (const ObservedFunction& function : stage.functions)
        if (function.symbol == counts.symbol)
          printObserved(function);
  }
}

void printText(const Findings& findings, bool isVerbose) {
  printLine(findings.call, " ", outcomeOf(findings.before), ".");
  printStream("Output", findings.before.output);
  printStream("Error output", findings.before.errors);
  printLine(findings.comparison);
  for (const auto& [title, tally] : {std::pair{"Ranges", findings.ranges},
                                     {"No alias", findings.aliases},
                                     {"Runs once", findings.runsOnce}})
    printLine(llvm::formatv("{0,-10} {1} checked, {2} violated", std::string(title) + ":",
                            tally.checked, tally.violated));
  for (const Remark& remark : findings.undefined)
    printLine(remark.kind == "poison" ? "Poison: " : "Undefined behaviour: ", remark.message, ".");
  for (const std::string& note : findings.notes)
    printLine(note);
  if (!findings.before.denials.empty())
    printLine(
        "--data FILE copies a file into the run's directory; --unconfined lifts the confinement.");
  for (const Remark& violation : findings.violations)
    if (violation.kind != "behaviour")
      printLine("Violated: ", violation.message, ".");
  if (isVerbose)
    printFunctions(findings);
}

Findings runCheck(const Input& compiled, const Plan& plan, const Invocation& invocation) {
  try {
    return check(compiled, plan, invocation);
  } catch (const ConfinementUnavailable& error) {
    throw InputError(error.diagnostics().front().message +
                     ", so it was not run; --unconfined runs it with all your rights");
  }
}

} // namespace

int check(const Arguments& arguments) {
  Invocation invocation = arguments.invocation;
  invocation.function = arguments.function;
  if (!arguments.inputFile.empty())
    invocation.input = readSourceFile(arguments.inputFile, Language::C).contents;
  const Input compiled = compileAloud(readInput(arguments));
  const Findings findings = runCheck(compiled, planOf(arguments, Program(compiled)), invocation);
  if (arguments.json)
    printJson(findings, invocation);
  else
    printText(findings, arguments.verbose);
  if (!findings.violations.empty())
    return 1;
  if (findings.before.ending == Ending::MissingSymbol)
    throw InputError(Diagnostic{.file = compiled.files.front().path,
                                .message = "the program " + findings.before.message});
  if (!findings.failures.empty())
    throw InputError(
        Diagnostic{.file = compiled.files.front().path,
                   .message = "the check is incomplete. " + llvm::join(findings.failures, " ")});
  return 0;
}

} // namespace passlab
