// Everything that the user can do by menu or key. This makes the actions; their owners connect
// them.
#pragma once

#include <QAction>
#include <QMenuBar>

namespace passlab {

struct Actions {
  explicit Actions(QMenuBar& bar);

  QAction *create, *open, *startPage, *save, *saveAs, *rerun, *quit;
  QAction *undo, *redo, *cut, *copy, *paste, *editSource, *find, *escape;
  QAction *textbook, *llvm, *details, *light, *dark, *zoomIn, *zoomOut, *fit, *pickFunction;
  QAction *next, *back, *nextChapter, *backChapter, *nextPass, *backPass, *first, *last;
  QAction *nextTouch, *backTouch, *play, *slow, *steady, *fast, *predict;
  QAction *pruned, *minimal, *stratified, *steensgaard, *askAlias, *assume, *addPipeline;
  QAction *fold, *foldAll, *check, *manual, *keys, *about;
  QAction *nextLink, *backLink, *copyLink, *present, *largerType, *smallerType;
  QAction *nextPane, *backPane, *nextTab;

  QMenu* samples;
  /// The course goes at the end of it.
  QMenu* lessons;
  QMenu* exports;
  /// The passes' ticks go at the top of it.
  QMenu* passes;
  /// Those that need an open program.
  QList<QAction*> needProgram;

private:
  void addFileMenu(QMenu& menu);
  void addEditMenu(QMenu& menu);
  void addViewMenu(QMenu& menu);
  void addStepMenu(QMenu& menu);
  void addPassesMenu(QMenu& menu);
  void addLessonsMenu(QMenu& menu);
};

/// A table of every action that has a key, in HTML.
QString describeKeys(const QMenuBar& bar);

} // namespace passlab
