#include "views/widgets/picker.h"

#include "views/widgets/look.h"

#include <QBoxLayout>
#include <QKeyEvent>
#include <QLineEdit>
#include <QListView>
#include <QScreen>
#include <QSortFilterProxyModel>
#include <QStringListModel>

namespace passlab::views {
namespace {

class Picker : public QFrame {
public:
  Picker(QWidget& anchor, const QString& prompt, const QStringList& items, int current,
         std::function<void(int)> picked)
      : QFrame(&anchor, Qt::Popup), picked_(std::move(picked)) {
    setAttribute(Qt::WA_DeleteOnClose);
    setProperty("kind", "popup");
    matching_->setSourceModel(new QStringListModel(items, this));
    matching_->setFilterCaseSensitivity(Qt::CaseInsensitive);
    list_->setModel(matching_);
    list_->setProperty("isCode", true);
    list_->setAccessibleName("Choices");
    list_->setUniformItemSizes(true);
    list_->setFrameShape(QFrame::NoFrame);
    list_->setFocusPolicy(Qt::NoFocus);
    list_->setEditTriggers(QListView::NoEditTriggers);
    list_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list_->setCurrentIndex(matching_->index(std::max(0, current), 0));
    filter_->setPlaceholderText(prompt);
    filter_->setAccessibleName(prompt);

    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(6, 6, 6, 6);
    column->addWidget(filter_);
    column->addWidget(list_);
    connect(filter_, &QLineEdit::textChanged, this, &Picker::narrow);
    connect(filter_, &QLineEdit::returnPressed, this, [this] { accept(list_->currentIndex()); });
    connect(list_, &QListView::clicked, this, &Picker::accept);

    list_->ensurePolished();
    resize(scaled(420), scaled(56) + std::clamp<int>(items.size(), 2, 14) *
                                         std::max(20, list_->sizeHintForRow(0)));
    const QRect screen = anchor.screen()->availableGeometry();
    const QPoint corner = anchor.mapToGlobal(QPoint(0, anchor.height() + 2));
    move(std::min(corner.x(), screen.right() - width()),
         std::min(corner.y(), screen.bottom() - height()));
    filter_->setFocus();
  }

private:
  /// A name typed in full wins over longer ones that contain it.
  void narrow(const QString& text) {
    matching_->setFilterFixedString(text);
    const QModelIndex first = matching_->index(0, 0);
    list_->setCurrentIndex(
        matching_->match(first, Qt::DisplayRole, text, 1, Qt::MatchExactly).value(0, first));
  }

  void accept(const QModelIndex& index) {
    if (!index.isValid())
      return;
    close();
    picked_(matching_->mapToSource(index).row());
  }

  void keyPressEvent(QKeyEvent* event) override {
    const int key = event->key();
    const int move = key == Qt::Key_Down       ? 1
                     : key == Qt::Key_Up       ? -1
                     : key == Qt::Key_PageDown ? 12
                     : key == Qt::Key_PageUp   ? -12
                                               : 0;
    if (move == 0 || matching_->rowCount() == 0) {
      QFrame::keyPressEvent(event);
      return;
    }
    list_->setCurrentIndex(matching_->index(
        std::clamp(list_->currentIndex().row() + move, 0, matching_->rowCount() - 1), 0));
  }

  std::function<void(int)> picked_;
  QLineEdit* filter_ = new QLineEdit;
  QListView* list_ = new QListView;
  QSortFilterProxyModel* matching_ = new QSortFilterProxyModel(this);
};

} // namespace

void pick(QWidget& anchor, const QString& prompt, const QStringList& items, int current,
          const std::function<void(int)>& picked) {
  (new Picker(anchor, prompt, items, current, picked))->show();
}

} // namespace passlab::views
