#include "app/window/check_dialog.h"

#include "views/diagram/type.h"

#include <QFileDialog>
#include <QFormLayout>
#include <QKeyEvent>
#include <QMessageBox>
#include <QProgressBar>
#include <QPushButton>
#include <QRegularExpression>

namespace passlab {
namespace {

using views::makeLabel;

QSpinBox* limitField(QSpinBox* field, const QString& name, const QString& unit, int value,
                     int most) {
  field->setAccessibleName(name);
  field->setSuffix(" " + unit);
  field->setRange(1, most);
  field->setValue(value);
  field->setButtonSymbols(QAbstractSpinBox::NoButtons);
  return field;
}

} // namespace

CheckDialog::CheckDialog(Session& session, QWidget* parent)
    : QDialog(parent), session_(session), worker_(session.executable()) {
  setWindowTitle("Run and check");
  function_->setAccessibleName("Function to run");
  function_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
  arguments_->setAccessibleName("Arguments");
  arguments_->setPlaceholderText("Integers, such as 10, -3");
  for (QWidget* field : std::initializer_list<QWidget*>{function_, arguments_, input_})
    field->setFont(views::fontOf(views::faces::code));

  auto* form = new QFormLayout(fields_);
  form->setContentsMargins({});
  form->setSpacing(10);
  form->addRow("Function", function_);
  form->addRow("Arguments", arguments_);
  form->addRow("Standard input", makeInputRow());
  form->addRow("Data files", dataFilesButton_);
  form->addRow("Limits", makeLimitsRow());
  form->addRow("", confineBox_);

  QLabel* warning = makeLabel("The program runs before and after the passes. Confined, it can use "
                              "only a temporary directory with copies of the data files, and no "
                              "network. Unconfined, it has all your rights.",
                              "muted");
  warning->setWordWrap(true);
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins(18, 16, 18, 14);
  column->setSpacing(12);
  column->addWidget(warning);
  column->addWidget(fields_, 1);
  column->addWidget(error_);
  column->addLayout(makeButtonRow());
  resize(560, 450);

  connect(run_, &QToolButton::clicked, this, &CheckDialog::run);
  connect(cancel_, &QToolButton::clicked, this, &QDialog::reject);
  connect(fromFile_, &QToolButton::clicked, this, &CheckDialog::chooseInputFile);
  connect(dataFilesButton_, &QToolButton::clicked, this, &CheckDialog::chooseDataFiles);
  connect(this, &QDialog::rejected, this, [this] {
    worker_.cancel();
    setRunning(false);
  });
  setInputFile("");
  setDataFiles({});
  setRunning(false);
}

QLayout* CheckDialog::makeInputRow() {
  input_->setAccessibleName("Standard input");
  input_->setTabChangesFocus(true);
  auto* column = new QVBoxLayout;
  column->setSpacing(6);
  column->addWidget(input_);
  column->addWidget(fromFile_, 0, Qt::AlignLeft);
  return column;
}

QLayout* CheckDialog::makeLimitsRow() {
  const execution::Limits usual;
  auto* row = new QHBoxLayout;
  for (QSpinBox* field :
       {limitField(seconds_, "Time", "s", static_cast<int>(usual.seconds), 3600),
        limitField(megabytes_, "Memory", "MB", static_cast<int>(usual.megabytes), 65536),
        limitField(kilobytes_, "Output", "KB", static_cast<int>(usual.outputKilobytes), 65536)}) {
    row->addWidget(makeLabel(field->accessibleName(), "muted"));
    row->addWidget(field, 1);
  }
  return row;
}

QLayout* CheckDialog::makeButtonRow() {
  auto* bar = new QProgressBar;
  bar->setRange(0, 0);
  bar->setFixedWidth(90);
  auto* progress = new QHBoxLayout(progress_);
  progress->setContentsMargins({});
  progress->addWidget(makeLabel("Running…", "muted"));
  progress->addWidget(bar);
  auto* row = new QHBoxLayout;
  row->addWidget(progress_);
  row->addStretch();
  for (QToolButton* button : {cancel_, run_}) {
    button->setMinimumWidth(72);
    row->addWidget(button);
  }
  return row;
}

void CheckDialog::ask() {
  if (session_.functions().empty() || !session_.errors().empty()) {
    Q_EMIT session_.refused("only a program that compiles can be run");
    return;
  }
  const QVariant last = function_->currentData();
  function_->clear();
  for (const FunctionInfo& function : session_.functions())
    function_->addItem(views::displayed(function.title),
                       QByteArray::fromStdString(function.symbol));
  int chosen = function_->findData(last);
  if (chosen < 0) {
    arguments_->clear();
    chosen = function_->findData(QByteArray("main"));
  }
  if (chosen < 0)
    chosen = function_->findData(QByteArray::fromStdString(session_.plan().function));
  function_->setCurrentIndex(std::max(chosen, 0));
  // The program may be another one by now, so an unconfined run is chosen anew each time.
  confineBox_->setChecked(true);
  error_->set("");
  open();
  arguments_->setFocus();
  arguments_->selectAll();
}

void CheckDialog::chooseInputFile() {
  setInputFile(inputFile_.isEmpty() ? QFileDialog::getOpenFileName(this, "Standard input") : "");
}

void CheckDialog::setInputFile(const QString& path) {
  inputFile_ = path;
  input_->setEnabled(path.isEmpty());
  const QString name = views::elided(QFileInfo(path).fileName(), views::faces::prose, 180);
  fromFile_->setText(path.isEmpty()
                         ? "Read it from a file…"
                         : views::withoutMnemonic("Reads " + name + ". Use the box instead"));
}

void CheckDialog::chooseDataFiles() {
  setDataFiles(dataFiles_.isEmpty() ? QFileDialog::getOpenFileNames(this, "Data files")
                                    : QStringList());
}

void CheckDialog::setDataFiles(const QStringList& paths) {
  dataFiles_ = paths;
  if (paths.isEmpty())
    return dataFilesButton_->setText("Copy files into the run…");
  const QString names = paths.size() > 1 ? QString("%1 files").arg(paths.size())
                                         : views::elided(QFileInfo(paths.front()).fileName(),
                                                         views::faces::prose, 180);
  dataFilesButton_->setText(views::withoutMnemonic("Copies " + names + ". Copy none instead"));
}

void CheckDialog::offerUnconfinedRun(const QString& reason) {
  showError(reason);
  QMessageBox box(
      QMessageBox::NoIcon, "PassLab",
      "Run the program unconfined?\n\nIt was not run, since " + reason +
          ". Unconfined, it can read, change and delete your files and use the network.",
      QMessageBox::Cancel, this);
  box.setTextFormat(Qt::PlainText);
  const QPushButton* runButton = box.addButton("Run unconfined", QMessageBox::DestructiveRole);
  box.setDefaultButton(QMessageBox::Cancel);
  box.exec();
  if (box.clickedButton() != runButton)
    return;
  confineBox_->setChecked(false);
  run();
}

void CheckDialog::run() {
  if (isRunning_)
    return;
  CheckRequest request = session_.checkRequest();
  execution::Invocation& invocation = request.invocation;
  invocation.function = function_->currentData().toByteArray().toStdString();
  for (const QString& word :
       arguments_->text().split(QRegularExpression(R"([\s,]+)"), Qt::SkipEmptyParts))
    invocation.arguments.push_back(word.toStdString());
  if (inputFile_.isEmpty())
    invocation.input = input_->toPlainText().toStdString();
  request.inputFile = inputFile_.toStdString();
  for (const QString& path : dataFiles_)
    invocation.dataFiles.push_back(path.toStdString());
  invocation.isUnconfined = !confineBox_->isChecked();
  invocation.limits = {static_cast<double>(seconds_->value()),
                       static_cast<std::uint32_t>(megabytes_->value()),
                       static_cast<std::uint32_t>(kilobytes_->value())};
  error_->set("");
  setRunning(true);
  worker_.ask(request,
              [this, request](Worker::Answer answer) { receive(request, std::move(answer)); });
}

void CheckDialog::receive(const CheckRequest& request, Worker::Answer answer) {
  setRunning(false);
  if (const auto* why = std::get_if<QString>(&answer))
    return showError("the check stopped: " + *why);
  auto reply = decode<CheckReply>(std::move(std::get<std::string>(answer)));
  if (reply.isConfinementUnavailable)
    return offerUnconfinedRun(views::displayed(reply.errors.front().message));
  if (!reply.findings)
    return showError(views::displayed(reply.errors.front().message));
  if (!session_.showFindings(request, std::move(*reply.findings)))
    return showError("the program changed while it ran");
  accept();
}

void CheckDialog::showError(const QString& message) {
  error_->set("Not checked: " + message + ".");
  arguments_->setFocus();
}

void CheckDialog::setRunning(bool isRunning) {
  isRunning_ = isRunning;
  fields_->setEnabled(!isRunning);
  run_->setVisible(!isRunning);
  progress_->setVisible(isRunning);
  cancel_->setText(isRunning ? "Stop" : "Cancel");
}

void CheckDialog::keyPressEvent(QKeyEvent* event) {
  if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
    run();
  else
    QDialog::keyPressEvent(event);
}

} // namespace passlab
