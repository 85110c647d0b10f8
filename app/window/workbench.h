// The panes around an open program, put together.
#pragma once

#include "app/window/check_dialog.h"
#include "app/window/comparison_view.h"
#include "app/window/predict.h"
#include "app/window/source_pane.h"
#include "views/widgets/diagram_pane.h"
#include "views/widgets/find_bar.h"
#include "views/widgets/question_bar.h"

#include <QSettings>
#include <QSplitter>
#include <QTextBrowser>

namespace passlab {

class Workbench : public QWidget {
public:
  Workbench(Session& session, const Actions& actions);

  SourcePane& source() { return *source_; }
  Predict& predict() { return *predict_; }
  views::Pane& passes() { return *passes_; }
  views::DiagramPane& cfg() { return *cfg_; }
  views::DiagramPane& graphs() { return *graphs_; }
  /// Whether every pane shows the latest text and step, and has come to rest.
  bool isSettled() const;

  /// Until the user dismisses it or does something else.
  void showRefusal(const QString& why);

  /// Enlarges the pane of the passes, if it is too small for a lesson.
  void makeRoomForProse();
  /// Leaves only the diagrams, the state and the explanation, or brings the rest back.
  void setPresenting(bool isPresenting);

  void saveSizes(QSettings& settings) const;
  void restoreSizes(const QSettings& settings);

private:
  QSplitter* split(const char* name, Qt::Orientation orientation,
                   const std::vector<std::pair<QWidget*, int>>& parts);
  QWidget* makeOutlinePane();
  QWidget* makeStatePane();
  QWidget* makeAlgorithmPane();
  void connectQuestions(const Actions& actions);
  void connectPredict(const Actions& actions);
  void connectViewActions(const Actions& actions);
  void offerToRunWithout();

  Session& session_;
  views::Playhead& playhead_;
  Predict* predict_;
  views::Pane* passes_ = new views::Pane;
  SourcePane* source_;
  views::DiagramPane* cfg_;
  views::DiagramPane* graphs_;
  views::QuestionBar* questions_;
  views::FindBar* find_;
  ComparisonView* comparison_ = new ComparisonView(session_);
  CheckDialog* check_ = new CheckDialog(session_, this);
  views::Notice* refusal_ = new views::Notice("error");
  views::Notice* assumptions_ = new views::Notice("info");
  views::Notice* offer_ = new views::Notice("info");
  /// The pass that `offer_` would switch off.
  std::string offered_;
  std::string explainedPass_;
  /// The splitters' states from before a presentation.
  QHash<QSplitter*, QByteArray> deskSizes_;
};

} // namespace passlab
