#include "app/commands/commands.h"
#include "app/commands/loading.h"
#include "app/commands/terminal.h"
#include "engine/passes/alias_sets/analysis.h"
#include "engine/passes/alias_sets/named_pointer.h"
#include "engine/passes/alias_sets/pass.h"
#include "engine/pipeline/driver.h"
#include "engine/pipeline/pass_table.h"
#include "engine/program/names.h"
#include "engine/trace/wording.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace passlab {
namespace {

using alias_sets::Analysis;
using alias_sets::Answer;
using alias_sets::BadName;
using alias_sets::NamedPointer;

/// Leaves the program as the alias pass would receive it.
void runEarlierPasses(const Arguments& arguments, Program& program) {
  Plan plan = planOf(arguments, program);
  for (const std::string& name : plan.passes)
    findPass(name);
  plan.passes.erase(std::ranges::find(plan.passes, alias_sets::pass.name), plan.passes.end());
  runPasses(program, plan);
}

/// The one that the arguments name, or else all, the user's own first.
std::vector<llvm::Function*> functionsToAsk(const Arguments& arguments, const Program& program) {
  if (!arguments.function.empty())
    return {&program.function(arguments.function)};
  std::vector<llvm::Function*> functions;
  for (const FunctionInfo& info : program.functions())
    functions.push_back(functionWithSymbol(program.module(), info.symbol));
  return functions;
}

Names globalNamesOf(const Program& program) {
  Names names;
  names.rememberGlobals(program.module());
  return names;
}

Names namesOf(const llvm::Function& function, Names globals) {
  globals.remember(function);
  return globals;
}

/// Pairs are many more than addresses, so each is visited and none is kept.
template <class Spell, class Visit>
void forEachPair(const llvm::Function& function, Analysis& analysis, const Spell& spell,
                 Visit visit) {
  const alias_sets::Sets& sets = analysis.setsOf(function);
  std::vector<std::pair<std::string, alias_sets::SetId>> addresses;
  for (const alias_sets::Pointer address : alias_sets::accessedAddresses(function))
    addresses.emplace_back(spell(address), sets.find(address));
  for (auto a = addresses.begin(); a != addresses.end(); ++a)
    for (auto b = a + 1; b != addresses.end(); ++b)
      visit(a->first, b->first, answerOf(compare(sets, a->second, b->second)));
}

void printAllPairsAsJson(std::span<llvm::Function* const> functions, Analysis& analysis,
                         const Names& globals) {
  llvm::json::OStream json(getJsonOutput());
  const auto printPairs = [&](const llvm::Function& function) {
    const Names names = namesOf(function, globals);
    const auto quoted = [&](alias_sets::Pointer address) {
      return llvm::formatv("{0}", llvm::json::Value(names(address))).str();
    };
    forEachPair(function, analysis, quoted,
                [&](llvm::StringRef a, llvm::StringRef b, Answer answer) {
                  json.rawValue([&](llvm::raw_ostream& out) {
                    out << R"({"a":)" << a << R"(,"b":)" << b << R"(,"answer":")" << nameOf(answer)
                        << "\"}";
                  });
                });
  };
  json.object([&] {
    json.attribute("format", jsonFormat);
    json.attributeObject("functions", [&] {
      for (const llvm::Function* function : functions)
        json.attributeArray(llvm::json::fixUTF8(symbolOf(*function)),
                            [&] { printPairs(*function); });
    });
  });
  printLine();
}

void printAllPairs(std::span<llvm::Function* const> functions, Analysis& analysis,
                   const Names& globals) {
  for (const llvm::Function* function : functions) {
    printLine("function ", llvm::demangle(symbolOf(*function)));
    std::size_t pairs = 0;
    std::size_t apart = 0;
    forEachPair(*function, analysis, namesOf(*function, globals),
                [&](llvm::StringRef a, llvm::StringRef b, Answer answer) {
                  printLine("  ", nameOf(answer), " alias: ", a, ", ", b);
                  ++pairs;
                  apart += answer == Answer::No;
                });
    printLine("  pairs that do not alias: ", apart, " of ", pairs);
  }
}

struct Answered {
  const llvm::Function* function;
  Answer answer;
  /// The answer is "may" only because a pass has removed what a variable held.
  bool lacksValue = false;
};

