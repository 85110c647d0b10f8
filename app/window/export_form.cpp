#include "app/window/export_form.h"

#include "views/export/output.h"
#include "views/widgets/pane.h"

#include <QDir>
#include <QFileDialog>
#include <QSettings>
#include <QStandardItemModel>

namespace passlab {
namespace {

void choose(QComboBox& box, const QVariant& value) {
  box.setCurrentIndex(std::max(0, box.findData(value)));
}

/// If the present choice is no longer allowed, the first that is takes its place.
void allow(QComboBox& box, const std::function<bool(int index)>& isAllowed) {
  const auto& model = static_cast<QStandardItemModel&>(*box.model());
  for (int index = 0; index < box.count(); ++index)
    model.item(index)->setEnabled(isAllowed(index));
  for (int index = 0; !isAllowed(box.currentIndex()) && index < box.count(); ++index)
    box.setCurrentIndex(index);
}

/// Without the ending of any format.
QString stemOf(QString path) {
  for (const views::Format& format : views::formats())
    if (const QString ending = QString(".") + format.ending;
        path.endsWith(ending, Qt::CaseInsensitive))
      return path.chopped(ending.size());
  return path;
}

} // namespace

ExportForm::ExportForm(Session& session) : session_(session) {
  form_->setContentsMargins({});
  form_->setSpacing(10);
  // In the order of `ExportSteps`.
  steps_->addItems({"This step", "This chapter", "This pass", "All passes", "Part of this pass",
                    "Before and after each pass"});
  addRangeRow();
  form_->addRow("", allFunctions_);
  connect(allFunctions_, &QCheckBox::clicked, this, &ExportForm::reconcile);
  format_ = addChoice("Format");
  for (const views::Format& format : views::formats())
    format_->addItem(QString("%1 (.%2)").arg(format.description, format.ending), format.name);
  scale_ = addChoice("Scale");
  for (const double scale : {1.0, 1.5, 2.0, 3.0, 4.0})
    scale_->addItem(QString("%1×").arg(scale), scale);
  theme_ = addChoice("Colours");
  for (const views::Theme& theme : views::themes()) {
    const QString name = views::displayed(theme.name);
    theme_->addItem(name.front().toUpper() + name.sliced(1), name);
  }
  addOutputRow();
}

QComboBox* ExportForm::addChoice(const QString& name) {
  auto* box = new QComboBox;
  box->setAccessibleName(name);
  form_->addRow(name, box);
  connect(box, &QComboBox::activated, this, &ExportForm::reconcile);
  return box;
}

void ExportForm::addRangeRow() {
  auto* row = new QHBoxLayout(range_);
  row->setContentsMargins({});
  for (const auto& [field, name] : {std::pair(from_, "From"), std::pair(to_, "to")}) {
    field->setAccessibleName(name);
    field->setButtonSymbols(QAbstractSpinBox::NoButtons);
    row->addWidget(views::makeLabel(name, "muted"));
    row->addWidget(field, 1);
    connect(field, &QSpinBox::valueChanged, this, &ExportForm::changed);
  }
  form_->addRow("", range_);
}

void ExportForm::addOutputRow() {
  output_->setAccessibleName("Save to");
  QToolButton* button = views::makeButton("Choose…");
  auto* column = new QVBoxLayout;
  column->setSpacing(6);
  column->addWidget(output_);
  column->addWidget(button, 0, Qt::AlignLeft);
  form_->addRow("Save to", column);
  connect(button, &QToolButton::clicked, this, &ExportForm::browse);
  connect(output_, &QLineEdit::textEdited, this, [this](const QString& path) {
    isNamedByUser_ = true;
    // As on the command line, the ending picks the format.
    const ExportWish now = wish();
    if (stemOf(path) != path && !now.isFolder() &&
        !path.endsWith(QString(".") + now.format->ending, Qt::CaseInsensitive)) {
      choose(*format_, views::formatOf(path, now.steps != ExportSteps::This).name);
      const int cursor = output_->cursorPosition();
      reconcile();
      output_->setCursorPosition(cursor);
    }
    Q_EMIT changed();
  });
}

void ExportForm::prepare(const QString& view) {
  const QSignalBlocker quiet(this);
  const views::Playhead& playhead = session_.playhead();
  view_->clear();
  view_->addItem("Control flow", "cfg");
  for (const trace::GraphKind& graph : playhead.trace().graphs)
    view_->addItem(views::displayed(graph.title), views::displayed(graph.name));
  view_->addItem("Whole slide", "step");

  QSettings settings;
  settings.beginGroup("export");
  choose(*view_, view.isEmpty() ? settings.value("view") : view);
  steps_->setCurrentIndex(std::clamp(settings.value("steps").toInt(), 0, steps_->count() - 1));
  allFunctions_->setChecked(settings.value("allFunctions").toBool());
  choose(*format_, settings.value("format"));
  choose(*scale_, settings.value("scale", ExportWish().scale).toDouble());
  choose(*theme_, settings.value("theme", views::displayed(playhead.theme().name)));
  folder_ = settings.value("folder").toString();
  if (!QFileInfo(folder_).isDir())
    folder_ = QDir::currentPath();

  const trace::StepRange pass = playhead.trace().passOf(playhead.step()).steps;
  passStart_ = pass.first;
  for (QSpinBox* field : {from_, to_})
    field->setRange(1, static_cast<int>(pass.size()));
  from_->setValue(static_cast<int>(playhead.step() - pass.first + 1));
  to_->setValue(to_->maximum());
  isNamedByUser_ = false;
  reconcile();
}

void ExportForm::remember() const {
  QSettings settings;
  settings.beginGroup("export");
  settings.setValue("view", view_->currentData());
  settings.setValue("steps", steps_->currentIndex());
  settings.setValue("allFunctions", allFunctions_->isChecked());
  settings.setValue("format", format_->currentData());
  settings.setValue("scale", scale_->currentData());
  settings.setValue("theme", theme_->currentData());
  settings.setValue("folder", QFileInfo(wish().output).absolutePath());
}

ExportWish ExportForm::wish() const {
  const auto [first, last] = std::minmax({from_->value(), to_->value()});
  ExportWish wish{.view = view_->currentData().toString(),
                  .steps = static_cast<ExportSteps>(steps_->currentIndex()),
                  .range = {passStart_ + first - 1, passStart_ + last - 1},
                  .allFunctions = allFunctions_->isChecked(),
                  .format = &views::formats()[format_->currentIndex()],
                  .scale = scale_->currentData().toDouble(),
                  .theme = &views::themes()[theme_->currentIndex()]};
  QString stem = stemOf(output_->text().trimmed());
  if (stem.startsWith("~/"))
    stem.replace(0, 1, QDir::homePath());
  if (stem.isEmpty() || (stem.endsWith('/') && !wish.isFolder()))
    stem += "export";
  wish.output = QDir(folder_).absoluteFilePath(stem) +
                (wish.isFolder() ? "" : QString(".") + wish.format->ending);
  return wish;
}

void ExportForm::reconcile() {
  const views::Playhead& playhead = session_.playhead();
  const bool isAll = allFunctions_->isChecked();
  // Another function has other steps and other chapters.
  steps_->setItemText(0, !isAll                ? "This step"
                         : playhead.step() > 0 ? "The end of this pass"
                                               : "Before any pass");
  allow(*steps_, [&](int index) {
    const auto steps = static_cast<ExportSteps>(index);
    if (steps == ExportSteps::BeforeAndAfter)
      return playhead.trace().lastStep() > 0;
    return !isAll || (steps != ExportSteps::Chapter && steps != ExportSteps::Range);
  });

  const bool isComparison = wish().steps == ExportSteps::BeforeAndAfter;
  allow(*format_, [&](int index) {
    const views::Format& format = views::formats()[index];
    return isComparison ? format.holdsColumns()
                        : !format.isDescription || view_->currentData() != "step";
  });
  view_->setEnabled(!isComparison);
  form_->setRowVisible(range_, wish().steps == ExportSteps::Range);
  form_->setRowVisible(scale_, wish().format->render == views::renderPng);
  suggestOutput();
  Q_EMIT changed();
}

void ExportForm::suggestOutput() {
  const ExportWish now = wish();
  const std::string subject =
      now.allFunctions
          ? QFileInfo(session_.request().input.files.front().path.c_str()).baseName().toStdString()
          : session_.playhead().trace().function;
  const QString stem =
      isNamedByUser_ ? stemOf(output_->text())
                     : QDir(folder_).filePath(
                           views::FileNames().of(subject) + "-" +
                           (now.steps == ExportSteps::BeforeAndAfter ? "before-after" : now.view));
  output_->setText(stem + (now.isFolder() ? "" : QString(".") + now.format->ending));
}

void ExportForm::browse() {
  const ExportWish now = wish();
  // The dialog asks about replacing, since it alone knows which files it will write.
  const QString path =
      now.isFolder() ? QFileDialog::getExistingDirectory(this, "Export to a folder", folder_)
                     : QFileDialog::getSaveFileName(this, "Export to", now.output,
                                                    format_->currentText().replace("(.", "(*."),
                                                    nullptr, QFileDialog::DontConfirmOverwrite);
  if (path.isEmpty())
    return;
  output_->setText(path);
  Q_EMIT output_->textEdited(path);
  reconcile();
}

} // namespace passlab
