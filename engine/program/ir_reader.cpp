#include "engine/program/ir_reader.h"

#include "engine/program/data_layout.h"
#include "engine/program/ir_words.h"
#include "engine/program/limits.h"
#include "engine/program/plain_text.h"
#include "system/last_words.h"

#include <llvm/AsmParser/AsmParserContext.h>
#include <llvm/AsmParser/LLLexer.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/ModuleSlotTracker.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/SourceMgr.h>

#include <format>
#include <mutex>

namespace passlab {
namespace {

using llvm::StringRef;

/// A syntax that LLVM has given up, as a pattern for a line, and that line as it is now written.
struct OldSyntax {
  const char* until;
  const char* pattern;
  const char* modern;
};

constexpr std::array oldSyntaxes{
    OldSyntax{"3.7", R"(^(.*= *load( atomic)?( volatile)?) +([^,@]+)\* +([%@].*)$)",
              R"(\1 \4, ptr \5)"},
    OldSyntax{"3.7", R"(^(.*= *getelementptr( inbounds)?) +([^,@]+)\* +([%@].*)$)",
              R"(\1 \3, ptr \4)"},
    OldSyntax{"3.7", R"(^(.*getelementptr( inbounds)?) +\(([^,@]+)\* +(@.*)$)",
              R"(\1 (\3, ptr \4)"},
    OldSyntax{"3.7", R"(^(.*(call|invoke) .*\))\* +(@.*)$)", R"(\1 \3)"},
    OldSyntax{"3.6", R"(^(![0-9]+ *= *)metadata (!\{.*)$)", R"(\1\2)"},
    OldSyntax{"12", R"(^(.*[(,] *)([^,(]+)\*([a-z ]* (byval|sret|inalloca))([ ,)].*)$)",
              R"(\1ptr\3(\2)\5)"},
};

bool isUnknownKeyword(const std::string& word) {
  if (word.empty() || !llvm::isAlpha(word[0]))
    return false;
  llvm::SourceMgr sources;
  sources.AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(word), {});
  llvm::SMDiagnostic ignored;
  llvm::LLVMContext context;
  return llvm::LLLexer(word, sources, ignored, context).Lex() == llvm::lltok::Error;
}

/// The version of the clang that wrote the text, or 0.
unsigned producerOf(StringRef text) {
  unsigned version = 0;
  StringRef rest = text.split("clang version ").second;
  return rest.consumeInteger(10, version) ? 0 : version;
}

std::optional<std::string> explainOldSyntax(StringRef line) {
  for (const OldSyntax& old : oldSyntaxes)
    if (const llvm::Regex pattern(old.pattern); pattern.match(line))
      return llvm::formatv("this is the syntax of an LLVM older than {0}; it is now written `{1}`",
                           old.until, pattern.sub(old.modern, line));
  return std::nullopt;
}

/// A type that the line names and the text does not define, if there is one.
StringRef missingTypeIn(StringRef line, StringRef text) {
  IrWords words(line);
  for (StringRef before, word; !(word = words.next()).empty(); before = word)
    if (word.starts_with("%") && !text.contains((word + " =").str()) &&
        (word.contains("struct.") || word.contains("class.") || before == "alloca" ||
         before == "load" || before == "getelementptr" || before == "inbounds" || before == "nuw"))
      return word;
  return {};
}

/// Whether the function around the error opens with a block that has no label.
bool hasUnnamedEntry(StringRef before) {
  IrWords body(before.substr(before.rfind("define ")).split('\n').second);
  body.next();
  return body.next() != ":";
}

std::string explainNumber(StringRef message, StringRef typed, StringRef before) {
  const std::string next = message.split('\'').second.split('\'').first.ltrim('%').str();
  const bool isLabel = !typed.starts_with("%");
  // The first instruction or label can only have clashed with an argument or the entry block.
  IrWords body(before.substr(before.rfind("define ")).split('\n').second);
  bool isFirst = true;
  for (StringRef word = body.next(); !word.empty(); word = body.next())
    isFirst &= word != "=" && word != ":" && word != "call";
  unsigned number = 0;
  const bool isEntrys = isFirst && hasUnnamedEntry(before) &&
                        !typed.ltrim('%').getAsInteger(10, number) &&
                        std::to_string(number + 1) == next;
  return llvm::formatv(
      "{0}; write {1}{2}, or a name",
      isEntrys ? "the entry block has no name, so it has already taken %" + typed.ltrim('%').str()
               : typed.str() + " is too low here: arguments, blocks and results without a name "
                               "share one rising count, even where no number is written",
      isLabel ? "" : "%", next);
}

/// Explains an error that comes from the text around the IR: a compiler's log or a web page.
std::optional<std::string> explainSurroundingText(const llvm::SMDiagnostic& error, StringRef text) {
  const StringRef line = error.getLineContents().trim();
  const std::size_t dumpCount = text.count("*** IR Dump ");
  if (dumpCount > 1 && (error.getMessage().contains("redefinition") ||
                        error.getMessage() == "expected top-level entity"))
    return llvm::formatv("the file contains {0} IR dumps, as from -print-after-all; keep one dump "
                         "of a whole function or module, and delete the others",
                         dumpCount);
  if (line.starts_with("*** IR Dump "))
    return "this line is the header of an IR dump; delete it, or put ';' before it";
  if (dumpCount > 0 && text.contains("; Loop:") && !text.contains("define "))
    return "this IR dump shows only a loop; dump it again with -print-module-scope";
  if (llvm::Regex(R"(\[[0-9]+(;[0-9]+)*m)").match(line))
    return "this line contains the remains of ANSI color codes; print the IR again without color";
  const StringRef number = line.take_while(llvm::isDigit);
  if (!number.empty() && error.getLineContents().take_front(error.getColumnNo()).trim().empty() &&
      !line.drop_front(number.size()).starts_with(":"))
    return "the line starts with the number " + number.str() +
           "; if line numbers were pasted with the IR, remove them";
  return std::nullopt;
}

/// What the parser's message means, for the mistakes that people make often.
std::string explain(const llvm::SMDiagnostic& error, StringRef text) {
  constexpr std::size_t longestLine = 400;
  const StringRef message = error.getMessage();
  const std::size_t offset = error.getLoc().getPointer() - text.data();
  const StringRef line = error.getLineContents().trim();
  const StringRef word = IrWords(text.substr(offset)).next();
  const auto with = [&](const llvm::Twine& advice) { return (message + ": " + advice).str(); };

  if (const auto cause = explainSurroundingText(error, text))
    return *cause;
  if (const auto old = line.size() <= longestLine ? explainOldSyntax(line) : std::nullopt)
    return *old;
  if (message.contains("expected to be numbered") && !message.contains("'@"))
    return explainNumber(message, word, text.take_front(offset));
  if (message.contains("no longer supported"))
    return with("this is the syntax of an older LLVM; compute the value by an instruction");
  if (message.starts_with("use of undefined type") || message.contains("sized") ||
      message.contains("getelementptr indices"))
    if (const StringRef type = missingTypeIn(line, text); !type.empty())
      return with("paste the line `" + type + " = type { … }` too, which the view may have hidden");
  if (const unsigned producer = producerOf(text); producer > LLVM_VERSION_MAJOR)
    return with(llvm::formatv("the file is from clang {0}, and this syntax may be too new for "
                              "LLVM {1}; make it with clang {1} or older",
                              producer, LLVM_VERSION_MAJOR));
  if (line.contains("!DI") && (message.contains(" field") || message.contains("DWARF")))
    return with(llvm::formatv("this debug information is too old or too new for LLVM {0}; make "
                              "the file again without -g",
                              LLVM_VERSION_MAJOR));
  if (!text.contains("define "))
    return with("IR needs a function around its instructions, as in `define i32 @f(i32 %x) { … }`");
  if (text.substr(offset, 4).contains("\xE2\x80"))
    return with("this is a typographic quote or dash; type a plain \" or -");
  if (!text.substr(offset + word.size()).starts_with(":") && isUnknownKeyword(word.str()))
    return with(llvm::formatv("LLVM {0} does not know the word '{1}'; it is misspelt, lacks its % "
                              "or @, or is from an older or a newer LLVM",
                              LLVM_VERSION_MAJOR, word));
  return message.str();
}

Diagnostic parserError(const llvm::SMDiagnostic& error, const SourceFile& file) {
  if (isBitcode(file.contents))
    return {.file = file.path,
            .message = llvm::formatv("the bitcode is cut short, damaged, or too new for LLVM {0}; "
                                     "make it again, or open its source ({1})",
                                     LLVM_VERSION_MAJOR, error.getMessage())};
  if (error.getLineNo() <= 0)
    return {.file = file.path, .message = error.getMessage().str()};
  return {file.path, static_cast<std::uint32_t>(error.getLineNo()),
          static_cast<std::uint32_t>(error.getColumnNo() + 1), explain(error, file.contents)};
}

/// The verifier names no place, but it prints the instruction at fault on its second line.
Diagnostic verifierError(const llvm::Module& module, llvm::StringRef report,
                         const llvm::AsmParserContext& places, const SourceFile& file) {
  const auto [problem, culprits] = report.split('\n');
  const llvm::StringRef culprit = culprits.split('\n').first;
  Diagnostic error{.file = file.path, .message = "invalid IR: " + problem.str()};
  if (!culprit.empty())
    error.message += " (" + culprit.trim().str() + ")";
  llvm::ModuleSlotTracker slots(&module);
  for (const llvm::Function& function : module) {
    if (function.isDeclaration() || !llvm::verifyFunction(function))
      continue;
    for (const llvm::Instruction& instruction : llvm::instructions(function)) {
      std::string text;
      llvm::raw_string_ostream out(text);
      instruction.print(out, slots);
      const auto place = places.getInstructionLocation(&instruction);
      if (place && (text == culprit || error.line == 0)) {
        error.line = place->Start.Line + 1;
        error.column = place->Start.Col + 1;
      }
    }
    break;
  }
  return error;
}

/// Goes down from `level` one level at a time, since recursion is just what would fail.
template <class Node, class PartsOf>
bool nestsTooDeeply(llvm::DenseSet<Node> level, PartsOf partsOf) {
  for (unsigned depth = 0; depth <= limits::nesting && !level.empty(); ++depth)
    for (const Node node : std::exchange(level, llvm::DenseSet<Node>()))
      level.insert_range(partsOf(node));
  return !level.empty();
}

/// In text, brackets have shown this already.
bool hasDeepConstants(const llvm::Module& module) {
  const auto partsOf = [](const llvm::Value* whole) {
    return llvm::make_filter_range(
        llvm::cast<llvm::User>(whole)->operand_values(), [](const llvm::Value* operand) {
          return llvm::isa_and_present<llvm::ConstantExpr, llvm::ConstantAggregate>(operand);
        });
  };
  llvm::DenseSet<const llvm::Value*> used;
  for (const llvm::GlobalValue& global : module.global_values())
    used.insert_range(partsOf(&global));
  for (const llvm::Function& function : module)
    for (const llvm::Instruction& instruction : llvm::instructions(function))
      used.insert_range(partsOf(&instruction));
  return nestsTooDeeply(std::move(used), partsOf);
}

bool hasDeepTypes(const llvm::Module& module) {
  llvm::DenseSet<llvm::Type*> used;
  for (const llvm::GlobalValue& global : module.global_values())
    used.insert(global.getValueType());
  for (const llvm::Function& function : module)
    for (const llvm::Instruction& instruction : llvm::instructions(function))
      if (const auto* cell = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
        used.insert(cell->getAllocatedType());
      else if (const auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction))
        used.insert(address->getSourceElementType());
      else if (instruction.getType()->isAggregateType())
        used.insert(instruction.getType());
  return nestsTooDeeply(std::move(used), [](llvm::Type* type) { return type->subtypes(); });
}

void checkEdgeCounts(const llvm::Module& module, const SourceFile& file) {
  for (const llvm::Function& function : module) {
    std::size_t edgeCount = 0;
    for (const llvm::BasicBlock& block : function)
      edgeCount += block.getTerminator() ? block.getTerminator()->getNumSuccessors() : 0;
    if (edgeCount > limits::edgeCount)
      throw InputError(Diagnostic{
          .file = file.path,
          .message =
              std::format("function '{}' has {} control-flow edges, and the limit is {}",
                          llvm::demangle(function.getName()), edgeCount, limits::edgeCount)});
  }
}

void verify(llvm::Module& module, const llvm::AsmParserContext& places, const SourceFile& file) {
  // An exception would free the constants, by a recursion just as deep.
  if (isBitcode(file.contents) && hasDeepConstants(module))
    os::LastWords::giveUp(tooDeeplyNested());
  if (hasDeepTypes(module))
    throw InputError(Diagnostic{.file = file.path, .message = tooDeeplyNested()});
  if (llvm::getDebugMetadataVersionFromModule(module) != llvm::DEBUG_METADATA_VERSION)
    llvm::StripDebugInfo(module);
  bool hasBadDebugInfo = false;
  const bool isInvalid = llvm::verifyModule(module, nullptr, &hasBadDebugInfo);
  if (hasBadDebugInfo)
    llvm::StripDebugInfo(module);
  std::string report;
  llvm::raw_string_ostream out(report);
  if (isInvalid && llvm::verifyModule(module, &out))
    throw InputError(verifierError(module, report, places, file));
}

/// Left to itself, the reader would verify a module with debug information, and abort if it failed.
void setReaderOptions() {
  for (const char* name : {"allow-incomplete-ir", "disable-auto-upgrade-debug-info"})
    llvm::cl::getRegisteredOptions().lookup(name)->addOccurrence(0, name, "true");
}

} // namespace

std::unique_ptr<llvm::Module> readIr(const SourceFile& file, llvm::LLVMContext& context,
                                     llvm::AsmParserContext& places,
                                     const std::string& defaultLayout) {
  static std::once_flag once;
  std::call_once(once, setReaderOptions);
  const os::LastWords lastWords("reading " + file.path);
  llvm::SMDiagnostic error;
  // The parser derives each omitted `align` from the layout, so setting it afterwards is too late.
  const llvm::ParserCallbacks callbacks([&](StringRef triple, StringRef layout) {
    const std::string declared = getDeclaredDataLayout({triple.str(), layout.str()});
    return declared.empty() ? defaultLayout : declared;
  });
  auto module = llvm::parseIR({file.contents, file.path}, error, context, callbacks, &places);
  if (!module)
    throw InputError(parserError(error, file));
  checkEdgeCounts(*module, file);
  if (file.language == Language::Ir)
    verify(*module, places, file);
  return module;
}

std::string tooDeeplyNested() {
  return llvm::formatv("constants, types or metadata are nested more than {0} deep, which is the "
                       "limit",
                       limits::nesting);
}

} // namespace passlab
