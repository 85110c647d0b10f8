// The set builder against a naive fixed point, and the whole analysis against execution.
#include "engine/passes/alias_sets/analysis.h"
#include "tests/support/programs.h"
#include "tests/support/seeds.h"

#include <gmock/gmock.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Support/FormatVariadic.h>

#include <csignal>
#include <numeric>

namespace passlab::test {
namespace {

using namespace alias_sets;
using testing::ElementsAre;

TEST(SetBuilder, ReportsWhetherAnElementIsNew) {
  SetBuilder<int> builder(AliasMode::Stratified);
  EXPECT_TRUE(builder.add(1));
  EXPECT_FALSE(builder.add(1));
  EXPECT_TRUE(builder.addWith(1, 2));
  EXPECT_TRUE(builder.addBelow(1, 3));
  EXPECT_TRUE(builder.addAbove(2, 4));
  EXPECT_TRUE(builder.addAbove(1, 5));
  EXPECT_FALSE(builder.addBelow(2, 3));
  EXPECT_TRUE(builder.has(5));
  EXPECT_FALSE(builder.has(6));
  EXPECT_EQ(builder.elements().size(), 5U);
  EXPECT_EQ(builder.setCount(), 3U);

  const StratifiedSets<int> sets = std::move(builder).build();
  EXPECT_THAT(sets.members(), ElementsAre(ElementsAre(1, 2), ElementsAre(3), ElementsAre(4, 5)));
  EXPECT_EQ(sets.below(sets.find(1)), sets.find(3));
  EXPECT_THAT(sets.above(sets.find(1)), ElementsAre(sets.find(4)));
  EXPECT_EQ(sets.below(sets.find(3)), SetId::None);
  EXPECT_EQ(sets.find(6), SetId::None);
}

TEST(SetBuilder, TellsRawMarksFromInheritedOnes) {
  SetBuilder<int> builder(AliasMode::Stratified);
  builder.addBelow(1, 2);
  builder.mark(1, Marks::argument(70) |= Marks::Global);
  builder.mark(2, Marks::Escaped);
  EXPECT_THAT(builder.allMarks(2).names(),
              ElementsAre("argument 71", "global", "escaped", "unknown"));
  EXPECT_THAT(builder.rawMarks(2).names(), ElementsAre("escaped"));
  EXPECT_FALSE(builder.allMarks(1).has(Marks::Unknown));
  EXPECT_TRUE(builder.allMarks(3).empty());
}

TEST(SetBuilder, ZippingKeepsTheMarksOfEveryLevelAndAdoptsTheOverhang) {
  SetBuilder<int> builder(AliasMode::Stratified);
  for (const int upper : {1, 2, 10, 11, 12, 13})
    builder.addBelow(upper, upper + 1);
  for (const int element : {1, 3, 11, 13})
    builder.mark(element, Marks::argument(element));
  builder.addWith(2, 12);
  EXPECT_EQ(builder.setCount(), 5U);
  EXPECT_THAT(builder.rawMarks(1).names(), ElementsAre("argument 2", "argument 12"));
  EXPECT_THAT(builder.rawMarks(3).names(), ElementsAre("argument 4", "argument 14"));
  EXPECT_EQ(builder.graph().below(builder.find(10)), builder.find(1));
  EXPECT_EQ(builder.graph().below(builder.find(3)), builder.find(14));
}

TEST(SetBuilder, ACycleCollapsesAChainButNotAGraph) {
  const auto build = [](AliasMode mode) {
    SetBuilder<int> builder(mode);
    for (const int upper : {0, 1, 2, 3})
      builder.addBelow(upper, upper + 1);
    builder.addWith(3, 1);
    builder.addBelow(4, 5);
    return std::move(builder).build();
  };
  const StratifiedSets<int> chain = build(AliasMode::Stratified);
  EXPECT_THAT(chain.members(), ElementsAre(ElementsAre(0), ElementsAre(1, 2, 3, 4, 5)));
  EXPECT_EQ(chain.below(chain.find(1)), chain.find(1));
  const StratifiedSets<int> graph = build(AliasMode::Steensgaard);
  EXPECT_THAT(graph.members(), testing::UnorderedElementsAre(ElementsAre(0), ElementsAre(1, 3, 5),
                                                             ElementsAre(2, 4)));
  EXPECT_EQ(graph.above(graph.find(1)).size(), 2U);
}

// A walk along the chain at each merge, or a recursion down it, would not survive this.
TEST(SetBuilder, HandlesVeryLongChains) {
  constexpr int length = 100'000;
  SetBuilder<int> builder(AliasMode::Stratified);
  for (int level = 0; level < length; ++level) {
    builder.addBelow(level, level + 1);
    builder.addBelow(length + 1 + level, length + 2 + level);
    builder.add(-1 - level);
    builder.addWith(level, -1 - level);
  }
  builder.addWith(length / 2, length + 1 + length / 2);
  EXPECT_EQ(builder.setCount(), length + 1U);
  builder.mark(0, Marks::Global);
  EXPECT_TRUE(builder.allMarks(length).has(Marks::Global));
  builder.addWith(length - 1, 1);
  EXPECT_EQ(builder.setCount(), 2U);
}

struct Operation {
  enum Kind : std::uint8_t { With, Below, Above, Mark } kind;
  int first;
  int second;
};

constexpr int elementCount = 12;

Marks markNumber(int number) {
  return number < 3 ? Marks(static_cast<Marks::Kind>(1 << number)) : Marks::argument(number * 9);
}

StratifiedSets<int> build(const std::vector<Operation>& operations, AliasMode mode) {
  SetBuilder<int> builder(mode);
  for (const auto& [kind, first, second] : operations) {
    if (kind == Operation::With)
      builder.addWith(first, second);
    else if (kind == Operation::Below)
      builder.addBelow(first, second);
    else if (kind == Operation::Above)
      builder.addAbove(second, first);
    else
      builder.mark(first, markNumber(second));
  }
  for (int element = 0; element < elementCount; ++element)
    builder.add(element);
  return std::move(builder).build();
}

/// Steensgaard's rules, applied to everything until nothing changes.
struct NaiveSets {
  std::vector<int> colour = std::vector<int>(elementCount);
  std::vector<Marks> marks = std::vector<Marks>(elementCount);

