// How a lesson is decoded and typeset, and which files it may read.
#include "tests/window/user.h"

#include <QApplication>
#include <QMessageBox>

#include <filesystem>

namespace passlab::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class LessonFiles : public Window {
protected:
  LessonFiles() {
    std::filesystem::create_directory(scratch.path("lesson"));
    scratch.write("lesson/inside.c", "int inside(void) { return 0; }");
    scratch.write("outside.c", "int outside(void) { return 0; }");
    QObject::connect(&responder, &QTimer::timeout, [this] { answerQuestion(); });
    responder.start(10);
  }

  void answerQuestion() {
    auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget());
    if (!box)
      return;
    questions.push_back(box->text().toStdString());
    for (QAbstractButton* button : box->buttons())
      if (button->text() == answer)
        return button->click();
    box->close();
  }

  /// A program's includes are asked for after the engine replies, and then it compiles again.
  void waitForQuestions() {
    for (int round = 0; round < 3; ++round)
      settle();
  }
  void openLesson(const std::string& markdown) {
    open(scratch.write("lesson/lesson.md", markdown));
    waitForQuestions();
  }
  void followLink(const QString& address) {
    Q_EMIT page().linkChosen(address);
    waitForQuestions();
  }
  views::LessonView& page() { return find<views::LessonView>(); }
  std::string getPageText() { return page().toPlainText().toStdString(); }
  std::vector<std::string> listFunctions() {
    std::vector<std::string> symbols;
    for (const FunctionInfo& function : window.session().functions())
      symbols.push_back(function.symbol);
    return symbols;
  }

  QString answer = "Deny";
  std::vector<std::string> questions;
  QTimer responder;
};

TEST_F(LessonFiles, AnOutsideProgramOpensOnlyOnceAllowed) {
  openLesson("[a](../outside.c)");
  EXPECT_THAT(questions, ElementsAre(HasSubstr("/outside.c")));
  EXPECT_THAT(listFunctions(), ElementsAre("main"));
  answer = "Allow this file";
  followLink("../outside.c");
  EXPECT_THAT(listFunctions(), ElementsAre("outside"));
  followLink("inside.c");
  followLink("../outside.c");
  EXPECT_EQ(questions.size(), 2U);
  // A permission ends when another lesson is opened.
  openLesson("[a](../outside.c)");
  EXPECT_EQ(questions.size(), 3U);
}

TEST_F(LessonFiles, ASymlinkOrAnotherLessonCannotLeaveTheDirectory) {
  std::filesystem::create_symlink("../outside.c", scratch.path("lesson/link.c"));
  std::filesystem::create_directory_symlink("..", scratch.path("lesson/up"));
  scratch.write("outside.md", "Outside");
  openLesson("[a](inside.c)");
  for (const char* address : {"link.c", "up/outside.c", "%2E%2E/outside.c", "../outside.md"}) {
    questions.clear();
    followLink(address);
    EXPECT_THAT(questions, ElementsAre(HasSubstr("/outside."))) << address;
    EXPECT_THAT(listFunctions(), ElementsAre("inside"));
    EXPECT_EQ(getPageText(), "a");
  }
}

TEST_F(LessonFiles, ALinkedLessonKeepsTheFirstOnesDirectory) {
  std::filesystem::create_directory(scratch.path("lesson/part"));
  scratch.write("lesson/part/two.md", "[b](../inside.c)");
  openLesson("[a](part/two.md)");
  followLink("part/two.md");
  EXPECT_THAT(questions, IsEmpty());
  EXPECT_THAT(listFunctions(), ElementsAre("inside"));
}

TEST_F(LessonFiles, AnOutsideIncludeIsReadOnlyOnceAllowed) {
  scratch.write("lesson/f.c", "#include <stddef.h>\n#include \"../outside.c\"\n");
  openLesson("[a](f.c)");
  EXPECT_THAT(questions, ElementsAre(HasSubstr("/outside.c")));
  EXPECT_THAT(listFunctions(), IsEmpty());
  EXPECT_THAT(notices(), AllOf(HasSubstr("Line 2"), HasSubstr("was not read")));
  answer = "Allow all files";
  press(Qt::Key_F5);
  waitForQuestions();
  EXPECT_THAT(listFunctions(), ElementsAre("outside"));
  EXPECT_EQ(questions.size(), 2U);
}

