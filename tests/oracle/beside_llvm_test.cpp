// The passes on real programs, beside LLVM's own. Compiling is most of the cost, so each test asks
// several things of one program.
#include "engine/pipeline/pass_table.h"
#include "tests/oracle/real_programs.h"
#include "tests/support/peers.h"
#include "tests/support/programs.h"

#include <gmock/gmock.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Verifier.h>

#include <set>

namespace passlab::test {
namespace {

void expectSameFlowAnalyses(llvm::Module& module) {
  for (llvm::Function& function : module)
    if (!function.isDeclaration()) {
      expectDominatorsEqualLlvms(function);
      expectLoopsEqualLlvms(function);
    }
}

/// Whether a store to the cell can follow a call that returns twice, as `setjmp` does.
bool isWrittenAfterSetjmp(const llvm::AllocaInst& cell) {
  for (const llvm::Instruction& instruction : llvm::instructions(*cell.getFunction())) {
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
    if (!call || !call->canReturnTwice())
      continue;
    for (const llvm::User* user : cell.users())
      if (const auto* store = llvm::dyn_cast<llvm::StoreInst>(user))
        if (llvm::isPotentiallyReachable(call, store))
          return true;
  }
  return false;
}

/// mem2reg looks through these uses, and local refs does not.
bool isUsedWithoutEffect(const llvm::AllocaInst& cell) {
  return llvm::any_of(cell.users(), [](const llvm::User* user) {
    const auto* address = llvm::dyn_cast<llvm::GetElementPtrInst>(user);
    return llvm::isa<llvm::BitCastInst, llvm::AddrSpaceCastInst, llvm::AssumeInst>(user) ||
           (address && address->hasAllZeroIndices() && address->use_empty());
  });
}

std::vector<const llvm::AllocaInst*> allocasOf(const llvm::Function& function) {
  std::vector<const llvm::AllocaInst*> cells;
  for (const llvm::Instruction& instruction : llvm::instructions(function))
    if (const auto* cell = llvm::dyn_cast<llvm::AllocaInst>(&instruction))
      cells.push_back(cell);
  return cells;
}

/// Every alloca that is left must be one that mem2reg leaves too, or else have a stated excuse.
void expectPromotesWhatMem2regDoes(const llvm::Module& ours, const llvm::Module& theirs) {
  std::vector<std::string> surplus;
  for (const llvm::Function& function : ours) {
    if (function.isDeclaration())
      continue;
    std::multiset<llvm::StringRef> kept;
    for (const llvm::AllocaInst* cell : allocasOf(*theirs.getFunction(function.getName())))
      kept.insert(cell->getName());
    for (const llvm::AllocaInst* cell : allocasOf(function))
      if (!kept.extract(cell->getName()) && !isWrittenAfterSetjmp(*cell) &&
          !isUsedWithoutEffect(*cell))
        surplus.push_back((function.getName() + ": %" + cell->getName()).str());
  }
  EXPECT_THAT(surplus, testing::IsEmpty());
}

void expectHoldsBesideLlvm(const Input& input) {
  Program program(input);
  expectSameFlowAnalyses(program.module());
  runPasses(program, {defaultPasses()});
  ASSERT_FALSE(llvm::verifyModule(program.module(), &llvm::errs()));
  expectSameFlowAnalyses(program.module());

  const Input promoted = afterLlvm(input, "mem2reg");
  expectPromotesWhatMem2regDoes(program.module(), Program(promoted).module());
  const AffinePhis affine = expectStepsEqualScalarEvolutions(promoted);
  testing::Test::RecordProperty("affine_phis", std::to_string(affine.all));
  testing::Test::RecordProperty("left_unknown", std::to_string(affine.unknown.size()));
  EXPECT_LE(affine.unknown.size() * 50, affine.all) << testing::PrintToString(affine.unknown);
}

Input stbLibrary(const std::string& name) {
  return compileC(stbFile("stb_" + name + ".h"),
                  {"-DSTB_" + llvm::StringRef(name).upper() + "_IMPLEMENTATION"});
}

std::string nameOf(const testing::TestParamInfo<const char*>& info) {
  return info.param;
}

class Stb : public testing::TestWithParam<const char*> {};

TEST_P(Stb, HoldsBesideLlvm) {
  expectHoldsBesideLlvm(stbLibrary(GetParam()));
}

INSTANTIATE_TEST_SUITE_P(RealPrograms, Stb,
                         testing::Values("image", "image_write", "truetype", "vorbis", "sprintf",
                                         "image_resize", "rect_pack", "ds"),
                         nameOf);

class ZlibExample : public testing::TestWithParam<const char*> {};

TEST_P(ZlibExample, HoldsBesideLlvm) {
  expectHoldsBesideLlvm(compileC(zlibExample(std::string(GetParam()) + ".c")));
}

// infcover.c is left out: it needs headers that are private to zlib.
INSTANTIATE_TEST_SUITE_P(RealPrograms, ZlibExample,
                         testing::Values("enough", "example", "fitblk", "gun", "gzappend", "gzjoin",
                                         "gzlog", "gznorm", "minigzip", "zpipe", "zran"),
                         nameOf);

TEST(RealPrograms, DuktapeHoldsBesideLlvm) {
  expectHoldsBesideLlvm(compileC(duktapeFile("duktape.c")));
}

TEST(RealPrograms, RecordingAWholeProgramChangesNothing) {
  const Input input = stbLibrary("image");
  Program recorded(input);
  const Outcome outcome =
      runPasses(recorded, {.passes = defaultPasses(), .recording = Recording{}});
  Program unrecorded(input);
  runPasses(unrecorded, {defaultPasses()});
  EXPECT_GT(outcome.traces.size(), 200U);
  // Not `EXPECT_EQ`, which would print megabytes.
  EXPECT_TRUE(textOf(recorded.module()) == textOf(unrecorded.module()));
}

} // namespace
} // namespace passlab::test
