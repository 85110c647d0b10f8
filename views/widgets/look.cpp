#include "views/widgets/look.h"

#include <QApplication>
#include <QPalette>
#include <QRegularExpression>

namespace passlab::views {
namespace {

/// A size in "pt" is in pixels that grow with the type.
constexpr const char* sheet = R"(
QMenuBar, QMenu, QToolTip { font-family: Inter; font-size: 13pt; }
QMenuBar { background: $chrome; border-bottom: 1px solid $rule; padding: 0 4px; }
QMenuBar::item { padding: 4px 9px; }
QMenuBar::item:selected, QMenu::item:selected { background: $hover; color: $ink; }
QMenu { background: $paper; border: 1px solid $rule; padding: 4px 0; }
QMenu::item { padding: 5px 22px 5px 14px; }
QMenu::item:disabled { color: $faint; }
QMenu::separator { height: 1px; background: $rule; margin: 4px 0; }
QToolTip { background: $paper; color: $ink; border: 1px solid $rule; padding: 4px; }
QSplitter::handle { background: $rule; }

QFrame[kind=toolbar] { background: $chrome; border-bottom: 1px solid $rule; }
QFrame[kind=transport] { background: $chrome; border-top: 1px solid $rule; }
QFrame[kind=header] { background: $paper; border-bottom: 1px solid $hover;
                      min-height: 29pt; max-height: 29pt; }
QFrame[kind=page] { background: $chrome; }
QFrame[kind=popup] { background: $paper; border: 1px solid $border; }
QFrame[kind=info] { background: $addedFill; }
QFrame[kind=error] { background: $blamedFill; }
QFrame[kind=error] QLabel { color: $blamedInk; }

QTabBar { font-size: 12pt; font-weight: 600; }
QTabBar::tab { color: $faint; padding: 0 8px; height: 27pt; border: none;
               border-bottom: 2px solid transparent; }
QTabBar::tab:hover { color: $ink; }
QTabBar::tab:selected { color: $ink; border-bottom-color: $ink; }
QTabBar::tab:only-one { border-bottom-color: transparent; }
QTabBar[focused=true]::tab:selected { color: $addedInk; border-bottom-color: $addedStroke; }

QToolButton, QLineEdit { background: $paper; border: 1px solid $rule; border-radius: 6px;
                         padding: 4px 8px; }
QDialog QSpinBox, QDialog QPlainTextEdit { background: $paper; border: 1px solid $rule;
                                           border-radius: 6px; padding: 4px 6px; }
QDialog QSpinBox:focus, QDialog QPlainTextEdit:focus { border-color: $addedStroke; }
QToolButton:hover { background: $hover; }
QToolButton:focus, QLineEdit:focus { border-color: $addedStroke; }
QToolButton:disabled { color: $border; }
QToolButton::menu-indicator { image: none; width: 0; }
QToolButton:checked, QToolButton[kind=main] { background: $accent; color: $onAccent;
                                              border-color: $accent; }
QToolButton[kind=left] { border-top-right-radius: 0; border-bottom-right-radius: 0; }
QToolButton[kind=right] { border-top-left-radius: 0; border-bottom-left-radius: 0;
                          border-left: none; }
QToolButton[kind=flat] { border-color: transparent; color: $muted; padding: 1px 3px;
                         font-size: 12pt; }
QToolButton[kind=small], QLineEdit[kind=small] { padding: 1px 5px; font-size: 12pt;
                                                 border-radius: 4px; }
QPushButton[kind=link] { background: transparent; border: none; color: $addedInk; padding: 3px 0;
                         text-align: left; }
QPushButton[kind=link]:hover, QPushButton[kind=link]:focus { text-decoration: underline; }
QPushButton[kind=card] { background: $paper; border: 1px solid $rule; border-radius: 10px; }
QPushButton[kind=card]:hover, QPushButton[kind=card]:focus { border-color: $addedStroke; }
QListView::item { padding: 2px 4px; }
QCheckBox::indicator:unchecked { border: 1px solid $border; border-radius: 2px; }

QLabel[kind=muted] { color: $muted; }
QLabel[kind=product] { font-size: 34pt; font-weight: 700; }
QLabel[kind=lead] { font-size: 17pt; color: $muted; }
QLabel[kind=eyebrow] { font-size: 12pt; font-weight: 600; color: $currentInk; }
QLabel[kind=question] { font-size: 17pt; font-weight: 600; min-height: 52pt; }
*[isCode=true] { font-family: "JetBrains Mono", "DejaVu Sans Mono"; font-size: 13pt; }

QProgressBar { background: $rule; border: none; border-radius: 2px; max-height: 4px; }
QProgressBar::chunk { background: $addedStroke; border-radius: 2px; }
QScrollBar { background: $paper; width: 10px; height: 10px; }
QScrollBar::handle { background: $rule; border-radius: 3px; margin: 2px; }
QScrollBar::handle:vertical { min-height: 24px; }
QScrollBar::handle:horizontal { min-width: 24px; }
QScrollBar::handle:hover { background: $border; }
QScrollBar::add-line, QScrollBar::sub-line { width: 0; height: 0; }
QScrollBar::add-page, QScrollBar::sub-page { background: none; }
QAbstractScrollArea::corner { background: $paper; }
)";

QPalette paletteOf(const Theme& theme) {
  QPalette palette(theme.ink, theme.chrome, theme.paper, theme.plain.stroke, theme.rule, theme.ink,
                   theme.ink, theme.paper, theme.paper);
  palette.setColor(QPalette::Highlight, mixed(theme.added.fill, theme.added.stroke, 0.2));
  palette.setColor(QPalette::HighlightedText, theme.ink);
  palette.setColor(QPalette::PlaceholderText, theme.plain.stroke);
  palette.setColor(QPalette::AlternateBase, theme.chrome);
  palette.setColor(QPalette::Link, theme.added.ink);
  for (const QPalette::ColorRole role :
       {QPalette::Text, QPalette::ButtonText, QPalette::WindowText})
    palette.setColor(QPalette::Disabled, role, theme.plain.stroke);
  return palette;
}

} // namespace

