// Lessons that an instructor writes, and the links in them.
#include "app/commands/commands.h"
#include "tests/window/user.h"

#include <QClipboard>

namespace passlab::test {
namespace {

using testing::HasSubstr;
using testing::StartsWith;

class Lesson : public Window {
protected:
  Lesson() { scratch.write("sum.c", contentsOf(projectFile("samples/local-refs/sum_even.c"))); }

  views::LessonView& page() { return find<views::LessonView>(); }
  void openLesson(const std::string& markdown) { open(scratch.write("lesson.md", markdown)); }
  /// Of a lesson that has only this link, after one to the program.
  void follow(const std::string& address) {
    openLesson("[first](sum.c), and [this link](" + address + ")");
    clickLink(1);
  }
  void clickLink(std::size_t index) {
    QTextCursor within(page().document());
    within.setPosition(page().anchors().at(index).start + 2);
    click(*page().viewport(), page().cursorRect(within).center());
  }
  std::string copiedLink() {
    press(Qt::Key_L, Qt::ControlModifier);
    return QGuiApplication::clipboard()->text().toStdString();
  }
  std::string graph() {
    return playhead().trace()[window.workbench().graphs().subject().value()].name;
  }
};

TEST_F(Lesson, TheStartPageLeadsIntoTheCourse) {
  clickButton("The course");
  EXPECT_THAT(page().toPlainText().toStdString(), StartsWith("1. Dominators"));
  EXPECT_TRUE(page().isVisible() && editor().isVisible());
  EXPECT_EQ(playhead().trace().function, "find");
  clickMenuItem("2. Dominance frontiers");
  EXPECT_EQ(playhead().trace().function, "frontiers");
}

TEST_F(Lesson, ALinkOpensItsMoment) {
  follow("sum.c#function=sum_even&pass=local-refs&step=place-phi:2&view=loop-tree&notation=llvm");
  EXPECT_THAT(sentence(), HasSubstr("φ in %for.cond"));
  EXPECT_EQ(graph(), "loop-tree");
  EXPECT_EQ(notices(), "");
  press(Qt::Key_Left);
  EXPECT_THAT(sentence(), HasSubstr("φ in %if.end"));
}

TEST_F(Lesson, TheCommandLineTakesALinkOrALesson) {
  const auto start = [&](const std::string& word) {
    window.open(followLink(parseArguments({word}).arguments.value()));
    settle();
  };
  start(scratch.path("sum.c#ssa=minimal&pass=local-refs&step=place-phi:1"));
  EXPECT_THAT(sentence(), HasSubstr("Minimal SSA does not ask"));
  start(scratch.write("first.md", "[a](gone.c) [b](sum.c#pass=loops) [c](sum.c)"));
  EXPECT_EQ(pass(), "loops");
  start(scratch.write("words.md", "# Only words"));
  EXPECT_EQ(page().toPlainText(), "Only words");
  EXPECT_THAT(passlab({"steps", scratch.path("sum.c#passes=loops")}).output, StartsWith("Loops"));
  EXPECT_EQ(passlab({"steps", scratch.path("sum.c#passes=llvm(gvn)")}).status, 2);
}

TEST_F(Lesson, ACopiedLinkLeadsBack) {
  follow("sum.c#passes=local-refs,ranges&ssa=minimal&assume=n=1..9&pass=ranges");
  press(Qt::Key_Left, {}, 3);
  clickTab("Loop tree");
  const std::string said = sentence();
  const std::string link = copiedLink();
  EXPECT_THAT(notices(), HasSubstr("on the clipboard"));
  follow(link);
  EXPECT_EQ(sentence(), said);
  EXPECT_EQ(graph(), "loop-tree");
  EXPECT_EQ(copiedLink(), link);
}

TEST_F(Lesson, AStaleLinkSaysSoAndOpensTheNearestMoment) {
  for (const auto& [keys, said, why] : std::vector<std::array<std::string, 3>>{
           {"pass=local-refs&step=place-phi:9", "i: φ in for.cond", "only 3 steps"},
           {"pass=loops&step=999", "The loop tree is complete", "nearest"},
           {"pass=dominators&step=gone:1", "entry is number 1", "no step of the kind"},
           {"function=gone&pass=loops", "The loop tree is complete", "gone"},
           {"assume=gone=1..2&pass=loops", "The loop tree is complete", "gone"},
           {"pass=loops&view=gone", "The loop tree is complete", "no view"},
           {"pass=gone", "sum_even", "not among those that run"}}) {
    follow("sum.c#" + keys);
    EXPECT_THAT(sentence(), HasSubstr(said)) << keys;
    EXPECT_THAT(notices(), HasSubstr(why)) << keys;
  }
}

TEST_F(Lesson, CannotReachBeyondProgramsAndLessons) {
  scratch.write("notes.txt", "");
  for (const auto& [address, why] : std::vector<std::pair<std::string, std::string>>{
           {"https://example.invalid/sum.c", "only files that lie relative"},
           {"file://" + scratch.path("sum.c"), "only files that lie relative"},
           {scratch.path("sum.c"), "only files that lie relative"},
           {"%2F" + scratch.path("sum.c"), "only files that lie relative"},
           {"notes.txt", "only programs and other lessons"},
           {"gone.c", "no such file"},
           {"sum.c#passes=llvm(dot-cfg)", "LLVM pipeline"},
           {"sum.c#flags=-DX", "no key"}}) {
    follow(address);
    EXPECT_THAT(notices(), HasSubstr(why)) << address;
    EXPECT_EQ(playhead().step(), 0U);
  }
}

TEST_F(Lesson, OpensAProgramWithoutRunningIt) {
  scratch.write("marks.c", "#include <stdio.h>\nint main(void) { fopen(\"" + scratch.path("ran") +
                               "\", \"w\"); }");
  follow("marks.c#pass=check");
  EXPECT_EQ(playhead().trace().function, "main");
  EXPECT_FALSE(window.session().hasFindings() || QFile::exists(scratch.path("ran").c_str()));
}

TEST_F(Lesson, ShowsLocalPicturesOnlyAndNoHtml) {
  QImage wide(3000, 30, QImage::Format_RGB32);
  wide.fill(Qt::red);
  wide.save(scratch.path("wide.png").c_str());
  openLesson("![a](wide.png) ![b](https://example.invalid/b.png) <img src='wide.png'> <b>c</b>");
  EXPECT_EQ(page().toPlainText().toStdString(),
            "\uFFFC [No local PNG, JPEG or GIF file: https://example.invalid/b.png] "
            "<img src='wide.png'> <b>c</b>");
  EXPECT_LE(page().document()->idealWidth(), page().viewport()->width());
  for (const std::string& text : {std::string(33000, 'x'), std::string(1001, '\n')})
    EXPECT_THROW(readLesson(scratch.write("long.md", text).c_str()), InputError);
}

TEST_F(Lesson, AShrunkPictureBlendsItsThinLines) {
  QImage stripes(1500, 300, QImage::Format_RGB32);
  for (int x = 0; x < stripes.width(); ++x)
    for (int y = 0; y < stripes.height(); ++y)
      stripes.setPixelColor(x, y, x % 2 ? Qt::white : Qt::black);
  stripes.save(scratch.path("stripes.png").c_str());
  openLesson("![stripes](stripes.png)");
  EXPECT_NEAR(page().viewport()->grab().toImage().pixelColor(60, 30).lightness(), 128, 40);
}

TEST_F(Lesson, KeepsTheStudentsChangesUntilTheyAskOtherwise) {
  follow("sum.c#passes=loops&pass=loops");
  const QString original = editor().text();
  editor().document()->find("total += i;").insertText("while (n--) total++;");
  settle();
  clickLink(0);
  clickLink(1);
  EXPECT_THAT(sentence(), HasSubstr("2 natural loops"));
  clickButton("Restore it");
  EXPECT_EQ(editor().text(), original);
  EXPECT_THAT(sentence(), HasSubstr("1 natural loop"));
  EXPECT_EQ(notices(), "");
}

TEST_F(Lesson, AGraphRecoversFromEachTypingMistake) {
  open(scratch.write("g.dot", "digraph { A -> B }"));
  for (const auto& [wrong, message] : std::vector<std::pair<const char*, const char*>>{
           {"digraph {\n A -> }", "syntax error"},
           {"digraph { \"A", "has no closing \""},
           {"digraph { /* A", "has no closing */"},
           {"digraph { <A", "has no closing '>'"},
           {"digraph { subgraph { A -> ", "syntax error"}}) {
    editor().setPlainText(wrong);
    settle();
    EXPECT_THAT(notices(), HasSubstr(message)) << wrong;
    editor().setPlainText("digraph { A -> B -> C }");
    settle();
    EXPECT_EQ(notices(), "") << wrong;
    EXPECT_EQ(playhead().moment()->after().listing.order.size(), 3U);
  }
}

} // namespace
} // namespace passlab::test
