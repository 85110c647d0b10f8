#include "views/widgets/pane.h"

#include <QAction>

namespace passlab::views {

Pane::Pane() {
  tabs_->setDrawBase(false);
  tabs_->setExpanding(false);
  tabs_->setUsesScrollButtons(false);
  tabs_->setElideMode(Qt::ElideRight);
  tabs_->setFocusPolicy(Qt::NoFocus);
  connect(tabs_, &QTabBar::currentChanged, pages_, &QStackedWidget::setCurrentIndex);

  auto* header = new QFrame;
  header->setProperty("kind", "header");
  header->setLayout(header_);
  header_->setContentsMargins(4, 0, 6, 0);
  header_->setSpacing(0);
  header_->addWidget(tabs_);
  header_->addStretch();
  column_->setContentsMargins({});
  column_->setSpacing(0);
  column_->addWidget(header);
  column_->addWidget(pages_, 1);
}

void Pane::addTab(const QString& title, QWidget* page) {
  tabs_->addTab(withoutMnemonic(title));
  tabs_->setAccessibleName("Tabs of " + tabs_->tabText(0));
  tabs_->updateGeometry();
  if (page) {
    pages_->addWidget(page);
    page->setAccessibleName(title);
  }
}

void Pane::setTitle(int tab, const QString& title) {
  tabs_->setTabText(tab, withoutMnemonic(title));
  // A hidden bar would keep its old width.
  tabs_->updateGeometry();
}

void Pane::addControl(QWidget* control, bool isFirst) {
  header_->insertWidget(isFirst ? 2 : -1, control);
}

void Pane::addAbove(QWidget* widget) {
  column_->insertWidget(column_->indexOf(pages_), widget);
}

void Pane::addBelow(QWidget* widget) {
  column_->addWidget(widget);
}

Notice::Notice(const char* kind) : label_(makeLabel("")), button_(makeButton("")) {
  setProperty("kind", kind);
  label_->setWordWrap(true);
  label_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(12, 5, 8, 5);
  row->addWidget(label_, 1);
  row->addWidget(button_);
  connect(button_, &QToolButton::clicked, this, &Notice::accepted);
  hide();
}

void Notice::set(const QString& message, const QString& action) {
  label_->setText(message);
  button_->setText(action);
  button_->setVisible(!action.isEmpty());
  setVisible(!message.isEmpty());
}

QToolButton* makeButton(const QString& text, const char* kind) {
  auto* button = new QToolButton;
  button->setText(text);
  button->setProperty("kind", kind);
  button->setFocusPolicy(Qt::TabFocus);
  button->setPopupMode(QToolButton::InstantPopup);
  return button;
}

QToolButton* makeButton(QAction* action, const char* kind) {
  QToolButton* button = makeButton("", kind);
  button->setDefaultAction(action);
  button->setAccessibleName(action->text().remove('&'));
  return button;
}

QLabel* makeLabel(const QString& text, const char* kind) {
  auto* label = new QLabel(text);
  label->setTextFormat(Qt::PlainText);
  label->setProperty("kind", kind);
  return label;
}

QString withoutMnemonic(QString text) {
  return text.replace('&', "&&");
}

} // namespace passlab::views
