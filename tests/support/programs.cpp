#include "tests/support/programs.h"

#include "engine/trace/wording.h"

#include <llvm/IR/Verifier.h>
#include <llvm/Support/FormatVariadic.h>

void llvm::json::PrintTo(const Value& value, std::ostream* out) {
  *out << formatv("{0}", value).str();
}

namespace passlab::test {

Input fileInput(const std::string& path) {
  return compile({{readSourceFile(projectFile(path))}});
}

Input cInput(const std::string& text) {
  return compile({{{"test.c", Language::C, text}}});
}

Input irInput(const std::string& text) {
  return {{{"test.ll", Language::Ir, text}}};
}

std::string randomFlowGraph(std::mt19937& random, unsigned blocks) {
  const auto target = [&] { return "label %b" + std::to_string(1 + random() % (blocks - 1)); };
  std::string text = "define void @f(i1 %c, i32 %n) {\n";
  for (unsigned block = 0; block < blocks; ++block) {
    text += "b" + std::to_string(block) + ":\n  ";
    const unsigned shape = random() % 10;
    if (shape == 0 && block > 0) {
      text += "ret void";
    } else if (shape < 4) {
      text += "br " + target();
    } else {
      text += (shape < 9 ? "br i1 %c, " : "switch i32 %n, ") + target();
      text += (shape < 9 ? ", " : " [ i32 0, ") + target();
      text += shape < 9 ? "" : " i32 1, " + target() + " ]";
    }
    text += "\n";
  }
  return text + "}\n";
}

llvm::json::Value parseJson(const std::string& text) {
  llvm::Expected<llvm::json::Value> value = llvm::json::parse(text);
  if (!value)
    throw std::runtime_error(llvm::toString(value.takeError()) + " in " + text);
  return std::move(*value);
}

llvm::json::Value resultOf(const Input& input, const std::vector<std::string>& passes,
                           const std::string& function, const Options& options) {
  Program program(input);
  const Outcome outcome = runPasses(program, {passes, options, function, {}, ReportFormat::Json});
  return parseJson(outcome.reports.back().functions.at(0).result);
}

trace::Trace traceOf(const Input& input, const std::vector<std::string>& passes,
                     const std::string& function, const Options& options) {
  Program program(input);
  return runPasses(program, {passes, options, function, Recording{.audit = true}}).traces.at(0);
}

std::vector<std::string> sentences(const trace::Trace& trace, const std::string& kind) {
  std::vector<std::string> found;
  for (trace::StepIndex step = 0; step <= trace.lastStep(); ++step)
    if (kind.empty() || trace.kindOf(step).name == kind)
      found.push_back(toString(titleOf(trace, step) << ". " << reasonOf(trace, step),
                               trace.entities, trace::Notation::Llvm));
  return found;
}

std::string textOf(const llvm::Module& module) {
  std::string text;
  llvm::raw_string_ostream(text) << module;
  return text;
}

Finished runModule(const llvm::Module& module, const std::string& level) {
  std::string faults;
  llvm::raw_string_ostream out(faults);
  if (llvm::verifyModule(module, &out))
    throw std::runtime_error("the module does not verify: " + faults);
  const Scratch scratch;
  const Finished built = execute({llvmTool("clang++"), level, "-w", "-o", scratch.path("program"),
                                  scratch.write("program.ll", textOf(module))});
  if (built.status != 0)
    throw std::runtime_error("the module does not build: " + built.errors);
  return execute({scratch.path("program")});
}

} // namespace passlab::test
