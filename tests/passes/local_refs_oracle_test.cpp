// Local refs on random programs, held against LLVM, the definitions and real runs.
#include "engine/passes/local_refs/multi_use.h"
#include "engine/passes/local_refs/variable_set.h"
#include "engine/program/names.h"
#include "tests/support/programs.h"
#include "tests/support/seeds.h"

#include <gmock/gmock.h>
#include <llvm/Analysis/DominanceFrontier.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/FormatVariadic.h>

namespace passlab::test {
namespace {

/// Writes a function with random edges and random accesses to its cells. It prints a hash of all
/// that it reads, and `@fuel` ends its cycles.
class RandomFunction {
public:
  RandomFunction(std::mt19937& random, unsigned cells, unsigned blocks)
      : random_(random), cells_(cells), blocks_(blocks) {}

  std::string write(const std::string& name) && {
    text_ = "define void @" + name + "() {\nentry:\n";
    for (unsigned cell = 0; cell < cells_; ++cell)
      line("%c{0} = alloca i32\n  store i32 {0}, ptr %c{0}", cell);
    line("store i32 40, ptr @fuel\n  br label %b0");
    for (unsigned block = 0; block < blocks_; ++block) {
      text_ += "b" + std::to_string(block) + ":\n";
      for (unsigned access = random_() % (3 + cells_ / 4); access > 0; --access)
        writeAccess();
      writeTerminator();
    }
    return text_ + "}\n";
  }

private:
  template <class... Arguments>
  void line(const char* format, Arguments... arguments) {
    text_ += "  " + llvm::formatv(format, arguments...).str() + "\n";
  }
  unsigned anyCell() { return random_() % cells_; }
  std::string anyBlock() { return "label %b" + std::to_string(random_() % blocks_); }

  unsigned load() {
    line("%t{0} = load i32, ptr %c{1}", ++next_, anyCell());
    return next_;
  }

  void writeAccess() {
    const unsigned shape = random_() % 4;
    const unsigned target = anyCell();
    if (shape == 0)
      line("store i32 {0}, ptr %c{1}", random_() % 3, target);
    else if (shape == 1)
      line("store i32 %t{0}, ptr %c{1}", load(), target);
    else if (shape == 2)
      line("%s{0} = add i32 %t{0}, 1\n  store i32 %s{0}, ptr %c{1}", load(), target);
    else
      line("call void @see(i32 %t{0})", load());
  }

  void writeTerminator() {
    const unsigned shape = random_() % 8;
    const std::array<std::string, 3> to{anyBlock(), anyBlock(), anyBlock()};
    line("%go{0} = call i1 @burn()", ++next_);
    line("br i1 %go{0}, label %on{0}, label %end{0}\nend{0}:\n  ret void\non{0}:", next_);
    if (shape < 2)
      line("br {0}", to[0]);
    else if (shape < 6)
      line("%odd{0} = trunc i32 %t{0} to i1\n  br i1 %odd{0}, {1}, {2}", load(), to[0], to[1]);
    else
      line("switch i32 %t{0}, {1} [ i32 0, {2} i32 1, {2} i32 2, {3} ]", load(), to[0], to[1],
           to[2]);
  }

  std::mt19937& random_;
  unsigned cells_;
  unsigned blocks_;
  unsigned next_ = 0;
  std::string text_;
};

/// Some of the functions have more variables than one word of a live set holds.
std::string randomProgram(unsigned seed, unsigned functions) {
  std::mt19937 random(seed);
  std::string text = R"(
    @fuel = global i32 0
    @format = private constant [4 x i8] c"%d \00"
    declare i32 @printf(ptr, ...)
    define void @see(i32 %value) {
      call i32 (ptr, ...) @printf(ptr @format, i32 %value)
      ret void
    }
    define i1 @burn() {
      %left = atomicrmw sub ptr @fuel, i32 1 monotonic
      %more = icmp sgt i32 %left, 0
      ret i1 %more
    }
  )";
  std::string calls;
  for (unsigned index = 0; index < functions; ++index) {
    const std::string name = "f" + std::to_string(index);
    const unsigned cells = index % 25 == 24 ? 200 : 1 + random() % 5;
    text += RandomFunction(random, cells, 1 + random() % 10).write(name);
    calls += "call void @" + name + "()\n";
  }
  return text + "define i32 @main() {\n" + calls + "ret i32 0\n}\n";
}

/// The definition: some path from the block reads the cell before it writes it.
bool isLiveInto(const llvm::Value& cell, const llvm::BasicBlock& start) {
  llvm::SetVector<const llvm::BasicBlock*> reached;
  reached.insert(&start);
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const llvm::BasicBlock& block = *reached[next];
    const auto access = llvm::find_if(block, [&](const llvm::Instruction& instruction) {
      return llvm::getLoadStorePointerOperand(&instruction) == &cell;
    });
    if (access == block.end())
      reached.insert_range(llvm::successors(&block));
    else if (llvm::isa<llvm::LoadInst>(*access))
      return true;
  }
  return false;
}

