// Programs of a size or a shape that nobody should write, each under a cap on memory and time.
#include "engine/passes/loops/loops.h"
#include "engine/program/clang.h"
#include "engine/program/loop_depth.h"
#include "tests/oracle/real_programs.h"
#include "tests/support/programs.h"
#include "tests/support/seeds.h"

#include <gmock/gmock.h>
#include <llvm/Bitcode/BitcodeWriter.h>

#include <filesystem>

namespace passlab::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

Finished capped(std::vector<std::string> words) {
#ifdef __SANITIZE_ADDRESS__
  // The sanitizer's own tables count as terabytes.
  const char* memory = "--data=unlimited";
#else
  const char* memory = "--data=2000000000";
#endif
  words.insert(words.begin(), {"prlimit", memory, "--cpu=60", buildFile("passlab")});
  return execute(words);
}

/// The pattern once for each number below `count`, which is {0}; the next number is {1}.
std::string repeated(unsigned count, const std::string& pattern) {
  std::string text;
  for (unsigned index = 0; index < count; ++index)
    text += llvm::formatv(false, pattern.c_str(), index, index + 1);
  return text;
}

/// A function of that many tests, and twice as many blocks and one.
std::string chain(unsigned tests) {
  return "define void @f(i1 %c) {\n" +
         repeated(tests, "b{0}: br i1 %c, label %t{0}, label %b{1}\nt{0}: br label %b{1}\n") + "b" +
         std::to_string(tests) + ": ret void\n}\n";
}

const llvm::json::Object& resultIn(const llvm::json::Value& document, std::size_t pass) {
  const llvm::json::Array& passes = *document.getAsObject()->getArray("passes");
  return *passes[pass].getAsObject()->getObject("functions")->getObject("f");
}

TEST(Limits, AHundredThousandBlocksHaveResultsButNoRecording) {
  const Scratch scratch;
  const std::string path = scratch.write("a.ll", chain(50000));
  const Finished results = capped({"analyze", path, "--json"});
  ASSERT_EQ(results.status, 0) << results.errors;
  EXPECT_EQ(resultIn(parseJson(results.output), 0).getObject("idom")->getString("%b50000"),
            "%b49999");
  const Finished steps = capped({"steps", path});
  EXPECT_EQ(steps.status, 2);
  EXPECT_THAT(steps.errors, AllOf(HasSubstr("Dominators"), HasSubstr("250000"),
                                  HasSubstr("`passlab analyze` still gives the results")));
}

TEST(Limits, ADrawingThatIsTooLargeCanBeFolded) {
  const Scratch scratch;
  std::vector<std::string> words{"export", scratch.write("a.ll", chain(10000)), "-o",
                                 scratch.path("a.svg")};
  const Finished whole = capped(words);
  EXPECT_EQ(whole.status, 2);
  EXPECT_THAT(whole.errors, AllOf(HasSubstr("20001 boxes"), HasSubstr("--fold")));
  words.emplace_back("--fold");
  EXPECT_EQ(capped(words).status, 0);
}

TEST(Limits, TenMegabytesOfCAndItsIrLoad) {
  // Three copies of duktape, each under names of its own.
  const Scratch scratch;
  const auto renamed = [](const std::string& file, const std::string& prefix) {
    std::string text = contentsOf(duktapeFile(file));
    for (const auto& [from, to] :
         {std::pair("duk", prefix), std::pair("DUK", llvm::StringRef(prefix).upper())})
      text = llvm::join(llvm::split(text, from), to);
    return text;
  };
  std::string all;
  for (const std::string prefix : {"one", "two", "six"}) {
    scratch.write(prefix + "tape.h", renamed("duktape.h", prefix));
    scratch.write(prefix + "_config.h", renamed("duk_config.h", prefix));
    all += renamed("duktape.c", prefix);
  }
  ASSERT_GT(all.size(), 10U << 20);
  const Finished made =
      capped({"transform", scratch.write("a.c", all), "--passes", "", "-o", scratch.path("a.ll")});
  ASSERT_EQ(made.status, 0) << made.errors;
  EXPECT_GT(std::filesystem::file_size(scratch.path("a.ll")), 40U << 20);
  const Finished read = capped({"steps", scratch.path("a.ll"), "--function", "six_hex_encode"});
  EXPECT_EQ(read.errors, "");
  EXPECT_THAT(read.output, HasSubstr("[add-block]"));
}