double typeScale() {
  // Until a look is applied, the desktop's font has a size in points instead.
  const int pixels = QApplication::font().pixelSize();
  return pixels > 0 ? static_cast<double>(pixels) / faces::prose.pixels : 1;
}

int scaled(int pixels) {
  return qRound(pixels * typeScale());
}

void applyLook(const Theme& theme, int prosePixels) {
  const std::vector<std::pair<const char*, QColor>> colours{
      {"$paper", theme.paper},
      {"$chrome", theme.chrome},
      {"$rule", theme.rule},
      {"$hover", theme.plain.fill},
      {"$border", theme.plain.stroke},
      {"$ink", theme.ink},
      {"$muted", theme.mutedInk},
      {"$faint", mixed(theme.paper, theme.mutedInk, 0.85)},
      {"$accent", theme.accent},
      {"$onAccent", theme.accentInk},
      {"$addedFill", theme.added.fill},
      {"$addedStroke", theme.added.stroke},
      {"$addedInk", theme.added.ink},
      {"$blamedFill", theme.blamed.fill},
      {"$blamedInk", theme.blamed.ink},
      {"$currentInk", theme.current.ink}};
  QString filled = sheet;
  for (const auto& [name, colour] : colours)
    filled.replace(name, colour.name());
  QApplication::setFont(fontOf({false, prosePixels}));
  static const QRegularExpression size(R"((\d+)pt)");
  for (const QRegularExpressionMatch& match : size.globalMatch(sheet))
    filled.replace(" " + match.captured(), QString(" %1px").arg(scaled(match.captured(1).toInt())));
  QApplication::setPalette(paletteOf(theme));
  qApp->setStyleSheet(filled);
}

} // namespace passlab::views