TEST_F(LessonFiles, AProgramThatTheUserOpensIsNotRestricted) {
  openLesson("[a](inside.c)");
  open(scratch.write("lesson/f.c", "#include \"../outside.c\"\n"));
  EXPECT_THAT(listFunctions(), ElementsAre("outside"));
  EXPECT_THAT(questions, IsEmpty());
}

TEST_F(LessonFiles, ADraftKeepsTheRestriction) {
  const Draft draft{{{{"f.c", Language::C, "int x;"}}, {}, std::vector<std::string>{"/lesson"}}};
  DraftFile file;
  ASSERT_EQ(file.write(draft), "");
  EXPECT_EQ(file.read().value().input, draft.input);
  file.clear();
}

TEST_F(LessonFiles, AnOutsidePictureIsShownOnlyOnceAllowed) {
  QImage image(8, 8, QImage::Format_RGB32);
  image.fill(Qt::red);
  image.save(scratch.path("outside.png").c_str());
  std::filesystem::create_symlink("../outside.png", scratch.path("lesson/link.png"));
  const std::string markdown = "![a](../outside.png) ![b](link.png)";
  openLesson(markdown);
  EXPECT_EQ(getPageText(), "[Outside the lesson's directory: ../outside.png] "
                           "[Outside the lesson's directory: link.png]");
  answer = "Allow this file";
  openLesson(markdown);
  EXPECT_EQ(getPageText(), "\uFFFC \uFFFC");
  openLesson("![c](%2F" + scratch.path("outside.png") + ")");
  EXPECT_THAT(getPageText(), HasSubstr("No local PNG"));
  EXPECT_EQ(questions.size(), 2U);
}

TEST_F(LessonFiles, Utf16IsReadAndOtherEncodingsAreRefusedByName) {
  const QString text = "# φ\r\n\r\n" + QString(20'000, 'x');
  for (const auto encoding : {QStringConverter::Utf16LE, QStringConverter::Utf16BE}) {
    const QByteArray bytes =
        QStringEncoder(encoding, QStringConverter::Flag::WriteBom).encode(text);
    EXPECT_EQ(readLesson(scratch.write("a.md", bytes.toStdString()).c_str()), text);
  }
  openLesson(std::string("#\0 \0a\0", 6));
  openLesson("caf\xE9");
  EXPECT_THAT(questions, ElementsAre(HasSubstr("UTF-16"), HasSubstr("not valid UTF-8")));
}

TEST_F(LessonFiles, UnderscoresEmphasize) {
  openLesson("_one_ __two__ snake_case_name");
  EXPECT_EQ(getPageText(), "one two snake_case_name");
  const QTextCharFormat one = page().document()->find("one").charFormat();
  const QTextCharFormat two = page().document()->find("two").charFormat();
  EXPECT_TRUE(one.fontItalic());
  EXPECT_GT(two.fontWeight(), one.fontWeight());
  EXPECT_FALSE(one.fontUnderline() || two.fontUnderline());
}

TEST_F(LessonFiles, CommentsAreOmittedExceptInCode) {
  for (const auto& [markdown, expected] : std::vector<std::pair<std::string, std::string>>{
           {"φ <!-- x -->b<!-- x\nx\nx -->c", "φ bc"},
           {"a\n<!-- x\n\n[x](inside.c)\n```\n-->\nb", "a\nb"},
           {"> <!-- x\n> x -->\n> a", "a"},
           {"<!-- <b> /> -->\n\n`<!-- a -->` <!-- x -->", "<!-- a -->"},
           {"a\n\n<!-- x\n\nx", "a"},
           {"<div>\n<!-- x -->a</div>", "<div> a</div>"},
           {"`<!-- a -->` \\<!-- b --> <!-- c", "<!-- a --> <!-- b --> <!-- c"}}) {
    openLesson(markdown);
    EXPECT_EQ(getPageText(), expected);
    EXPECT_THAT(page().anchors(), IsEmpty());
  }
  openLesson("```\n<!-- a -->\n```");
  EXPECT_THAT(getPageText(), HasSubstr("<!-- a -->"));
}

} // namespace
} // namespace passlab::test