TEST(Limits, AThousandLoopsCanBeNested) {
  const Scratch scratch;
  const Finished run = capped(
      {"analyze", "--json",
       scratch.write("a.c", "void f(int n) {\n" +
                                repeated(1000, "for (int i{0} = 0; i{0} < n; i{0}++)\n") + ";}")});
  ASSERT_EQ(run.status, 0) << run.errors;
  EXPECT_THAT(run.output, HasSubstr("\"depth\":1000,"));
}

TEST(Limits, DeeperLoopsAreRefusedByEveryCommand) {
  const Scratch scratch;
  const auto writeNest = [&](unsigned depth) {
    return scratch.write(
        "a.ll",
        "define void @f(i1 %c) {\nbr label %h0\nl0: ret void\n" +
            repeated(depth, "h{0}: br label %h{1}\nl{1}: br i1 %c, label %h{0}, label %l{0}\n") +
            std::format("h{0}: br label %l{0}\n}}\n", depth));
  };
  const auto isRefusal =
      HasSubstr("a.ll: error: the loop nesting depth of 'f' exceeds the limit of 1000");
  EXPECT_THAT(capped({"analyze", writeNest(50000)}).errors, isRefusal);
  const std::string path = writeNest(1001);
  for (std::vector<std::string> words : std::vector<std::vector<std::string>>{
           {"analyze"},
           {"steps"},
           {"compare"},
           {"check"},
           {"alias", "--all"},
           {"transform", "-o", "-"},
           {"export", "-o", scratch.path("a.svg")},
           {"worksheet", "--pass", "loops", "-o", scratch.path("a.pdf")}}) {
    words.push_back(path);
    const Finished run = capped(words);
    EXPECT_EQ(run.status, 2) << words.front();
    EXPECT_THAT(run.errors, isRefusal) << words.front();
  }
}

TEST(Limits, TheLoopDepthIsThatOfTheLoopsPass) {
  forEachSeed(300, 1, [](unsigned seed) {
    std::mt19937 random(seed);
    const Program program(irInput(randomFlowGraph(random, 2 + seed % 30)));
    llvm::Function& function = program.function("f");
    const loops::LoopTree tree = loops::findLoops(FlowGraph(function));
    unsigned depth = 0;
    for (const Block block : tree.dominators().preOrder())
      depth = std::max(depth, tree.innermostLoop(block)->depth);
    EXPECT_FALSE(exceedsLoopDepth(function, depth));
    EXPECT_TRUE(depth == 0 || exceedsLoopDepth(function, depth - 1));
  });
}

TEST(Limits, CompareSkipsThePairsOfTooManyAddresses) {
  const Scratch scratch;
  const Finished run = capped(
      {"compare",
       scratch.write(
           "a.ll",
           "define void @f(ptr %p) {\n" +
               repeated(20000,
                        "%a{0} = getelementptr i8, ptr %p, i64 {0}\nstore i8 0, ptr %a{0}\n") +
               "ret void\n}\n")});
  EXPECT_EQ(run.status, 0);
  EXPECT_THAT(run.output,
              AllOf(HasSubstr("20000 load and store addresses exceed the limit of 5000"),
                    HasSubstr("Cells")));
}

TEST(Limits, AllFunctionsSkipsOneThatIsPastALimit) {
  const Scratch scratch;
  const std::string small = "define void @g() {\nret void\n}\n";
  for (const auto& [testCount, pass, reason] :
       {std::tuple(10000U, "", "in f, the diagram is too large"),
        std::tuple(50000U, "dominators", "its steps on 'f' pass 250000")}) {
    const std::string path = scratch.write("a.ll", chain(testCount) + small);
    for (const auto& [output, format] : {std::pair("all.pdf", "pdf"), std::pair("all", "svg")}) {
      std::filesystem::remove_all(scratch.path(output));
      const Finished run = capped({"export", path, "--all-functions", "--pass", pass, "--format",
                                   format, "-o", scratch.path(output)});
      EXPECT_EQ(run.status, 0) << run.errors;
      EXPECT_THAT(run.errors, AllOf(HasSubstr("left out: "), HasSubstr(reason)));
      EXPECT_THAT(run.output, HasSubstr("Wrote 1 page"));
    }
    EXPECT_THAT(execute({"pdfinfo", scratch.path("all.pdf")}).output,
                testing::ContainsRegex("Pages: +1\n"));
    EXPECT_EQ(execute({"ls", "-A", scratch.path("all")}).output, "g.svg\n");

    const Finished alone =
        capped({"export", scratch.write("a.ll", chain(testCount)), "--all-functions", "--pass",
                pass, "-o", scratch.path("none.pdf")});
    EXPECT_EQ(alone.status, 2);
    EXPECT_THAT(alone.errors, HasSubstr(reason));
    EXPECT_FALSE(std::filesystem::exists(scratch.path("none.pdf")));
  }
}