/// Asks the first function that has both names. A global can be named in any function, so one in
/// which both pointers have a set is preferred.
std::variant<Answered, BadName> askFirstWithBoth(const Arguments& arguments,
                                                 const Program& program) {
  const std::vector<llvm::Function*> functions = functionsToAsk(arguments, program);
  const Names globals = globalNamesOf(program);
  const std::string& a = arguments.pointers[0];
  const std::string& b = arguments.pointers[1];
  Analysis analysis(arguments.options.aliasMode);
  std::optional<Answered> withoutSet;
  std::string complaint;
  for (llvm::Function* function : functions) {
    const Names names = namesOf(*function, globals);
    const auto findValue = [&](std::string_view label) { return names.find(*function, label); };
    const auto first = alias_sets::findPointer(*function, a, findValue);
    const auto second = alias_sets::findPointer(*function, b, findValue);
    const std::array faults{std::get_if<BadName>(&first), std::get_if<BadName>(&second)};
    if (faults[0] || faults[1]) {
      const bool hasBoth =
          llvm::all_of(faults, [](const BadName* fault) { return !fault || fault->exists; });
      if (complaint.empty() && (hasBoth || functions.size() == 1))
        complaint = (faults[0] ? faults[0] : faults[1])->message;
      continue;
    }
    const alias_sets::Finding finding = compare(
        analysis.setsOf(*function), std::get<NamedPointer>(first), std::get<NamedPointer>(second));
    const Answered answered{function, answerOf(finding.ground),
                            finding.ground == alias_sets::Ground::NoSet &&
                                !(finding.first.value && finding.second.value)};
    const auto isGlobal = [](alias_sets::Pointer pointer) {
      return llvm::isa_and_present<llvm::GlobalValue>(pointer);
    };
    if (finding.ground != alias_sets::Ground::NoSet ||
        !(isGlobal(finding.first.value) || isGlobal(finding.second.value)))
      return answered;
    withoutSet = withoutSet.value_or(answered);
  }
  if (withoutSet)
    return *withoutSet;
  if (complaint.empty())
    complaint = "no function has both " + a + " and " + b +
                " when the alias pass runs; write %p or @p for an IR value, and p for a source "
                "variable";
  return BadName{complaint};
}

struct Sentence {
  std::string title;
  std::string reason;
};

/// The steps of the question's chapter. The last is the answer.
std::vector<Sentence> explanationOf(const Arguments& arguments, Program& program,
                                    const std::string& symbol) {
  Plan plan{{std::string(alias_sets::pass.name)}, arguments.options, symbol, Recording{}};
  plan.options.aliasQuestions = {{symbol, arguments.pointers[0], arguments.pointers[1]}};
  const trace::Trace trace = std::move(runPasses(program, plan).traces.front());
  const trace::Notation notation = arguments.notation.value_or(trace::Notation::Llvm);
  std::vector<Sentence> sentences;
  for (trace::StepIndex step = trace.chapters.back().steps.first; step <= trace.lastStep(); ++step)
    sentences.push_back(
        {llvm::json::fixUTF8(toString(titleOf(trace, step), trace.entities, notation)),
         llvm::json::fixUTF8(toString(reasonOf(trace, step), trace.entities, notation))});
  return sentences;
}

void printAnswer(const Arguments& arguments, Program& program, const Answered& answered,
                 bool isAsLoaded) {
  const std::string symbol = symbolOf(*answered.function);
  const std::vector<Sentence> explanation = explanationOf(arguments, program, symbol);
  const llvm::ArrayRef sentences(explanation);
  if (!arguments.json) {
    printLine("In ", llvm::demangle(symbol), ", ", sentences.back().title, ". ",
              sentences.back().reason);
    for (const Sentence& sentence : sentences.drop_back())
      printLine("  ", sentence.reason);
    if (isAsLoaded)
      printLine("An earlier pass removes one of the two, so this describes the program as loaded.");
    return;
  }
  llvm::json::OStream json(getJsonOutput());
  json.object([&] {
    json.attribute("format", jsonFormat);
    json.attribute("function", llvm::json::fixUTF8(symbol));
    json.attribute("a", llvm::json::fixUTF8(arguments.pointers[0]));
    json.attribute("b", llvm::json::fixUTF8(arguments.pointers[1]));
    json.attribute("answer", llvm::StringRef(nameOf(answered.answer)));
    json.attribute("as_loaded", isAsLoaded);
    json.attribute("reason", sentences.back().reason);
    json.attributeArray("evidence", [&] {
      for (const Sentence& sentence : sentences.drop_back())
        json.value(sentence.reason);
    });
  });
  printLine();
}

/// Promotion can remove the very pointer that a variable held, and a whole global. Such names mean
/// the same in the program as loaded, so they are asked there instead. `%7` would not.
void answerQuestion(const Arguments& arguments, const Input& input, Program& program) {
  const auto after = askFirstWithBoth(arguments, program);
  const auto* answered = std::get_if<Answered>(&after);
  const bool namesALocal =
      llvm::any_of(arguments.pointers, [](llvm::StringRef name) { return name.starts_with('%'); });
  if ((!answered || answered->lacksValue) && !namesALocal) {
    Program loaded(input);
    const auto before = askFirstWithBoth(arguments, loaded);
    if (const auto* better = std::get_if<Answered>(&before); better && !better->lacksValue)
      return printAnswer(arguments, loaded, *better, true);
  }
  if (!answered)
    throw InputError(std::get<BadName>(after).message);
  printAnswer(arguments, program, *answered, false);
}

} // namespace

void alias(const Arguments& arguments) {
  const Input input = compileAloud(readInput(arguments));
  Program program(input);
  runEarlierPasses(arguments, program);
  if (!arguments.pointers.empty())
    return answerQuestion(arguments, input, program);
  Analysis analysis(arguments.options.aliasMode);
  const auto print = arguments.json ? printAllPairsAsJson : printAllPairs;
  print(functionsToAsk(arguments, program), analysis, globalNamesOf(program));
}

} // namespace passlab