llvm::json::Value expectedPhis(llvm::Function& function, SsaForm form) {
  llvm::DominatorTree tree(function);
  llvm::json::Object phis;
  for (llvm::Instruction& cell : function.getEntryBlock()) {
    if (!llvm::isa<llvm::AllocaInst>(cell))
      continue;
    llvm::SmallPtrSet<llvm::BasicBlock*, 8> definitions;
    for (llvm::User* user : cell.users())
      if (auto* store = llvm::dyn_cast<llvm::StoreInst>(user))
        definitions.insert(store->getParent());
    llvm::DominanceFrontier frontiers;
    frontiers.analyze(tree);
    llvm::SetVector<llvm::BasicBlock*> joins;
    for (std::vector<llvm::BasicBlock*> pending(definitions.begin(), definitions.end());
         !pending.empty();) {
      const auto frontier = frontiers.find(pending.back());
      pending.pop_back();
      if (frontier != frontiers.end())
        llvm::copy_if(frontier->second, std::back_inserter(pending),
                      [&](auto* join) { return joins.insert(join); });
    }
    for (const llvm::BasicBlock* join : joins)
      if (form == SsaForm::Minimal || isLiveInto(cell, *join))
        phis.try_emplace("%" + join->getName().str(), llvm::json::Array())
            .first->second.getAsArray()
            ->push_back("%" + cell.getName().str());
  }
  return phis;
}

TEST(LocalRefsOracle, RandomFunctionsGetTheRightPhisAndBehaveTheSame) {
  forEachSeed(1, 1, [&](unsigned seed) {
    const Input input = irInput(randomProgram(seed, 150));
    const Program original(input);
    const std::string output = runModule(original.module()).output;
    ASSERT_GT(output.size(), 1000);
    for (const SsaForm form : {SsaForm::Pruned, SsaForm::Minimal}) {
      Program program(input);
      const Outcome outcome =
          runPasses(program, {{"local-refs"}, {.ssa = form}, "", {}, ReportFormat::Json});
      for (const auto& [symbol, result] : outcome.reports.at(0).functions)
        EXPECT_EQ(*parseJson(result).getAsObject()->get("phis"),
                  expectedPhis(*original.module().getFunction(symbol), form))
            << symbol;
      EXPECT_THAT(textOf(program.module()), testing::Not(testing::HasSubstr("alloca")));
      EXPECT_EQ(runModule(program.module()).output, output);
    }
  });
}

TEST(LocalRefsOracle, RecordingFollowsEveryEditOfRandomFunctions) {
  forEachSeed(1, 2, [&](unsigned seed) {
    const Input input = irInput(randomProgram(seed, 24));
    for (const SsaForm form : {SsaForm::Pruned, SsaForm::Minimal}) {
      Program recorded(input);
      Program unrecorded(input);
      runPasses(recorded, {{"local-refs"}, {.ssa = form}, "", Recording{.audit = true}});
      runPasses(unrecorded, {{"local-refs"}, {.ssa = form}});
      EXPECT_EQ(textOf(recorded.module()), textOf(unrecorded.module()));
    }
  });
}

/// Each function prints its name, and calls later ones directly, in a loop or after `setjmp`.
std::string randomCalls(std::mt19937& random, unsigned functions) {
  std::vector<std::string> bodies(functions);
  for (unsigned callee = 1; callee < functions; ++callee)
    for (unsigned sites = random() % 10 == 0 ? 2 : 1; sites > 0; --sites) {
      static constexpr std::array shapes{
          "for (int i = 0; i < 2; i++) f{0}();", "{{ void (*p)(void) = f{0}; p(); p(); }",
          "{{ jmp_buf b; volatile int n = 0; setjmp(b); f{0}(); if (!n++) longjmp(b, 1); }"};
      const unsigned shape = random() % 30;
      bodies[random() % callee] +=
          llvm::formatv(shape < shapes.size() ? shapes[shape] : "f{0}();", callee);
    }
  std::string text = "#include <setjmp.h>\n#include <stdio.h>\n";
  for (unsigned index = functions; index-- > 0;)
    text +=
        llvm::formatv("static void f{0}(void) {{ puts(\"f{0}\"); {1} }\n", index, bodies[index]);
  return text + "int main(void) { f0(); }\n";
}

