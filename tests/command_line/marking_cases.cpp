#include "tests/command_line/marking_cases.h"

namespace passlab::test {
namespace {

void renameValues(llvm::Module& module, Naming naming) {
  if (naming == Naming::Original)
    return;
  unsigned number = 0;
  const auto rename = [&](llvm::Value& value, const char* prefix) {
    if (!value.getType()->isVoidTy())
      value.setName(naming == Naming::Quoted ? prefix + std::to_string(++number) : "");
  };
  for (llvm::GlobalVariable& global : module.globals())
    if (global.hasLocalLinkage())
      rename(global, "g ");
  for (llvm::Function& function : module.getFunctionDefs()) {
    if (function.hasLocalLinkage())
      rename(function, "f ");
    for (llvm::Argument& argument : function.args())
      rename(argument, "n-");
    for (llvm::BasicBlock& block : function) {
      rename(block, "");
      for (llvm::Instruction& instruction : block)
        rename(instruction, "é * \"+");
    }
  }
}

/// The IR after `passes`. Debug information is stripped, since every marking parses the IR again.
Input prepareInput(const Input& sample, const std::vector<std::string>& passes, Naming naming) {
  Program program(sample);
  runPasses(program, {passes});
  llvm::StripDebugInfo(program.module());
  renameValues(program.module(), naming);
  return irInput(textOf(program.module()));
}

const std::map<std::string, Input>& loadSamples() {
  static const std::map<std::string, Input> samples = [] {
    std::map<std::string, Input> loaded;
    for (const std::string& path : programsIn("samples"))
      loaded[path] = fileInput(path);
    for (const std::filesystem::path& path :
         std::filesystem::recursive_directory_iterator(projectFile("samples")))
      if (path.extension() == ".dot")
        loaded[path.filename()] =
            irInput(passlab({"transform", path, "--passes", "dominators", "-o", "-"}).output);
    return loaded;
  }();
  return samples;
}

llvm::json::Value analyzeAsJson(const MarkingRequest& request, const std::string& pass) {
  Program program(request.input);
  const PassReport report =
      runPasses(program, {{pass}, request.options, "", {}, ReportFormat::Json}).reports.back();
  llvm::json::Object functions;
  for (const FunctionReport& function : report.functions)
    functions[function.symbol] = parseJson(function.result);
  llvm::json::Object entry{{"pass", pass}, {"functions", std::move(functions)}};
  if (!report.module.empty())
    entry["module"] = parseJson(report.module);
  return entry;
}

} // namespace

std::vector<MarkingCase> makeMarkingCases(const std::string& pass, Naming naming) {
  std::vector<Options> variants(1);
  if (pass == "alias-sets" || pass == "local-refs")
    variants.push_back({AliasMode::Steensgaard, SsaForm::Minimal});
  std::vector<MarkingCase> cases;
  for (const auto& [path, sample] : loadSamples())
    for (const std::vector<std::string>& earlier : {std::vector<std::string>(), {"local-refs"}})
      for (const auto& [index, options] : llvm::enumerate(variants)) {
        const MarkingRequest request{.input = prepareInput(sample, earlier, naming),
                                     .options = options};
        cases.push_back({std::format("{} after {} passes, options {}", path, earlier.size(), index),
                         request, analyzeAsJson(request, pass)});
      }
  return cases;
}

std::set<std::string> readMarkedKeys(const std::string& pass) {
  const std::string manual = contentsOf(projectFile("docs/exercises.md"));
  const llvm::StringRef cell =
      llvm::StringRef(manual).split("\n| `" + pass + "` |").second.split('|').first;
  std::set<std::string> keys;
  llvm::SmallVector<llvm::StringRef> parts;
  cell.split(parts, '`');
  for (const auto& [index, part] : llvm::enumerate(parts))
    if (index % 2 == 1 && part != "module")
      keys.insert(part.str());
  return keys;
}

std::vector<std::string> listDifferences(const MarkingRequest& request,
                                         const std::string& answers) {
  const std::string file = "answers.json";
  std::vector<std::string> lines;
  try {
    const llvm::json::Value document = parseAnswers(file, answers);
    for (const MarkedPass& pass : markAnswers(request, JsonPart(file, document)))
      for (const Difference& difference : pass.score.differences)
        lines.push_back(std::string(nameOf(difference.verdict)) + ": " + difference.claim.subject);
  } catch (const InputError& error) {
    return {error.diagnostics().front().toString()};
  }
  return lines;
}

std::string formatJson(const llvm::json::Value& value) {
  return llvm::formatv("{0}", value);
}

} // namespace passlab::test