  explicit NaiveSets(const std::vector<Operation>& operations) {
    std::iota(colour.begin(), colour.end(), 0);
    const auto isLink = [](const Operation& operation) {
      return operation.kind == Operation::Below || operation.kind == Operation::Above;
    };
    for (int round = 0; round < elementCount; ++round)
      for (const Operation& one : operations) {
        if (one.kind == Operation::With)
          unite(one.first, one.second);
        for (const Operation& other : operations)
          if (isLink(one) && isLink(other) && colour[one.first] == colour[other.first])
            unite(one.second, other.second);
      }
    for (int round = 0; round <= elementCount; ++round)
      for (const Operation& one : operations)
        if (one.kind == Operation::Mark)
          marksOf(one.first) |= markNumber(one.second);
        else if (isLink(one) && !marksOf(one.first).empty())
          marksOf(one.second) |= Marks(marksOf(one.first)) |= Marks::Unknown;
  }

  void unite(int a, int b) { std::ranges::replace(colour, int{colour[a]}, int{colour[b]}); }
  Marks& marksOf(int element) { return marks[colour[element]]; }
};

void expectChains(const StratifiedSets<int>& sets) {
  for (std::uint32_t index = 0; index < sets.size(); ++index) {
    ASSERT_LE(sets.above(SetId{index}).size(), 1U);
    SetId bottom = SetId{index};
    for (std::uint32_t level = 0; level < sets.size() && bottom != SetId::None; ++level)
      bottom = sets.below(bottom);
    ASSERT_TRUE(bottom == SetId::None || sets.below(bottom) == bottom);
  }
}

TEST(SetBuilder, AgreesWithANaiveFixedPointInEveryOrder) {
  forEachSeed(1500, 1, [](unsigned seed) {
    std::mt19937 random(seed);
    const auto element = [&] { return static_cast<int>(random() % elementCount); };
    std::vector<Operation> operations(random() % 16);
    for (Operation& operation : operations)
      operation = {static_cast<Operation::Kind>(random() % 4), element(), element()};
    NaiveSets naive(operations);
    for (int order = 0; order < 3; ++order) {
      std::ranges::shuffle(operations, random);
      const StratifiedSets<int> graph = build(operations, AliasMode::Steensgaard);
      const StratifiedSets<int> chains = build(operations, AliasMode::Stratified);
      expectChains(chains);
      for (const auto& [kind, first, second] : operations)
        if (kind == Operation::Below || kind == Operation::Above) {
          ASSERT_EQ(chains.below(chains.find(first)), chains.find(second));
        }
      for (int a = 0; a < elementCount; ++a) {
        ASSERT_TRUE(graph.marks(graph.find(a)) == naive.marksOf(a));
        ASSERT_TRUE(chains.marks(chains.find(a)).includes(naive.marksOf(a)));
        for (int b = 0; b < a; ++b) {
          const bool together = naive.colour[a] == naive.colour[b];
          ASSERT_EQ(graph.find(a) == graph.find(b), together);
          ASSERT_TRUE(!together || chains.find(a) == chains.find(b));
        }
      }
    }
  });
}

/// Writes families of straight-line functions that pass pointers around in every way. An object
/// is one pointer large and is never freed, so equal addresses mean the same allocation.
class PointerProgram {
public:
  explicit PointerProgram(unsigned seed) : random_(seed) {}

