// The choices of the export dialog. It allows only those that go together, and remembers them.
#pragma once

#include "app/window/export_command.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QSpinBox>

namespace passlab {

class ExportForm : public QWidget {
  Q_OBJECT

public:
  explicit ExportForm(Session& session);

  /// For the step on show. An empty view keeps the last one.
  void prepare(const QString& view);
  void remember() const;
  ExportWish wish() const;

Q_SIGNALS:
  void changed();

private:
  QComboBox* addChoice(const QString& name);
  void addRangeRow();
  void addOutputRow();
  void reconcile();
  void suggestOutput();
  void browse();

  Session& session_;
  QFormLayout* form_ = new QFormLayout(this);
  QComboBox* view_ = addChoice("Picture");
  QComboBox* steps_ = addChoice("Steps");
  QComboBox* format_ = nullptr;
  QComboBox* theme_ = nullptr;
  QWidget* range_ = new QWidget;
  /// These two count within the pass, from 1, as the window does.
  QSpinBox* from_ = new QSpinBox;
  QSpinBox* to_ = new QSpinBox;
  trace::StepIndex passStart_ = 0;
  QCheckBox* allFunctions_ = new QCheckBox("Every function");
  QComboBox* scale_ = nullptr;
  QLineEdit* output_ = new QLineEdit;
  /// Then only its ending follows the choices.
  bool isNamedByUser_ = false;
  QString folder_;
};

} // namespace passlab
