// A document gives back the bytes that it got, and a new one is named for its language.
#include "app/window/document.h"
#include "tests/window/user.h"

namespace passlab::test {
namespace {

TEST(Documents, GiveBackTheBytesThatTheyGot) {
  using namespace std::string_literals;
  for (const std::string& bytes :
       {""s, "a\nb"s, "a\r\nb\nc\rd\r\n\n"s, "\xEF\xBB\xBF"s, "\xEF\xBB\xBF\xEF\xBB\xBFx"s,
        "\xEF\xBB\xBF bad \xE9\n"s, "a\xE2\x80\xA9z\xEF\xB7\x90\n"s, "cut \xC3"s,
        "\xFF\xFEx\0\r\0\n\0"s, "\xFE\xFF\0x\0\n"s, "\xFF\xFEx\0y"s, "a\0b\n"s}) {
    const Document document({"a.c", Language::C, bytes}, true);
    views::Playhead playhead;
    views::SourceEditor editor(playhead);
    editor.load(document.text(), views::Syntax::C);
    EXPECT_EQ(document.fileOf(editor.text()).contents, bytes);
  }
}

TEST(Documents, EachLineKeepsItsEnd) {
  const Document mixed({"a.c", Language::C, "a\r\nb\nc\r\nd\re\r\nf\n"}, true);
  EXPECT_EQ(mixed.fileOf("a\nB\nc\nd\ne\nf\n").contents, "a\r\nB\nc\r\nd\re\r\nf\n");
  EXPECT_EQ(mixed.fileOf("new\na\nb\nd\nx\ny\ne\nf\n").contents,
            "new\r\na\r\nb\nd\rx\r\ny\r\ne\r\nf\n");
  EXPECT_EQ(mixed.fileOf("b\n").contents, "b\n");
}

TEST(Documents, ANewOnesLanguageFollowsItsText) {
  for (const auto& [text, name] : std::vector<std::array<const char*, 2>>{
           {"#include <stdio.h>\nint f(int a, int b) { if (a & b) { g(a & b, 1); } }",
            "untitled.c"},
           {"// like std::max, define it @ home\nint class;", "untitled.c"},
           {"#include <vector>\n", "untitled.cpp"},
           {"void swap(int& a, int& b) {}", "untitled.cpp"},
           {"int f() { return std::max(1, 2); }", "untitled.cpp"},
           {"; a::b\ndefine void @f() {", "untitled.ll"},
           {"\x1B[1mdefine\x1B[0m void @f() {", "untitled.ll"},
           {"1\u00A0 digraph { A -> B }", "untitled.dot"},
           {"digraph { A -> B }", "untitled.dot"}})
    EXPECT_EQ(untitledFile(text).path, name) << text;
}

} // namespace
} // namespace passlab::test
