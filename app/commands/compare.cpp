#include "engine/comparison/compare.h"

#include "app/commands/commands.h"
#include "app/commands/loading.h"
#include "app/commands/terminal.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/JSON.h>

namespace passlab {
namespace {

using comparison::Comparison;
using comparison::Row;
using comparison::Section;
using comparison::Verdict;

void printJson(const Section& section, llvm::json::OStream& json) {
  json.attribute("peer", section.peer);
  if (!section.skipped.empty())
    json.attribute("skipped", section.skipped);
  json.attributeObject("found", [&] {
    json.attribute("ours", section.tally.foundByUs);
    json.attribute("llvm", section.tally.foundByLlvm);
  });
  json.attributeObject("verdicts", [&] {
    for (const Verdict verdict : {Verdict::Different, Verdict::Ours, Verdict::Llvm, Verdict::Same})
      json.attribute(nameOf(verdict), section.tally[verdict]);
  });
  json.attributeArray("rows", [&] {
    for (const Row& row : section.rows)
      json.object([&] {
        json.attribute("subject", row.subject.words);
        json.attribute("ours", row.ours.words);
        json.attribute("llvm", row.llvm.words);
        json.attribute("verdict", llvm::StringRef(nameOf(row.verdict)));
        if (!row.note.empty())
          json.attribute("note", row.note.words);
      });
  });
}

void printJson(std::span<const Comparison> comparisons) {
  llvm::json::OStream json(getJsonOutput());
  json.object([&] {
    json.attribute("format", jsonFormat);
    json.attributeObject("functions", [&] {
      for (const Comparison& comparison : comparisons)
        json.attributeObject(llvm::json::fixUTF8(comparison.function), [&] {
          for (const Section& section : comparison.sections)
            json.attributeObject(section.name, [&] { printJson(section, json); });
        });
    });
  });
  printLine();
}

void printRow(const Row& row, const Section& section) {
  static constexpr std::array marks{"≠", "+", "-", "="};
  printLine("    ", marks[static_cast<std::size_t>(row.verdict)], " ", row.subject.words, ": ",
            row.ours.words, row.ours != row.llvm ? "; " + section.peer + ": " + row.llvm.words : "",
            row.verdict != Verdict::Same && !row.note.empty() ? ". " + row.note.words : "");
}

void printRows(const Comparison& comparison, bool same) {
  for (const Section& section : comparison.sections) {
    if ((same ? section.tally[Verdict::Same] : section.tally.differences()) == 0)
      continue;
    printLine("  ", section.title, same ? " that agree with " : " that differ from ", section.peer);
    for (const Row& row : section.rows)
      if ((row.verdict == Verdict::Same) == same)
        printRow(row, section);
    if (section.unlisted(same) > 0)
      printLine("    and ", section.unlisted(same), " more");
  }
}

void printText(std::span<const Comparison> comparisons) {
  if (comparisons.empty()) {
    printLine("nothing to compare: no pass that has a peer in LLVM saw a function");
    return;
  }
  printLine("+ ours knows or does more, - LLVM does, ≠ they differ otherwise, = they agree");
  for (const Comparison& comparison : comparisons) {
    printLine();
    printLine("function ", llvm::demangle(comparison.function));
    printRows(comparison, false);
    printRows(comparison, true);
    printLine("  Totals");
    for (const Section& section : comparison.sections)
      printLine("    ", section.title, ": ", section.summary());
  }
}

} // namespace

void compare(const Arguments& arguments) {
  Program program(compileAloud(readInput(arguments)));
  const std::vector<Comparison> comparisons =
      comparison::compareWithLlvm(program, planOf(arguments, program));
  if (arguments.json)
    printJson(comparisons);
  else
    printText(comparisons);
}

} // namespace passlab
