#include "app/window/pipeline_dialog.h"

#include "engine/passes/llvm_pipeline/pipeline_text.h"
#include "views/widgets/pane.h"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QPushButton>

namespace passlab {

PipelineDialog::PipelineDialog(Session& session, QWidget* parent)
    : QDialog(parent), session_(session), pipeline_(new QLineEdit), place_(new QComboBox) {
  setWindowTitle("Add an LLVM pipeline");
  auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
  QPushButton* add = buttons->addButton("Add", QDialogButtonBox::AcceptRole);
  add->setEnabled(false);
  buttons->button(QDialogButtonBox::Cancel)->setIcon({});
  connect(pipeline_, &QLineEdit::textChanged, add,
          [add](const QString& text) { add->setEnabled(!text.trimmed().isEmpty()); });
  connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
  connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
  place_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);

  auto* form = new QFormLayout(this);
  form->setContentsMargins(16, 16, 16, 16);
  form->setSpacing(10);
  form->addRow("&Pipeline", pipeline_);
  form->addRow("", views::makeLabel("As for opt. Try  licm,gvn  or  default<O2>", "muted"));
  form->addRow("&Runs", place_);
  form->addRow(buttons);
}

void PipelineDialog::ask() {
  const views::Playhead& playhead = session_.playhead();
  const std::string onView =
      playhead.isEmpty() ? "" : playhead.trace().passOf(playhead.step()).name;
  place_->clear();
  place_->addItem("first");
  for (const views::PassEntry& pass : session_.passes())
    place_->addItem("after " + pass.title);
  const auto shown = std::ranges::find(session_.passes(), onView, &views::PassEntry::name);
  place_->setCurrentIndex(
      std::min(static_cast<int>(shown - session_.passes().begin()) + 1, place_->count() - 1));
  pipeline_->selectAll();
  pipeline_->setFocus();
  if (exec() != QDialog::Accepted)
    return;

  // It may be typed as the command line has it, within llvm(…).
  const std::string typed = pipeline_->text().trimmed().toStdString();
  const bool isOneItem = llvm_pipeline::splitList(typed).size() == 1;
  const auto inside = isOneItem ? llvm_pipeline::pipelineOf(typed) : std::nullopt;
  session_.addPass(llvm_pipeline::passFor(inside.value_or(typed)), place_->currentIndex());
}

} // namespace passlab
