#include "engine/program/data_layout.h"

#include "engine/program/ir_words.h"
#include "engine/program/plain_text.h"
#include "system/last_words.h"

#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>
#include <llvm/TargetParser/Host.h>

#include <format>

namespace passlab {
namespace {

/// Parses only the header of `file`, which is IR text or bitcode. Nothing if that is malformed.
std::optional<TargetStrings> readTargetStrings(const SourceFile& file) {
  const os::LastWords lastWords("reading " + file.path);
  std::optional<TargetStrings> target;
  const llvm::ParserCallbacks callbacks([&](llvm::StringRef triple, llvm::StringRef layout) {
    target = TargetStrings{triple.str(), layout.str()};
    // An invalid layout stops the parser before the first global.
    return std::string("?");
  });
  llvm::LLVMContext context;
  llvm::SMDiagnostic ignored;
  llvm::parseIR({file.contents, file.path}, ignored, context, callbacks);
  return target;
}

/// IR without pointers and memory means the same under every layout.
bool mayDependOnLayout(const SourceFile& file) {
  if (isBitcode(file.contents))
    return true;
  IrWords words(file.contents);
  for (llvm::StringRef word; !(word = words.next()).empty();)
    if (word == "ptr" || word == "*" || word == "alloca")
      return true;
  return false;
}

} // namespace

std::string getDeclaredDataLayout(const TargetStrings& target) {
  if (!target.layout.empty())
    return target.layout;
  const llvm::Triple triple(llvm::Triple::normalize(target.triple));
  return triple.getArch() == llvm::Triple::UnknownArch ? "" : triple.computeDataLayout();
}

std::string getHostDataLayout() {
  return getDeclaredDataLayout({.triple = llvm::sys::getProcessTriple()});
}

void noteMissingDataLayouts(const Input& compiled, Notes& notes) {
  for (const SourceFile& file : compiled.files) {
    if (file.language != Language::Ir)
      continue;
    const std::optional<TargetStrings> target = readTargetStrings(file);
    if (!target || !target->layout.empty() || !mayDependOnLayout(file))
      continue;
    const SourceFile& first = compiled.files.front();
    const std::string origin = !getDeclaredDataLayout(*target).empty()
                                   ? "the target triple, " + target->triple
                               : &file == &first ? "this machine, " + llvm::sys::getProcessTriple()
                                                 : first.path;
    notes.push_back(
        {.file = file.path, .message = "missing target datalayout: using that of " + origin});
  }
}

void requireCompatibleDataLayout(const llvm::Module& destination, const llvm::Module& source) {
  // Layouts of one target differ between LLVM versions, so the strings need not be equal.
  const auto summarize = [](const llvm::Module& module) {
    const llvm::DataLayout& layout = module.getDataLayout();
    return std::format("{}-endian, {}-bit pointers, i64 aligned to {} bytes",
                       layout.isBigEndian() ? "big" : "little", layout.getPointerSizeInBits(),
                       layout.getABIIntegerTypeAlignment(64).value());
  };
  if (summarize(destination) != summarize(source))
    throw InputError(Diagnostic{
        .file = source.getModuleIdentifier(),
        .message = std::format("its data layout ({}) differs from that of {} ({}); compile all "
                               "files for the same target",
                               summarize(source), destination.getModuleIdentifier(),
                               summarize(destination))});
}

} // namespace passlab
