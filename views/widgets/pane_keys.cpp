#include "views/widgets/pane_keys.h"

#include <QApplication>
#include <QStyle>

namespace passlab::views {
namespace {

/// In reading order: down each column, from the left.
std::vector<Pane*> panesIn(QWidget& parent) {
  std::vector<Pane*> panes;
  for (QWidget* widget : parent.findChildren<QWidget*>())
    if (auto* pane = dynamic_cast<Pane*>(widget); pane && pane->isVisible())
      panes.push_back(pane);
  std::ranges::sort(panes, {}, [&](const Pane* pane) {
    const QPoint corner = pane->mapTo(&parent, QPoint());
    return std::pair(corner.x(), corner.y());
  });
  return panes;
}

std::size_t focusedAmong(const std::vector<Pane*>& panes) {
  const auto found = std::ranges::find_if(
      panes, [](const Pane* pane) { return pane->isAncestorOf(QApplication::focusWidget()); });
  return found == panes.end() ? 0 : found - panes.begin();
}

void mark(QTabBar& tabs, bool isFocused) {
  tabs.setProperty("focused", isFocused);
  tabs.style()->unpolish(&tabs);
  tabs.style()->polish(&tabs);
  tabs.update();
}

void enter(Pane& pane) {
  pane.findChild<QStackedWidget*>()->currentWidget()->setFocus(Qt::ShortcutFocusReason);
  mark(pane.tabs(), true);
  QObject::connect(
      qApp, &QApplication::focusChanged, &pane, [&pane] { mark(pane.tabs(), false); },
      Qt::SingleShotConnection);
}

} // namespace

void moveToPane(QWidget& parent, int direction) {
  const std::vector<Pane*> panes = panesIn(parent);
  enter(*panes[(focusedAmong(panes) + panes.size() + direction) % panes.size()]);
}

void moveToNextTab(QWidget& parent) {
  const std::vector<Pane*> panes = panesIn(parent);
  Pane& pane = *panes[focusedAmong(panes)];
  QTabBar& tabs = pane.tabs();
  const int next = (tabs.currentIndex() + 1) % tabs.count();
  Q_EMIT tabs.tabBarClicked(next);
  tabs.setCurrentIndex(next);
  enter(pane);
}

} // namespace passlab::views
