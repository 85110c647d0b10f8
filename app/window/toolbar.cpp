#include "app/window/toolbar.h"

#include "views/diagram/type.h"
#include "views/widgets/pane.h"
#include "views/widgets/picker.h"

#include <QProgressBar>

namespace passlab {

using views::makeButton;

Toolbar::Toolbar(Session& session, const Actions& actions)
    : session_(session), function_(makeButton("")), progress_(makeProgress()) {
  setProperty("kind", "toolbar");
  // In large type its buttons shrink, and the window still fits the screen.
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  const auto menuButton = [](const QString& text, QMenu* menu) {
    QToolButton* button = makeButton(text + " ▾");
    button->setMenu(menu);
    return button;
  };
  function_->setProperty("isCode", true);
  function_->setToolTip(actions.pickFunction->toolTip());
  function_->setAccessibleName("Function");
  connect(function_, &QToolButton::clicked, this, &Toolbar::pickFunction);
  connect(actions.pickFunction, &QAction::triggered, this, &Toolbar::pickFunction);

  auto* notation = new QHBoxLayout;
  notation->setSpacing(0);
  notation->addWidget(makeButton(actions.textbook, "left"));
  notation->addWidget(makeButton(actions.llvm, "right"));

  auto* row = new QHBoxLayout(this);
  row->setContentsMargins(12, 6, 12, 6);
  row->setSpacing(10);
  row->addWidget(makeButton(actions.open));
  row->addWidget(menuButton("Samples", actions.samples));
  row->addWidget(menuButton("Lessons", actions.lessons));
  row->addWidget(function_);
  row->addWidget(progress_);
  row->addStretch();
  row->addLayout(notation);
  row->addWidget(makeButton(actions.predict));
  row->addWidget(makeButton(actions.check));
  row->addWidget(menuButton("Export", actions.exports));

  patience_.setSingleShot(true);
  patience_.setInterval(300);
  connect(&patience_, &QTimer::timeout, progress_, &QWidget::show);
  connect(&session, &Session::changed, this, &Toolbar::follow);
}

QWidget* Toolbar::makeProgress() {
  auto* bar = new QProgressBar;
  bar->setRange(0, 0);
  bar->setFixedWidth(90);
  QToolButton* stop = makeButton("Stop", "small");
  connect(stop, &QToolButton::clicked, &session_, &Session::stop);
  auto* progress = new QWidget(this);
  auto* row = new QHBoxLayout(progress);
  row->setContentsMargins({});
  row->addWidget(views::makeLabel("Compiling and running the passes…", "muted"));
  row->addWidget(bar);
  row->addWidget(stop);
  progress->hide();
  return progress;
}

void Toolbar::pickFunction() {
  QStringList titles;
  for (const FunctionInfo& function : session_.functions())
    titles << views::displayed(function.title);
  const FunctionInfo* shown = session_.function();
  views::pick(*function_, "Type part of a function's name", titles,
              shown ? static_cast<int>(shown - session_.functions().data()) : 0,
              [this, functions = session_.functions()](int index) {
                session_.setFunction(functions[index].symbol);
              });
}

void Toolbar::follow() {
  const FunctionInfo* function = session_.function();
  const QString title = function ? views::displayed(function->title) : "no function";
  function_->setText(views::withoutMnemonic(views::elided(title, views::faces::code, 360)) + " ▾");
  function_->setEnabled(function != nullptr);
  if (!session_.isBusy()) {
    patience_.stop();
    progress_->hide();
  } else if (!patience_.isActive()) {
    patience_.start();
  }
}

} // namespace passlab
