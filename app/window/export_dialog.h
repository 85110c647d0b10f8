// Shows what an export will look like and the command that would do it, and then does it.
#pragma once

#include "app/window/export_form.h"
#include "app/window/export_preview.h"

#include <QDialog>
#include <QMenu>
#include <QPlainTextEdit>
#include <QProgressBar>

namespace passlab {

class ExportDialog : public QDialog {
public:
  ExportDialog(Session& session, views::DiagramPane& cfg, views::DiagramPane& graphs);

  /// `view` is as `--view` takes it; an empty one keeps the last.
  void ask(const QString& view = {});
  /// Fills the menu, and returns what it added.
  QList<QAction*> addActionsTo(QMenu& menu);

  QString command() const { return command_->toPlainText(); }
  bool isBusy() const {
    return process_.isRunning() || previewing_.isRunning() || retry_.isActive();
  }

protected:
  void keyPressEvent(QKeyEvent* event) override;

private:
  QLayout* makeButtonRow();
  /// To the clipboard, in the window's colours, without showing the dialog.
  void copy(const QString& view);
  ExportWish wish() const;
  void refresh();
  void previewComparison(ExportWish wish);
  QString omissions(const ExportWish& wish) const;
  bool isQuick(const ExportWish& wish) const;
  bool mayWrite(const ExportWish& wish);
  void run();
  void finish(const QString& failure);
  void finishProcess(const QString& failure);
  void setRunning(bool isRunning);

  Session& session_;
  ShownPages shown_;
  /// The step on show; none until it has been laid out.
  std::optional<views::Page> page_;
  QTimer retry_;
  QString previewFile_;
  ExportProcess previewing_{this};
  /// The command that `previewing_` last ran.
  QStringList previewed_;
  ExportProcess process_{this};

  ExportForm* form_ = new ExportForm(session_);
  ExportPreview* preview_ = new ExportPreview;
  QLabel* summary_ = views::makeLabel("", "muted");
  QLabel* commandNote_ = views::makeLabel("", "muted");
  QPlainTextEdit* command_ = new QPlainTextEdit;
  views::Notice* error_ = new views::Notice("error");
  QLabel* pages_ = views::makeLabel("", "muted");
  QProgressBar* progress_ = new QProgressBar;
  QToolButton* copyCommand_ = views::makeButton("Copy the command");
  QToolButton* copyPicture_ = views::makeButton("Copy the picture");
  QToolButton* cancel_ = views::makeButton("Cancel");
  QToolButton* export_ = views::makeButton("Export", "main");
};

} // namespace passlab
