#include "engine/program/program.h"

#include "engine/program/clang.h"
#include "engine/program/data_layout.h"
#include "engine/program/ir_reader.h"
#include "engine/program/ir_repair.h"
#include "engine/program/limits.h"
#include "engine/program/loop_depth.h"
#include "engine/program/names.h"
#include "engine/program/pasted_text.h"
#include "engine/program/plain_text.h"
#include "engine/program/user_functions.h"

#include <llvm/AsmParser/AsmParserContext.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/IR/InstIterator.h>

namespace passlab {
namespace {

/// Keeps LLVM's last error, which it would otherwise print before exiting.
struct KeepError : llvm::DiagnosticHandler {
  std::string message;

  bool handleDiagnostics(const llvm::DiagnosticInfo& info) override {
    if (info.getSeverity() == llvm::DS_Error) {
      llvm::raw_string_ostream out(message);
      llvm::DiagnosticPrinterRawOStream printer(out);
      info.print(printer);
    }
    return true;
  }
};

/// Whether a demangled name is that of C++'s or Rust's own library, or of a compiler's helper.
bool isLibrarys(llvm::StringRef title) {
  // Rust's names for what implements a trait, `<Range<A> as Iterator>::next`, stay half mangled.
  if (title.starts_with("_$LT$") || title.starts_with("<"))
    return llvm::any_of(std::array{"core..", "alloc..", "std..", "core::", "alloc::", "std::"},
                        [&](const char* crate) { return title.contains(crate); });
  // A template's name follows its result type, and each of them may have arguments.
  std::string outside;
  int depth = 0;
  for (const char letter : title) {
    if (letter == '(' && depth <= 0)
      break;
    depth += letter == '<' ? 1 : 0;
    if (depth <= 0)
      outside += letter;
    depth -= letter == '>' ? 1 : 0;
  }
  llvm::StringRef name = llvm::StringRef(outside).split("operator").first;
  name = name.substr(name.rfind(' ') + 1);
  return llvm::any_of(
      std::array{"std::", "core::", "alloc::", "__gnu_cxx::", "__cxx_", "__clang_", "_GLOBAL__"},
      [&](const char* prefix) { return name.starts_with(prefix); });
}

void checkLoopDepth(llvm::Module& module, const std::string& path) {
  for (llvm::Function& function : module)
    if (exceedsLoopDepth(function, limits::loopDepth))
      throw InputError(Diagnostic{
          .file = path,
          .message = std::format("the loop nesting depth of '{}' exceeds the limit of {}",
                                 llvm::demangle(symbolOf(function)), limits::loopDepth)});
}

} // namespace

Input compile(Input input, Notes& notes) {
  for (SourceFile& file : input.files) {
    if (isBitcode(file.contents)) {
      file.language = Language::Ir;
      continue;
    }
    makePlain(file);
    removePastedMarkup(file, notes);
    if (file.language == Language::Ir) {
      repairIr(file, notes);
    } else {
      file.lineMarks = findLineMarks(file.path, file.contents);
      file.contents = compileToBitcode(file, input.compilerFlags, notes, limits::compileSeconds,
                                       input.readablePaths);
    }
  }
  noteMissingDataLayouts(input, notes);
  return input;
}

Input compile(Input input) {
  Notes unread;
  return compile(std::move(input), unread);
}

Program::Program(const Input& compiled) : ownMarks_(compiled.files.front().lineMarks) {
  auto handler = std::make_unique<KeepError>();
  const std::string& linkError = handler->message;
  context_.setDiagnosticHandler(std::move(handler));
  module_ = parse(compiled.files.front(), true);
  for (const SourceFile& file : llvm::drop_begin(compiled.files)) {
    std::unique_ptr<llvm::Module> linked = parse(file, false);
    requireCompatibleDataLayout(*module_, *linked);
    if (!linkAllFunctions(*module_, std::move(linked)))
      throw InputError(Diagnostic{.file = file.path, .message = linkError});
  }
  if (disablesDebugInfo(compiled.compilerFlags))
    llvm::StripDebugInfo(*module_);
}

std::unique_ptr<llvm::Module> Program::parse(const SourceFile& file, bool isOwn) {
  llvm::AsmParserContext places;
  std::unique_ptr<llvm::Module> module =
      readIr(file, context_, places, isOwn ? getHostDataLayout() : module_->getDataLayoutStr());
  checkLoopDepth(*module, file.path);
  if (file.language != Language::Ir) {
    if (const llvm::DIFile* source = getSourceFile(*module)) {
      ownFile_ = isOwn ? source : ownFile_;
      eraseUnusedGlobals(*module, *source, file.lineMarks);
    }
    module->setSourceFileName(file.path);
    return module;
  }

  if (isOwn)
    keepTextLines(*module, places);
  return module;
}

void Program::keepTextLines(const llvm::Module& module, const llvm::AsmParserContext& places) {
  for (const llvm::Function& function : module) {
    const auto start = places.getFunctionLocation(&function);
    if (!start)
      continue;
    textLines_[&function] = start->Start.Line + 1;
    for (const llvm::Instruction& instruction : llvm::instructions(function))
      if (const auto place = places.getInstructionLocation(&instruction))
        textLines_[&instruction] = place->Start.Line + 1;
  }
}

std::uint32_t Program::ownLine(const llvm::DIFile* file, unsigned line) const {
  return ownFile_ ? getLineInSource(*ownFile_, ownMarks_, file, line) : 0;
}

std::uint32_t Program::sourceLine(const llvm::Value& value) const {
  if (const auto* block = llvm::dyn_cast<llvm::BasicBlock>(&value)) {
    for (const llvm::Instruction& instruction : *block)
      if (const std::uint32_t line = sourceLine(instruction))
        return line;
    return 0;
  }
  if (const auto* argument = llvm::dyn_cast<llvm::Argument>(&value))
    return sourceLine(*argument->getParent());
  if (!ownFile_)
    return textLines_.lookup(&value);

  if (const auto* instruction = llvm::dyn_cast<llvm::Instruction>(&value))
    if (const llvm::DILocation* place = instruction->getDebugLoc().get())
      return ownLine(place->getFile(), place->getLine());
  if (const auto* function = llvm::dyn_cast<llvm::Function>(&value))
    if (const llvm::DISubprogram* definition = function->getSubprogram())
      return ownLine(definition->getFile(), definition->getLine());
  if (const llvm::DIVariable* variable = sourceVariable(value))
    return ownLine(variable->getFile(), variable->getLine());
  return 0;
}

std::vector<FunctionInfo> Program::functions() const {
  // IR holds the library's functions among the user's, often ahead of them.
  std::multimap<std::tuple<bool, bool, std::uint32_t>, FunctionInfo> ranked;
  for (const llvm::Function& function : *module_) {
    if (function.isDeclaration())
      continue;
    const FunctionInfo info{symbolOf(function), llvm::demangle(symbolOf(function)),
                            sourceLine(function), static_cast<std::uint32_t>(function.size())};
    const bool isInSource = ownFile_ && info.sourceLine != 0;
    const bool isInline = !isInSource && function.hasLinkOnceLinkage();
    ranked.emplace(std::tuple(!isInSource && isLibrarys(info.title), isInline,
                              info.sourceLine == 0 ? UINT32_MAX : info.sourceLine),
                   info);
  }
  const auto defined = llvm::make_second_range(ranked);
  return {defined.begin(), defined.end()};
}

llvm::Function& Program::function(std::string_view name) const {
  const std::vector<FunctionInfo> defined = functions();
  if (defined.empty())
    throw InputError(Diagnostic{.file = module_->getModuleIdentifier(),
                                .message = "the program defines no function"});
  const std::string symbol =
      name.empty() ? defined.front().symbol : findFunction(defined, name).symbol;
  return *functionWithSymbol(*module_, symbol);
}

} // namespace passlab