TEST(Limits, GeometryWithTooManyCornersIsRefused) {
  const Scratch scratch;
  const std::string file =
      scratch.write("a.ll", "define void @f(i1 %c) {\n" +
                                repeated(6000, "b{0}: br i1 %c, label %end, label %b{1}\n") +
                                "b6000: br label %end\nend: ret void\n}\n");
  const Finished run = capped({"export", file, "-o", scratch.path("a.json")});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.errors, HasSubstr("a million corners"));
  EXPECT_EQ(capped({"export", file, "--fold", "-o", scratch.path("a.json")}).status, 0);
}

TEST(Limits, TenThousandCasesHaveResults) {
  const Scratch scratch;
  const Finished run =
      capped({"analyze", "--json",
              scratch.write("a.c", "int f(int x) {\n int r = 1;\n switch (x) {\n" +
                                       repeated(10000, "case {0}: r = {1}; break;\n") +
                                       "}\n return r;\n}\n")});
  ASSERT_EQ(run.status, 0) << run.errors;
  EXPECT_THAT(run.output, HasSubstr("\"unsigned\":[\"1\",\"10000\"]"));
}

TEST(Limits, ConstantsAreNestedUpToAThousandDeep) {
  const Scratch scratch;
  const auto nested = [&](unsigned depth) {
    return capped({"steps", scratch.write("a.ll", "@g = global i8 0\ndefine ptr @f() {\n ret ptr " +
                                                      repeated(depth, "getelementptr (i8, ptr ") +
                                                      "@g" + repeated(depth, ", i64 1)") + "\n}")});
  };
  EXPECT_EQ(nested(999).status, 0);
  EXPECT_THAT(nested(100000).errors, AllOf(HasSubstr("a.ll:3:"), HasSubstr("more than 1000 deep")));

  const Program program(irInput("@g = global i64 0"));
  llvm::GlobalVariable& global = *program.module().global_begin();
  llvm::Constant* address = llvm::ConstantExpr::getPtrToInt(&global, global.getValueType());
  llvm::Constant* sum = address;
  for (int depth = 0; depth < 1500; ++depth)
    sum = llvm::ConstantExpr::getAdd(sum, address);
  global.setInitializer(sum);
  std::string bitcode;
  llvm::raw_string_ostream out(bitcode);
  llvm::WriteBitcodeToFile(program.module(), out);
  const Finished run = capped({"analyze", scratch.write("a.bc", bitcode)});
  EXPECT_EQ(run.status, 2);
  EXPECT_THAT(run.errors, HasSubstr("more than 1000 deep"));
}

TEST(Limits, WhatOverflowsClangOrLlvmIsAnError) {
  const Scratch scratch;
  for (const auto& [name, text, error] : std::vector<std::array<std::string, 3>>{
           {"a.c", "#include __FILE__\n#include __FILE__\n", "a.c:1:10: error: #include nested"},
           {"b.c", "int f(int x) { return x" + repeated(200000, "+x") + "; }", "nested"},
           {"a.ll",
            "%t0 = type i8\n" + repeated(200000, "%t{1} = type [1 x %t{0}]\n") +
                "define void @f() { alloca %t200000 ret void }",
            "more than 1000 deep"}}) {
    const Finished run = capped({"steps", scratch.write(name, text)});
    EXPECT_EQ(run.status, 2) << name;
    EXPECT_THAT(run.errors, HasSubstr(error));
  }
}

TEST(Limits, AFileThatIsTooLargeIsNotRead) {
  const Scratch scratch;
  std::filesystem::resize_file(scratch.write("a.c", ""), std::uintmax_t{8} << 30);
  for (const std::string& path : {scratch.path("a.c"), std::string("/dev/zero")})
    EXPECT_THAT(capped({"analyze", path, "--language", "c"}).errors,
                HasSubstr("larger than 256 MB"));
}

TEST(Limits, ClangIsStoppedAtItsTime) {
  const SourceFile endless{"a.cpp", Language::Cpp,
                           "constexpr long f(int n) { return n ? f(n - 1) + f(n - 1) : 1; }\n" +
                               repeated(10000, "static_assert(f(15));\n")};
  Notes notes;
  EXPECT_THAT([&] { compileToBitcode(endless, {}, notes, 1); },
              testing::ThrowsMessage<InputError>(HasSubstr("compiling takes more than 1 s,")));
}

} // namespace
} // namespace passlab::test
