// Asks how to run the program, and stays until the run is over. Nothing else ever starts a run.
#pragma once

#include "app/window/session.h"
#include "views/widgets/pane.h"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QLineEdit>
#include <QPlainTextEdit>
#include <QSpinBox>

namespace passlab {

class CheckDialog : public QDialog {
public:
  CheckDialog(Session& session, QWidget* parent);

  /// Opens it, with what was typed the last time.
  void ask();
  bool isRunning() const { return isRunning_; }

private:
  QLayout* makeInputRow();
  QLayout* makeLimitsRow();
  QLayout* makeButtonRow();
  void chooseInputFile();
  void setInputFile(const QString& path);
  void chooseDataFiles();
  void setDataFiles(const QStringList& paths);
  void offerUnconfinedRun(const QString& reason);
  void run();
  void receive(const CheckRequest& request, Worker::Answer answer);
  void setRunning(bool isRunning);
  void showError(const QString& message);
  void keyPressEvent(QKeyEvent* event) override;

  Session& session_;
  Worker worker_;
  bool isRunning_ = false;
  QString inputFile_;
  QStringList dataFiles_;

  QWidget* fields_ = new QWidget;
  QComboBox* function_ = new QComboBox;
  QLineEdit* arguments_ = new QLineEdit;
  QPlainTextEdit* input_ = new QPlainTextEdit;
  QToolButton* fromFile_ = views::makeButton("", "small");
  QToolButton* dataFilesButton_ = views::makeButton("", "small");
  QCheckBox* confineBox_ = new QCheckBox("Confine the program");
  QSpinBox* seconds_ = new QSpinBox;
  QSpinBox* megabytes_ = new QSpinBox;
  QSpinBox* kilobytes_ = new QSpinBox;
  views::Notice* error_ = new views::Notice("error");
  QWidget* progress_ = new QWidget;
  QToolButton* cancel_ = views::makeButton("Cancel");
  QToolButton* run_ = views::makeButton("Run", "main");
};

} // namespace passlab
