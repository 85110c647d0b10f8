// Asks for a pipeline of LLVM's passes, and for its place among ours.
#pragma once

#include "app/window/session.h"

#include <QDialog>

class QComboBox;
class QLineEdit;

namespace passlab {

/// It keeps its text between uses, so that a misspelling can be mended.
class PipelineDialog : public QDialog {
public:
  PipelineDialog(Session& session, QWidget* parent);

  /// Adds the pipeline to the session, unless the user cancels.
  void ask();

private:
  Session& session_;
  QLineEdit* pipeline_;
  QComboBox* place_;
};

} // namespace passlab
