#include "app/window/manual.h"
#include "tests/window/user.h"

namespace passlab::test {
namespace {

TEST_F(Window, TheManualShowsEachPageThatTheReadmeLinksTo) {
  clickMenuItem("Manual");
  auto& pages = *find<Manual>().findChild<QListWidget*>();
  auto& view = *find<Manual>().findChild<views::LessonView*>();
  EXPECT_TRUE(view.toPlainText().startsWith("PassLab"));
  for (const QFileInfo& page : QDir(projectFile("docs").c_str()).entryInfoList({"*.md"})) {
    EXPECT_FALSE(view.toPlainText().contains("[No local"));
    pages.setCurrentRow(0);
    Q_EMIT view.linkChosen("docs/" + page.fileName());
    EXPECT_EQ(pages.currentItem()->data(Qt::UserRole).toString(), ":/docs/" + page.fileName());
    EXPECT_TRUE(view.toPlainText().startsWith(pages.currentItem()->text()));
  }
}

TEST_F(Window, TheManualLeadsIntoTheCourse) {
  clickMenuItem("Manual");
  Q_EMIT find<Manual>().findChild<views::LessonView*>()->linkChosen("samples/course/03-ssa.md");
  settle();
  EXPECT_FALSE(find<Manual>().isVisible());
  EXPECT_FALSE(playhead().isEmpty());
}

TEST(Manual, EveryLinkLeadsToAFileAndAHeading) {
  QFileInfoList pages = QDir(projectFile("docs").c_str()).entryInfoList({"*.md"});
  pages << QFileInfo(projectFile("README.md").c_str());
  const auto textOf = [](const QFileInfo& file) {
    return QString::fromStdString(contentsOf(file.filePath().toStdString()));
  };
  for (const QFileInfo& page : pages)
    for (const views::Anchor& link : views::anchorsIn(textOf(page))) {
      SCOPED_TRACE((page.fileName() + ": " + link.address).toStdString());
      const QUrl address(link.address);
      const QFileInfo target =
          address.path().isEmpty() ? page : QFileInfo(page.dir(), address.path());
      ASSERT_TRUE(target.exists());
      if (address.hasFragment() && target.suffix() == "md") {
        EXPECT_TRUE(
            textOf(target).toLower().replace(' ', '-').contains("#-" + address.fragment() + "\n"));
      }
    }
}

} // namespace
} // namespace passlab::test
