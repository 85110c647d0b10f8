#include "app/window/manual.h"

#include <QHBoxLayout>
#include <QResource>
#include <QScrollBar>
#include <QTextBlock>

namespace passlab {
namespace {

constexpr const char* frontPage = ":/README.md";

QString contentsOf(const QString& path) {
  return QString::fromUtf8(QResource(path).uncompressedData());
}

QString targetOf(const QString& address, const QString& page) {
  const QString path = QUrl(address).path();
  return path.isEmpty() ? page : QDir::cleanPath(QFileInfo(page).dir().filePath(path));
}

} // namespace

Manual::Manual(views::Playhead& playhead, QWidget* parent, LessonOpener openLesson)
    : QDialog(parent), view_(new views::LessonView(playhead)), openLesson_(std::move(openLesson)) {
  setWindowTitle("Manual");
  pages_->setAccessibleName("Pages");
  pages_->setFrameShape(QFrame::NoFrame);
  pages_->setSpacing(3);
  view_->setAccessibleName("Page");
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->setSpacing(1);
  row->addWidget(pages_, 2);
  row->addWidget(view_, 7);
  connect(pages_, &QListWidget::currentItemChanged, this,
          [this](const QListWidgetItem* page) { showPage(page->data(Qt::UserRole).toString()); });
  connect(view_, &views::LessonView::linkChosen, this, &Manual::follow);
  resize(QSize(1100, 800).boundedTo(parent->size() * 0.92));
  listPages();
  pages_->setCurrentRow(0);
}

void Manual::present() {
  show();
  raise();
  activateWindow();
}

void Manual::listPages() {
  QStringList paths{frontPage};
  // The README's table of pages, and then the page of each pass.
  for (const auto& [page, start] : {std::pair(frontPage, "## Manual"), {":/docs/passes.md", "|"}})
    for (const views::Anchor& link : views::anchorsIn(contentsOf(page).section(start, 1)))
      paths << targetOf(link.address, page);
  paths.removeDuplicates();
  for (const QString& path : paths)
    if (path.endsWith(".md") && QFile::exists(path)) {
      const QString title = contentsOf(path).section('\n', 0, 0).section(' ', 1);
      (new QListWidgetItem(title, pages_))->setData(Qt::UserRole, path);
    }
}

void Manual::showPage(const QString& path) {
  path_ = path;
  view_->load(contentsOf(path), QFileInfo(path).dir(),
              [](const QString& picture) { return picture.startsWith(':'); });
}

void Manual::follow(const QString& address) {
  const QString target = targetOf(address, path_);
  if (target.startsWith(":/samples/")) {
    hide();
    openLesson_(target);
    return;
  }
  for (int row = 0; row < pages_->count(); ++row)
    if (pages_->item(row)->data(Qt::UserRole) == target)
      pages_->setCurrentRow(row);

  const QString section = QUrl(address).fragment();
  for (QTextBlock block = view_->document()->begin(); block.isValid(); block = block.next())
    if (block.blockFormat().headingLevel() > 0 &&
        block.text().toLower().replace(' ', '-') == section) {
      QScrollBar& bar = *view_->verticalScrollBar();
      bar.setValue(bar.value() + view_->cursorRect(QTextCursor(block)).top());
    }
}

} // namespace passlab
