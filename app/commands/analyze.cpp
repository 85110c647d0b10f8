#include "app/commands/commands.h"
#include "app/commands/loading.h"
#include "app/commands/terminal.h"
#include "engine/pipeline/driver.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace passlab {
namespace {

void printJson(const PassReport& report, llvm::json::OStream& json) {
  const auto raw = [&](llvm::StringRef key, llvm::StringRef value) {
    json.attributeBegin(llvm::json::fixUTF8(key));
    json.rawValue(value);
    json.attributeEnd();
  };
  json.object([&] {
    json.attribute("pass", report.pass);
    raw("ms", llvm::formatv("{0:F3}", report.milliseconds).str());
    if (!report.module.empty())
      raw("module", report.module);
    json.attributeObject("functions", [&] {
      for (const FunctionReport& function : report.functions)
        raw(function.symbol, function.result);
    });
  });
}

void printSection(llvm::StringRef heading, llvm::StringRef lines) {
  printLine("  ", heading);
  for (const llvm::StringRef line : llvm::split(lines.rtrim('\n'), '\n'))
    printLine("    ", line);
}

void printText(const PassReport& report) {
  printLine(report.pass);
  if (!report.module.empty())
    printSection("the whole program", report.module);
  for (const FunctionReport& function : report.functions)
    printSection("function " + llvm::demangle(function.symbol), function.result);
}

} // namespace

void analyze(const Arguments& arguments) {
  Program program(compileAloud(readInput(arguments)));
  Plan plan = planOf(arguments, program);
  plan.report = arguments.json ? ReportFormat::Json : ReportFormat::Text;
  const std::vector<PassReport> reports = runPasses(program, plan).reports;
  if (!arguments.json) {
    llvm::interleave(reports, printText, [] { printLine(); });
    return;
  }
  llvm::json::OStream json(getJsonOutput());
  json.object([&] {
    json.attribute("format", jsonFormat);
    json.attributeArray("passes", [&] {
      for (const PassReport& report : reports)
        printJson(report, json);
    });
  });
  printLine();
}

} // namespace passlab
