#include "app/window/actions.h"

#include <QActionGroup>

namespace passlab {
namespace {

QAction* add(QMenu& menu, const QString& text, const QList<QKeySequence>& keys = {},
             const QString& onButton = {}) {
  QAction* action = menu.addAction(text);
  action->setShortcuts(keys);
  if (!keys.empty())
    action->setToolTip(action->toolTip() + " (" + keys[0].toString(QKeySequence::NativeText) + ")");
  if (!onButton.isEmpty())
    action->setIconText(onButton);
  return action;
}

void makeExclusive(const QList<QAction*>& choices) {
  auto* group = new QActionGroup(choices.front());
  for (QAction* choice : choices) {
    choice->setCheckable(true);
    group->addAction(choice);
  }
  choices.front()->setChecked(true);
}

} // namespace

Actions::Actions(QMenuBar& bar) {
  addFileMenu(*bar.addMenu("&File"));
  addEditMenu(*bar.addMenu("&Edit"));
  addViewMenu(*bar.addMenu("&View"));
  addStepMenu(*bar.addMenu("&Step"));
  addPassesMenu(*bar.addMenu("&Passes"));
  check = add(*bar.addMenu("&Run"), "&Run and check…", {Qt::CTRL | Qt::Key_R}, "Run and check");
  needProgram << check;
  addLessonsMenu(*bar.addMenu("&Lessons"));
  QMenu& help = *bar.addMenu("&Help");
  manual = add(help, "&Manual", {Qt::SHIFT | Qt::Key_F1});
  keys = add(help, "&Keys", {Qt::Key_F1});
  about = add(help, "&About PassLab");
}

void Actions::addFileMenu(QMenu& menu) {
  create = add(menu, "&New", {Qt::CTRL | Qt::Key_N});
  open = add(menu, "&Open…", {Qt::CTRL | Qt::Key_O}, "Open");
  samples = menu.addMenu("Sa&mples");
  startPage = add(menu, "S&tart page");
  startPage->setCheckable(true);
  menu.addSeparator();
  save = add(menu, "&Save", {Qt::CTRL | Qt::Key_S});
  saveAs = add(menu, "Save &as…", {Qt::CTRL | Qt::SHIFT | Qt::Key_S});
  rerun = add(menu, "&Compile again", {Qt::Key_F5});
  exports = menu.addMenu("&Export");
  menu.addSeparator();
  quit = add(menu, "&Quit", {Qt::CTRL | Qt::Key_Q});
  needProgram << save << saveAs << rerun;
}

void Actions::addEditMenu(QMenu& menu) {
  undo = add(menu, "&Undo", {QKeySequence::Undo});
  redo = add(menu, "&Redo", {QKeySequence::Redo});
  menu.addSeparator();
  cut = add(menu, "Cu&t", {QKeySequence::Cut});
  copy = add(menu, "&Copy", {QKeySequence::Copy});
  paste = add(menu, "&Paste", {QKeySequence::Paste});
  menu.addSeparator();
  editSource = add(menu, "&Edit the source", {Qt::Key_E});
  escape = add(menu, "&Leave the text, or deselect", {Qt::Key_Escape});
  find = add(menu, "&Find…", {Qt::CTRL | Qt::Key_F});
  needProgram << menu.actions();
}

void Actions::addViewMenu(QMenu& menu) {
  pickFunction = add(menu, "F&unction…", {Qt::CTRL | Qt::Key_P});
  menu.addSeparator();
  textbook = add(menu, "&Textbook notation", {Qt::Key_T}, "Textbook");
  llvm = add(menu, "LLVM &IR", {Qt::Key_L});
  makeExclusive({textbook, llvm});
  details = add(menu, "&Attributes and metadata");
  details->setCheckable(true);
  menu.addSeparator();
  zoomIn = add(menu, "Zoom i&n", {Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal});
  zoomOut = add(menu, "Zoom &out", {Qt::CTRL | Qt::Key_Minus});
  fit = add(menu, "&Fit", {Qt::Key_F});
  fold = add(menu, "Fold or unfold the &block", {Qt::Key_Z});
  foldAll = add(menu, "Unfold all, or return to the over&view", {Qt::SHIFT | Qt::Key_Z});
  menu.addSeparator();
  nextPane = add(menu, "Ne&xt pane", {Qt::Key_F6});
  backPane = add(menu, "Previous pan&e", {Qt::SHIFT | Qt::Key_F6});
  nextTab = add(menu, "Next tab of t&he pane", {Qt::CTRL | Qt::Key_Tab});
  menu.addSeparator();
  present = add(menu, "&Present", {Qt::Key_F11});
  present->setCheckable(true);
  needProgram << menu.actions();
  largerType = add(menu, "La&rger type", {Qt::CTRL | Qt::Key_BracketRight});
  smallerType = add(menu, "&Smaller type", {Qt::CTRL | Qt::Key_BracketLeft});
  light = add(menu, "&Light");
  dark = add(menu, "&Dark");
  makeExclusive({light, dark});
}

void Actions::addStepMenu(QMenu& menu) {
  next = add(menu, "&Next step", {Qt::Key_Right}, "→");
  back = add(menu, "&Previous step", {Qt::Key_Left}, "←");
  nextChapter = add(menu, "Next &chapter", {Qt::SHIFT | Qt::Key_Right}, "⇥");
  backChapter = add(menu, "Previous c&hapter", {Qt::SHIFT | Qt::Key_Left}, "⇤");
  nextPass = add(menu, "Next p&ass", {Qt::Key_PageDown});
  backPass = add(menu, "Previous pa&ss", {Qt::Key_PageUp});
  first = add(menu, "&First step", {Qt::Key_Home});
  last = add(menu, "&Last step", {Qt::Key_End});
  menu.addSeparator();
  nextTouch = add(menu, "Next step about the selection", {Qt::Key_BracketRight});
  backTouch = add(menu, "Previous step about the selection", {Qt::Key_BracketLeft});
  menu.addSeparator();
  play = add(menu, "Pla&y", {Qt::Key_Space}, "▶  Play");
  play->setCheckable(true);
  QMenu& speed = *menu.addMenu("Spee&d");
  slow = add(speed, "&Slow");
  steady = add(speed, "S&teady");
  fast = add(speed, "&Fast");
  makeExclusive({steady, slow, fast});
  menu.addSeparator();
  predict = add(menu, "Predict &each decision", {Qt::Key_P}, "Predict");
  predict->setCheckable(true);
  needProgram << menu.actions();
}

void Actions::addPassesMenu(QMenu& menu) {
  passes = &menu;
  menu.addSeparator();
  addPipeline = add(menu, "Add an &LLVM pipeline…");
  menu.addSeparator();
  pruned = add(menu, "&Pruned SSA");
  minimal = add(menu, "&Minimal SSA");
  makeExclusive({pruned, minimal});
  menu.addSeparator();
  stratified = add(menu, "&Stratified alias sets");
  steensgaard = add(menu, "S&teensgaard's alias sets");
  makeExclusive({stratified, steensgaard});
  menu.addSeparator();
  askAlias = add(menu, "&Ask whether two pointers alias…", {Qt::Key_A});
  assume = add(menu, "Assume a &range…", {Qt::Key_R});
  needProgram << menu.actions();
}

void Actions::addLessonsMenu(QMenu& menu) {
  lessons = &menu;
  nextLink = add(menu, "&Next link of the lesson", {Qt::CTRL | Qt::Key_Right});
  backLink = add(menu, "&Previous link of the lesson", {Qt::CTRL | Qt::Key_Left});
  copyLink = add(menu, "&Copy link to this step", {Qt::CTRL | Qt::Key_L});
  needProgram << menu.actions();
  menu.addSeparator();
}

QString describeKeys(const QMenuBar& bar) {
  QStringList cells;
  for (const QAction* action : bar.findChildren<QAction*>())
    if (!action->shortcut().isEmpty())
      cells << "<td><b>" + action->shortcut().toString(QKeySequence::NativeText).toHtmlEscaped() +
                   "</b></td><td>" + action->text().remove('&').toHtmlEscaped() + "</td>";
  QString table = "<table cellpadding=3 style='white-space:pre'>";
  const qsizetype half = (cells.size() + 1) / 2;
  for (qsizetype row = 0; row < half; ++row)
    table += "<tr>" + cells[row] + "<td width=16></td>" + cells.value(half + row) + "</tr>";
  return table + "</table>";
}

} // namespace passlab
