#include "tests/support/programs.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace passlab::test {
namespace {

using llvm::json::Value;
using testing::HasSubstr;

class CheckCommand : public testing::Test {
protected:
  Finished check(const std::string& body, std::vector<std::string> options = {},
                 const std::string& input = "") {
    options.insert(
        options.begin(),
        {"check", scratch.write("a.c", "#include <stdio.h>\n#include <stdlib.h>\n" + body)});
    Finished finished = passlab(options, input);
    if (std::ranges::count(options, "--json") > 0)
      document = parseJson(finished.output);
    return finished;
  }

  /// Such as "claims/ranges/checked".
  Value at(llvm::StringRef path) const {
    const Value* value = &document;
    for (const llvm::StringRef key : llvm::split(path, '/')) {
      value = value->getAsObject() ? value->getAsObject()->get(key) : nullptr;
      if (!value)
        throw std::runtime_error("the document has no " + path.str());
    }
    return *value;
  }

  const Scratch scratch;
  Value document = nullptr;
};

TEST_F(CheckCommand, ReadsStandardInputFromAFileOrItsOwn) {
  const std::string echo =
      R"(int main(void) { int n = 0; scanf("%d", &n); printf("\xff%d", n); return n; })";
  EXPECT_EQ(check(echo, {"--json", "--stdin", scratch.write("input", "41")}).status, 0);
  EXPECT_EQ(at("format"), Value(1));
  EXPECT_EQ(at("outcome"), Value("exited"));
  EXPECT_EQ(at("exit_code"), Value(41));
  EXPECT_EQ(at("output"), Value("\uFFFD41"));
  EXPECT_EQ(at("same_behaviour"), Value(true));
  EXPECT_EQ(at("claims/runs_once"), parseJson(R"({"checked": 1, "violated": 0})"));
  EXPECT_EQ(at("violations"), parseJson("[]"));
  EXPECT_THAT(check(echo, {"--stdin", "-"}, "7").output, HasSubstr("exited with status 7"));
  EXPECT_THAT(check(echo, {}, "7").output, HasSubstr("exited with status 0"));
}

TEST_F(CheckCommand, RunsAChosenFunction) {
  const std::string source = "static unsigned f(int a, char b) { return a * b; }\n"
                             "int g(int *p) { return *p; }";
  EXPECT_THAT(check(source, {"--function", "f", "--args", "-1,3", "-v"}).output,
              testing::AllOf(HasSubstr("f(-1, 3) returned 4294967293."),
                             HasSubstr("%mul: claimed any, seen -3..-3")));
  for (const auto& [options, complaint] : std::map<std::vector<std::string>, std::string>{
           {{}, "f takes 2 arguments (a, b), but got none"},
           {{"--args", "1,256"}, "256 does not fit the 8-bit parameter b"},
           {{"--args", "1,x"}, "'x' is not a whole number"},
           {{"--function", "g", "--args", "1"}, "its parameter p is no integer"}}) {
    const Finished finished = check(source, options);
    EXPECT_EQ(finished.status, 2);
    EXPECT_THAT(finished.errors, HasSubstr(complaint));
  }
}

TEST_F(CheckCommand, KeepsWhatRanBeforeACrash) {
  EXPECT_EQ(check(R"(int main(void) { for (int i = 0; i < 3; i++) printf("%d", i); abort(); })",
                  {"--json"})
                .status,
            0);
  EXPECT_EQ(at("outcome"), Value("crashed"));
  EXPECT_EQ(at("output"), Value("012"));
  EXPECT_EQ(at("same_behaviour"), Value(true));
  EXPECT_EQ(at("counts/main/blocks/%for.cond"), Value(4));
  EXPECT_NE(at("claims/ranges/checked"), Value(0));
}

TEST_F(CheckCommand, StopsAnEndlessLoop) {
  EXPECT_EQ(check("int main(void) { puts(\"go\"); for (unsigned i = 0;; i = (i + 1) % 5); }",
                  {"--json", "--time-limit", "0.2"})
                .status,
            0);
  EXPECT_EQ(at("outcome"), Value("timeout"));
  EXPECT_EQ(at("message"), Value("was stopped at the time limit of 0.2 s"));
  EXPECT_EQ(at("output"), Value("go\n"));
  EXPECT_EQ(at("same_behaviour"), Value(nullptr));
  EXPECT_NE(at("claims/ranges/checked"), Value(0));
}

TEST_F(CheckCommand, StopsAProgramThatOnlyWaits) {
  check("int pause(void); int main(void) { pause(); }", {"--json", "--time-limit", "0.01"});
  EXPECT_EQ(at("outcome"), Value("timeout"));
}

TEST_F(CheckCommand, LimitsOutputAndMemory) {
  check("int main(void) { for (;;) puts(\"again\"); }", {"--json", "--output-limit", "2"});
  EXPECT_EQ(at("message"), Value("was stopped at the output limit of 2 KB"));
  EXPECT_EQ(at("output").getAsString()->size(), 2048U);
  check("int main(void) { for (;;) *(volatile char *)malloc(1 << 20) = 1; }",
        {"--json", "--memory-limit", "16"});
  EXPECT_EQ(at("message"), Value("crashed at the memory limit of 16 MB"));
}

TEST_F(CheckCommand, NamesAMissingSymbolOnceItIsReached) {
  const std::string source =
      "int gvLayout(void); extern int absent;\n"
      "int f(int n) { puts(\"in\"); return n == 1 ? gvLayout() : n ? absent : 0; }";
  EXPECT_EQ(check(source, {"--args", "0"}).status, 0);
  const Finished finished = check(source, {"--args", "1", "--json"});
  EXPECT_EQ(finished.status, 2);
  EXPECT_THAT(finished.errors, HasSubstr("a.c: error: the program needs gvLayout"));
  EXPECT_EQ(at("output"), Value("in\n"));
  EXPECT_THAT(check(source, {"--args", "2"}).errors, HasSubstr("needs absent"));
}

TEST_F(CheckCommand, GivesEachRunAFolderThatGoes) {
  check(R"(char *getcwd(char *, unsigned long);
    int main(void) { fopen("made", "wx") ? fputs(getcwd(0, 0), stdout) : abort(); })",
        {"--json"});
  EXPECT_EQ(at("after/outcome"), Value("exited"));
  const std::string folder = at("output").getAsString()->str();
  EXPECT_THAT(folder, testing::StartsWith("/"));
  EXPECT_FALSE(std::filesystem::exists(folder));
}

TEST_F(CheckCommand, ExitsWithOneForAFalseClaim) {
  // Writing to a constant is undefined in a way that no probe sees.
  const std::string path = scratch.write("lie.ll", R"(
    @table = constant [2 x i32] [i32 1, i32 2], align 4
    declare i32 @mprotect(ptr, i64, i32)
    define i32 @f(i64 %i) {
      %page = call ptr @llvm.ptrmask(ptr @table, i64 -4096)
      call i32 @mprotect(ptr %page, i64 4096, i32 3)
      %at = getelementptr inbounds [2 x i32], ptr @table, i64 0, i64 %i
      store volatile i32 9, ptr %at
      %read = load i32, ptr %at
      ret i32 %read
    })");
  const Finished finished = passlab({"check", path, "--args", "0"});
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.output, HasSubstr("Violated: %read in f is claimed to be 1..2, but was 9."));
}

} // namespace
} // namespace passlab::test