TEST(LocalRefsOracle, AFunctionClaimedToRunAtMostOnceDoes) {
  unsigned rounds = 0;
  unsigned thinRounds = 0;
  forEachSeed(3, 1, [&](unsigned seed) {
    std::mt19937 random(seed);
    const Program program(cInput(randomCalls(random, 120)));
    const std::string output = runModule(program.module()).output;
    const local_refs::AssemblyText assembly(program.module());
    const local_refs::MultiUse multiUse(definitionsIn(program.module()), assembly);
    unsigned claims = 0;
    unsigned repeaters = 0;
    for (const llvm::Function& function : program.module()) {
      const std::size_t runs = llvm::StringRef(output).count(function.getName().str() + "\n");
      claims += multiUse.runsAtMostOnce(function) ? 1 : 0;
      repeaters += runs > 1 ? 1 : 0;
      EXPECT_FALSE(multiUse.runsAtMostOnce(function) && runs > 1) << function.getName().str();
      if (!function.isDeclaration()) {
        EXPECT_EQ(local_refs::MultiUse({&function}, assembly).of(function).cause,
                  multiUse.of(function).cause)
            << "asked about " << function.getName().str() << " alone";
      }
    }
    ++rounds;
    thinRounds += claims > 2 && repeaters > 2 ? 0 : 1;
  });
  // Now and then a program repeats almost from its root, and so has next to no claim to check.
  EXPECT_LE(thinRounds, rounds / 4);
}

TEST(LocalRefsOracle, AVeryLongFunctionOverflowsNoStack) {
  constexpr unsigned blocks = 100'000;
  std::string text = "define i32 @f() {\n%x = alloca i32\nstore i32 0, ptr %x\nbr label %b0\n";
  for (unsigned block = 0; block < blocks; ++block)
    text += llvm::formatv("b{0}: %l{0} = load i32, ptr %x\n%s{0} = add i32 %l{0}, 1\n"
                          "store i32 %s{0}, ptr %x\nbr label %b{1}\n",
                          block, block + 1);
  Program program(irInput(text + "b100000: %r = load i32, ptr %x\nret i32 %r\n}"));
  runPasses(program, {{"local-refs"}});
  EXPECT_THAT(textOf(program.module()), testing::HasSubstr("@f() {\n  ret i32 100000\n}"));
}

TEST(LocalRefsOracle, VariableSetsAgreeWithPlainSets) {
  // Stretches that are empty, full, striped or ragged, so that words repeat and differ.
  const auto fill = [](local_refs::VariableSet& set, std::mt19937& random) {
    std::vector<bool> plain;
    while (plain.size() < 1000)
      for (unsigned shape = random() % 4, length = random() % 300; length > 0; --length) {
        plain.push_back(shape < 2 ? shape == 1 : (shape == 2 ? plain.size() : random()) % 2 == 0);
        if (plain.back())
          set.append(plain.size() - 1);
      }
    plain.resize(1400);
    return plain;
  };
  forEachSeed(100, 1, [&](unsigned seed) {
    std::mt19937 random(seed);
    local_refs::VariableSet a;
    local_refs::VariableSet b;
    const std::vector<bool> inA = fill(a, random);
    const std::vector<bool> inB = fill(b, random);
    const auto check = [&](const local_refs::VariableSet& set, const auto& rule) {
      llvm::SmallVector<unsigned> members;
      for (unsigned variable = 0; variable < inA.size(); ++variable) {
        ASSERT_EQ(set.contains(variable), rule(inA[variable], inB[variable]));
        if (set.contains(variable))
          members.push_back(variable);
      }
      EXPECT_EQ(set.members(), members);
    };
    check(a | b, std::logical_or());
    check(a & b, std::logical_and());
    check(a - b, std::greater());
    EXPECT_TRUE((a - a).empty());
  });
}

} // namespace
} // namespace passlab::test
