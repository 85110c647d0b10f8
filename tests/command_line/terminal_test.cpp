#include "system/terminal.h"
#include "tests/support/programs.h"

#include <gmock/gmock.h>

#include <filesystem>

namespace passlab::test {
namespace {

using os::escapeControlCharacters;
using testing::HasSubstr;
using testing::Not;

TEST(Terminal, EscapesControlCharactersAndKeepsText) {
  EXPECT_EQ(escapeControlCharacters("a\tß→😀\\"), "a\tß→😀\\");
  EXPECT_EQ(escapeControlCharacters("\x1B[2J\r\n\x7F"), R"(\x1B[2J\x0D\x0A\x7F)");
  EXPECT_EQ(escapeControlCharacters("\u009B\u2028"), R"(\u009B\u2028)");
  // A lone continuation byte, an overlong ESC, a surrogate and a truncated sequence.
  EXPECT_EQ(escapeControlCharacters("\x9B \xC0\x9B \xED\xA0\x80 \xE2\x86"),
            R"(\x9B \xC0\x9B \xED\xA0\x80 \xE2\x86)");
}

void expectNoControlCharacters(const Finished& finished) {
  for (const char* control : {"\x1B", "\u009B", "\x7F", "\r"})
    EXPECT_THAT(finished.output + finished.errors, Not(HasSubstr(control)));
}

TEST(Terminal, NoCommandPrintsAControlCharacterOfAName) {
  const Scratch scratch;
  const std::string program = scratch.write("a\x1B.ll", R"(source_filename = "a"
    define i32 @"f\1B\C2\9B\7F\0D\0Aforged"() {
    "b\1B":
      %"p\1B" = alloca i32
      %q = alloca i32
      store i32 1, ptr %"p\1B"
      store i32 2, ptr %q
      %"v\1B" = load i32, ptr %"p\1B"
      ret i32 %"v\1B"
    })");
  const std::string answers = scratch.write("answers.json", R"({"passes": [{"pass": "dominators",
      "functions": {"f\u001b\u009b\u007f\r\nforged": {"idom": {"%\u001b\u009b": "%\u007f"}}}}]})");
  const std::vector<std::vector<std::string>> commands{
      {"analyze", program},
      {"steps", program},
      {"steps", program, "--notation", "textbook"},
      {"alias", program, "--all"},
      {"alias", program, "q", "q"},
      {"compare", program},
      {"check", program, "--verbose"},
      {"mark", program, answers},
      {"analyze", program, "--function", "absent\x1B"},
      {"analyze", program, "--bad\x1B"},
      {"analyze", program, "--passes", "llvm(\x1B)"},
      {"analyze", scratch.path("absent\x1B.c")},
      {"analyze", scratch.write("b\x1B.c", "#error \x1B\n")}};
  for (std::vector<std::string> command : commands)
    for (const bool isJson : {false, true}) {
      if (isJson)
        command.emplace_back("--json");
      SCOPED_TRACE(testing::PrintToString(command));
      const Finished finished = passlab(command);
      EXPECT_NE(finished.output + finished.errors, "");
      EXPECT_THAT(finished.output + finished.errors, Not(HasSubstr("\nforged")));
      expectNoControlCharacters(finished);
    }
  EXPECT_THAT(passlab({"analyze", program}).output, HasSubstr(R"(f\x1B\u009B\x7F\x0D\x0Aforged)"));
  expectNoControlCharacters(passlab({"transform", program, "-o", "-"}));
}

TEST(Terminal, AProgramsOutputIsEscapedAsTextAndExactInJson) {
  const Scratch scratch;
  const std::string program = scratch.write("a.c", R"(#include <stdio.h>
    int main(void) { fputs("\033[2J\302\233\177£", stdout); fputs("\r", stderr); })");
  const Finished text = passlab({"check", program});
  expectNoControlCharacters(text);
  EXPECT_THAT(text.output, HasSubstr(R"(| \x1B[2J\u009B\x7F£)"));
  const Finished json = passlab({"check", program, "--json"});
  expectNoControlCharacters(json);
  EXPECT_EQ(parseJson(json.output).getAsObject()->getString("output")->str(), "\x1B[2J\u009B\x7F£");
}

TEST(Terminal, CommandsPrintOnlyThroughTheEscapingFunctions) {
  std::size_t fileCount = 0;
  for (const std::filesystem::path& path :
       std::filesystem::directory_iterator(projectFile("app/commands"))) {
    ++fileCount;
    for (const char* stream : {"llvm::outs()", "llvm::errs()", "std::cout"})
      EXPECT_TRUE(path.stem() == "terminal" || !contentsOf(path).contains(stream))
          << path << " uses " << stream << "; see app/commands/terminal.h";
  }
  EXPECT_GT(fileCount, 10U);
}

} // namespace
} // namespace passlab::test
