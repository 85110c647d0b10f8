// Every line of the listing against LLVM's own printer.
#include "engine/trace/replay.h"
#include "tests/oracle/real_programs.h"
#include "tests/support/programs.h"

#include <gmock/gmock.h>
#include <llvm/IR/ModuleSlotTracker.h>

namespace passlab::test {
namespace {

/// Takes away what the listing hides, but for alignment, which cannot be absent.
void stripDetails(llvm::Module& module) {
  llvm::StripDebugInfo(module);
  for (llvm::Function& function : module)
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      instruction.dropUnknownNonDebugMetadata();
      if (auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction)) {
        call->setAttributes({});
        call->setCallingConv(llvm::CallingConv::C);
      }
    }
}

std::string onOneLine(const llvm::Instruction& instruction, llvm::ModuleSlotTracker& slots) {
  std::string text;
  llvm::raw_string_ostream out(text);
  instruction.print(out, slots);
  llvm::SmallVector<llvm::StringRef> words;
  llvm::SplitString(llvm::StringRef(text).split(", align ").first, words);
  return llvm::join(words, " ");
}

void expectLlvmsLines(const Input& input) {
  Program program(input);
  stripDetails(program.module());
  llvm::ModuleSlotTracker slots(&program.module());
  for (const trace::Trace& trace : runPasses(program, {.recording = Recording{}}).traces) {
    const trace::Listing listing = trace::Replay(trace).stateAt(0).listing;
    for (const auto& [id, block] :
         llvm::zip_equal(listing.order, *program.module().getFunction(trace.function)))
      for (const auto& [line, instruction] : llvm::zip_equal(listing.blocks.at(id).lines, block))
        ASSERT_EQ(trace.toString(line.llvm, trace::Notation::Llvm), onOneLine(instruction, slots));
  }
}

TEST(LlvmNotation, IsLlvmsOwnOnThePitfalls) {
  for (const std::string& path : programsIn("tests/pitfalls"))
    expectLlvmsLines(fileInput(path));
}

TEST(LlvmNotation, IsLlvmsOwnOnRealPrograms) {
  expectLlvmsLines(compileC(stbFile("stb_image.h"), {"-DSTB_IMAGE_IMPLEMENTATION"}));
  expectLlvmsLines(compileC(zlibExample("gun.c"), {"-O2"}));
  expectLlvmsLines(compile({{{"test.cpp", Language::Cpp, R"(
#include <vector>
int f(std::vector<int> v) { try { return v.at(3); } catch (int e) { return e; } }
int g(int n) { void* to[] = {&&a, &&b}; goto *to[n]; a: return 1; b: return 2; })"}}}));
}

} // namespace
} // namespace passlab::test