  std::string write(int families) && {
    text_ = "declare ptr @calloc(i64, i64)\n";
    std::string calls;
    for (family_ = 0; family_ < families; ++family_) {
      line("@g{0} = global ptr null", family_);
      for (member_ = 0; member_ < 4; ++member_)
        writeFunction();
      for (const char* second : {"%a{0}", "%b{0}", "@g{0}"})
        calls += llvm::formatv("call ptr @f{0}_3(ptr %a{0}, ptr {1})\n", family_,
                               llvm::formatv(second, family_));
    }
    line("define i32 @main() {{");
    for (int family = 0; family < families; ++family)
      line("%a{0} = alloca ptr\nstore ptr null, ptr %a{0}\n%b{0} = call ptr @calloc(i64 1, i64 8)",
           family);
    return text_ + calls + "ret i32 0\n}\n";
  }

private:
  template <class... Parts>
  void line(const char* format, const Parts&... parts) {
    text_ += llvm::formatv(format, parts...).str() + "\n";
  }
  std::string fresh() { return "%v" + std::to_string(next_++); }
  std::string define() { return pointers_.emplace_back(fresh()); }
  std::string pick() {
    return random_() % 20 == 0 ? "@g" + std::to_string(family_)
                               : pointers_[random_() % pointers_.size()];
  }

  void writeFunction() {
    line("define {0} ptr @f{1}_{2}(ptr %p, ptr %q) {{", random_() % 5 == 0 ? "weak" : "internal",
         family_, member_);
    pointers_ = {"%p", "%q"};
    for (int object = 0; object < 3; ++object)
      line("{0} = call ptr @calloc(i64 1, i64 8)", define());
    for (unsigned count = 2 + random_() % 9; count > 0; --count)
      writeInstruction();
    line("ret ptr {0}\n}", pick());
  }

  void writeInstruction() {
    const std::string a = pick();
    const std::string b = pick();
    const std::string temporary = fresh();
    switch (random_() % 14) {
    case 0:
      return line("{0} = select i1 {1}, ptr {2}, ptr {3}", define(), random_() % 2, a, b);
    case 1:
      return line("call void @llvm.memmove.p0.p0.i64(ptr {0}, ptr {1}, i64 8, i1 0)", a, b);
    case 2:
      return line("{0} = load i64, ptr {1}\nstore i64 {0}, ptr {2}", temporary, a, b);
    case 3:
      return line("{0} = ptrtoint ptr {1} to i64\n{2} = inttoptr i64 {0} to ptr", temporary, a,
                  define());
    case 4:
    case 5:
    case 6:
      if (member_ > 0)
        line("{0} = call ptr @f{1}_{2}(ptr {3}, ptr {4})", define(), family_, random_() % member_,
             a, b);
      return;
    case 7:
    case 8:
    case 9:
      return line("store ptr {0}, ptr {1}", a, b);
    default:
      // A new object stands in for null, so that every pointer can be followed.
      return line("{0} = load ptr, ptr {1}\n{0}.new = call ptr @calloc(i64 1, i64 8)\n"
                  "{0}.null = icmp eq ptr {0}, null\n"
                  "{2} = select i1 {0}.null, ptr {0}.new, ptr {0}",
                  temporary, a, define());
    }
  }

  std::mt19937 random_;
  std::string text_;
  std::vector<std::string> pointers_;
  int family_ = 0;
  int member_ = 0;
  int next_ = 0;
};

/// Makes the function kill its process if two of its pointers are equal that either mode keeps
/// apart. Returns the number of such pairs.
std::size_t checkAtRunTime(llvm::Function& function, const Sets& chains, const Sets& graph) {
  llvm::Instruction* end = function.back().getTerminator();
  llvm::IRBuilder<> code(end);
  llvm::Value* allApart = code.getTrue();
  std::size_t pairs = 0;
  for (const auto& [index, a] : llvm::enumerate(graph.elements()))
    for (const Pointer b : graph.elements().take_front(index)) {
      const bool isApart = alias(graph, a, b) == Answer::No;
      EXPECT_TRUE(isApart || alias(chains, a, b) != Answer::No) << "Steensgaard is less precise";
      if (!isApart)
        continue;
      ++pairs;
      auto* left = const_cast<llvm::Value*>(a);
      llvm::Value* differ = code.CreateICmpNE(left, const_cast<llvm::Value*>(b));
      allApart = code.CreateAnd(allApart, code.CreateOr(differ, code.CreateIsNull(left)));
    }
  llvm::Type* number = code.getInt32Ty();
  code.CreateCall(function.getParent()->getOrInsertFunction("raise", number, number),
                  code.CreateSelect(allApart, code.getInt32(0), code.getInt32(SIGKILL)));
  return pairs;
}

TEST(AliasSets, NoPairKeptApartSharesAnObjectAtRunTime) {
  forEachSeed(1, 7, [&](unsigned seed) {
    const Program program(irInput(PointerProgram(seed).write(150)));
    std::array<Analysis, 2> analyses{Analysis(AliasMode::Stratified),
                                     Analysis(AliasMode::Steensgaard)};
    std::vector<llvm::Function*> functions;
    for (llvm::Function& function : program.module())
      if (!function.isDeclaration() && function.getName() != "main") {
        functions.push_back(&function);
        for (Analysis& analysis : analyses)
          analysis.setsOf(function);
      }
    std::size_t pairs = 0;
    for (llvm::Function* function : functions)
      pairs +=
          checkAtRunTime(*function, analyses[0].setsOf(*function), analyses[1].setsOf(*function));
    EXPECT_GT(pairs, 10'000U);
    EXPECT_EQ(runModule(program.module()).status, 0);
  });
}

} // namespace
} // namespace passlab::test
