// The course, followed link by link in the window.
//
// A link's title holds words that its step must say, so each result that a lesson states is held
// against the pass. The links after "Your turn" are followed once the change is made.
#include "tests/window/user.h"

namespace passlab::test {
namespace {

using testing::HasSubstr;

std::vector<std::string> lessonFiles() {
  std::vector<std::string> names;
  for (const QString& name : QDir(projectFile("samples/course").c_str()).entryList({"*.md"}))
    names.push_back(name.toStdString());
  return names;
}

/// The arrow to a frontier runs across the tree, and must pass behind no node.
void expectRemarksInTheClear(const views::Scene& scene) {
  for (const views::Arrow& arrow : scene.arrows) {
    if (arrow.connection != layout::none)
      continue;
    const std::vector<layout::Point> route = scene.routeOf(arrow);
    for (std::size_t end = 1; end < route.size(); ++end) {
      const QRectF line =
          QRectF(QPointF(route[end - 1].x, route[end - 1].y), QPointF(route[end].x, route[end].y))
              .normalized();
      EXPECT_TRUE(scene.bounds().contains(line.adjusted(-7, -7, 7, 7)));
      for (const views::Box& box : scene.boxes)
        EXPECT_FALSE(box.rect.adjusted(2, 2, -2, -2).intersects(line.adjusted(-1, -1, 1, 1)));
    }
  }
}

class Course : public Window, public testing::WithParamInterface<std::string> {
protected:
  void makeTheChange(const QString& page) {
    const auto change = QRegularExpression("## Your turn.*change `(.*?)` to `(.*?)`",
                                           QRegularExpression::DotMatchesEverythingOption)
                            .match(page);
    ASSERT_EQ(editor().text().count(change.captured(1)), 1);
    QTextCursor place = editor().document()->find(change.captured(1));
    place.insertText(change.captured(2));
    settle();
  }

  void follow(const views::Anchor& anchor) {
    SCOPED_TRACE(anchor.address.toStdString());
    press(Qt::Key_Right, Qt::ControlModifier);
    ASSERT_FALSE(playhead().isEmpty());
    for (const views::Notice* notice : window.findChildren<views::Notice*>())
      EXPECT_FALSE(notice->isVisible() && notice->property("kind") == "error") << notices();
    EXPECT_EQ(anchor.title.isEmpty(), playhead().step() == 0);
    for (const QString& words : anchor.title.split(" … "))
      EXPECT_THAT(sentence(), HasSubstr(words.toStdString()));
    if (const auto& scene = window.workbench().graphs().view().scene())
      expectRemarksInTheClear(*scene);
  }
};

TEST_P(Course, SaysWhatThePassesSay) {
  const QString path = ":/samples/course/" + QString::fromStdString(GetParam());
  const QString page = readLesson(path);
  EXPECT_TRUE(page.section('\n', 2, 2).endsWith("?**")) << "a lesson opens with a question";
  open(path.toStdString());
  const views::LessonView& view = find<views::LessonView>();
  const qsizetype exercise = view.toPlainText().indexOf("Your turn");
  int checks = 0;
  for (const views::Anchor& anchor : view.anchors()) {
    if (isLesson(anchor.address)) {
      const std::vector<std::string> all = lessonFiles();
      EXPECT_EQ(anchor.address.toStdString(), *(std::ranges::find(all, GetParam()) + 1));
      continue;
    }
    if (anchor.start > exercise && checks++ == 0)
      makeTheChange(page);
    follow(anchor);
  }
  EXPECT_GE(view.anchors().size(), 8U);
  EXPECT_GE(checks, 1);
}

INSTANTIATE_TEST_SUITE_P(Lessons, Course, testing::ValuesIn(lessonFiles()),
                         [](const auto& lesson) { return "Lesson" + lesson.param.substr(0, 2); });

} // namespace
} // namespace passlab::test
