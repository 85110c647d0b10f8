#include "app/window/workbench.h"

#include "app/window/pipeline_dialog.h"
#include "app/window/questions.h"
#include "app/window/remote_layout.h"
#include "app/window/toolbar.h"
#include "app/window/transport.h"
#include "engine/execution/narration.h"
#include "engine/pipeline/pass_table.h"
#include "views/widgets/explanation_view.h"
#include "views/widgets/pane_keys.h"
#include "views/widgets/pseudocode_view.h"
#include "views/widgets/state_view.h"

#include <QApplication>

namespace passlab {

using views::DiagramPane;
using views::Notice;
using views::Playhead;

Workbench::Workbench(Session& session, const Actions& actions)
    : session_(session),
      playhead_(session.playhead()),
      predict_(new Predict(*this, playhead_, actions)),
      source_(new SourcePane(session, actions)),
      cfg_(new DiagramPane(DiagramPane::Shows::Cfg, playhead_,
                           std::make_unique<RemoteLayout>(session.executable()))),
      graphs_(new DiagramPane(DiagramPane::Shows::Graphs, playhead_,
                              std::make_unique<RemoteLayout>(session.executable()))),
      questions_(new views::QuestionBar(playhead_)),
      find_(new views::FindBar(playhead_)) {
  cfg_->addControl(find_, true);
  cfg_->addAbove(refusal_);
  cfg_->addAbove(assumptions_);
  graphs_->addBelow(offer_);

  QSplitter* left = split("left", Qt::Vertical, {{makeOutlinePane(), 54}, {source_, 46}});
  QSplitter* right = split("right", Qt::Vertical,
                           {{graphs_, 40}, {makeStatePane(), 30}, {makeAlgorithmPane(), 30}});
  auto* column = new QVBoxLayout(this);
  column->setContentsMargins({});
  column->setSpacing(0);
  column->addWidget(new Toolbar(session, actions));
  column->addWidget(split("columns", Qt::Horizontal, {{left, 25}, {cfg_, 41}, {right, 34}}), 1);
  column->addWidget(new views::ExplanationView(playhead_));
  column->addWidget(&predict_->bar());
  column->addWidget(new Transport(playhead_, actions));

  setFocusProxy(&cfg_->view());
  connectQuestions(actions);
  connectPredict(actions);
  connectViewActions(actions);
  auto* pipelines = new PipelineDialog(session, this);
  connect(actions.addPipeline, &QAction::triggered, pipelines, &PipelineDialog::ask);
  connect(actions.check, &QAction::triggered, check_, &CheckDialog::ask);
}

bool Workbench::isSettled() const {
  return !source_->isTyping() && !session_.isBusy() && !check_->isRunning() && cfg_->isSettled() &&
         graphs_->isSettled() && comparison_->isSettled();
}

/// Each part comes with its share of the room, in percent.
QSplitter* Workbench::split(const char* name, Qt::Orientation orientation,
                            const std::vector<std::pair<QWidget*, int>>& parts) {
  auto* splitter = new QSplitter(orientation);
  splitter->setObjectName(name);
  splitter->setHandleWidth(1);
  splitter->setChildrenCollapsible(false);
  QList<int> sizes;
  for (const auto& [part, share] : parts) {
    splitter->addWidget(part);
    sizes << 100 * share;
  }
  splitter->setSizes(sizes);
  return splitter;
}

void Workbench::makeRoomForProse() {
  for (const auto& [name, shares] :
       {std::pair("columns", QList{3100, 3700, 3200}), std::pair("left", QList{6500, 3500})}) {
    auto* splitter = findChild<QSplitter*>(name);
    const QList<int> sizes = splitter->sizes();
    if (!isVisible() || sizes[0] < shares[0] / 1e4 * std::reduce(sizes.begin(), sizes.end()))
      splitter->setSizes(shares);
  }
}

void Workbench::setPresenting(bool isPresenting) {
  auto* columns = findChild<QSplitter*>("columns");
  auto* right = findChild<QSplitter*>("right");
  if (isPresenting)
    deskSizes_ = {{columns, columns->saveState()}, {right, right->saveState()}};
  for (QFrame* frame : findChildren<QFrame*>(Qt::FindDirectChildrenOnly))
    if (frame->property("kind") == "toolbar" || frame->property("kind") == "transport")
      frame->setVisible(!isPresenting);
  columns->widget(0)->setVisible(!isPresenting);
  right->widget(2)->setVisible(!isPresenting);
  if (isPresenting) {
    columns->setSizes({0, 5200, 4800});
    right->setSizes({5600, 4400, 0});
  } else {
    for (QSplitter* splitter : {columns, right})
      splitter->restoreState(deskSizes_[splitter]);
  }
  setFocus();
}

void Workbench::saveSizes(QSettings& settings) const {
  for (const QSplitter* splitter : findChildren<QSplitter*>())
    settings.setValue("sizes/" + splitter->objectName(), splitter->saveState());
}

void Workbench::restoreSizes(const QSettings& settings) {
  for (QSplitter* splitter : findChildren<QSplitter*>())
    splitter->restoreState(settings.value("sizes/" + splitter->objectName()).toByteArray());
}

QWidget* Workbench::makeOutlinePane() {
  auto* outline = new views::OutlineView(playhead_);
  connect(outline, &views::OutlineView::passToggled, this, [this](int index) {
    if (std::cmp_less(index, session_.passes().size()))
      session_.togglePass(index);
    else
      session_.dropFindings();
  });
  connect(outline, &views::OutlineView::absentPassChosen, predict_, &Predict::goToPass);
  connect(&session_, &Session::changed, outline, [this, outline] {
    std::vector<views::PassEntry> passes = session_.passes();
    if (session_.hasFindings())
      passes.push_back({std::string(execution::pseudoPass.name),
                        views::displayed(execution::pseudoPass.title), true});
    outline->setPasses(std::move(passes));
  });
  passes_->addTab("Passes", outline);
  return passes_;
}

QWidget* Workbench::makeStatePane() {
  auto* pane = new views::Pane;
  pane->addTab("State", new views::StateView(playhead_));
  pane->addControl(questions_);
  return pane;
}

QWidget* Workbench::makeAlgorithmPane() {
  auto* about = new QTextBrowser;
  about->setFrameShape(QFrame::NoFrame);
  about->setOpenLinks(false);
  about->setFocusPolicy(Qt::ClickFocus);
  about->document()->setDocumentMargin(12);
  const auto explain = [this, about] {
    if (playhead_.isEmpty() || playhead_.trace().lastStep() == 0)
      return;
    const std::string& pass = playhead_.trace().passOf(std::max(1U, playhead_.step())).name;
    if (std::exchange(explainedPass_, pass) != pass)
      about->setMarkdown(QString::fromUtf8(
          (pass == execution::pseudoPass.name ? execution::pseudoPass : findPass(pass)).about));
  };
  auto* pane = new views::Pane;
  pane->addTab("Algorithm", new views::PseudocodeView(playhead_));
  pane->addTab("About this pass", about);
  pane->addTab("Beside LLVM", comparison_);
  connect(&pane->tabs(), &QTabBar::currentChanged, about, explain);
  connect(&playhead_, &Playhead::moved, about, [about, explain] {
    if (about->isVisible())
      explain();
  });
  return pane;
}

void Workbench::showRefusal(const QString& why) {
  refusal_->set(why.left(1).toUpper() + why.mid(1), "Dismiss");
}

void Workbench::connectQuestions(const Actions& actions) {
  using views::QuestionBar;
  connect(actions.askAlias, &QAction::triggered, questions_, &QuestionBar::pickPointer);
  connect(actions.assume, &QAction::triggered, questions_, &QuestionBar::editRange);
  for (DiagramPane* pane : {cfg_, graphs_})
    connect(&pane->view(), &views::DiagramView::secondPicked, questions_, &QuestionBar::askAlias);
  connect(&source_->listing(), &views::ListingView::secondPicked, questions_,
          &QuestionBar::askAlias);
  connect(questions_, &QuestionBar::aliasAsked, this,
          [this](trace::EntityId a, trace::EntityId b) { askAlias(session_, a, b); });
  connect(questions_, &QuestionBar::rangeAssumed, this,
          [this](trace::EntityId value, const QString& low, const QString& high) {
            setFocus();
            refusal_->set("");
            assumeRange(session_, value, low, high);
          });

  connect(questions_, &QuestionBar::refused, this, &Workbench::showRefusal);
  connect(&session_, &Session::refused, this, &Workbench::showRefusal);
  connect(refusal_, &Notice::accepted, this, [this] { refusal_->set(""); });
  connect(&playhead_, &Playhead::changed, this, [this] { refusal_->set(""); });

  connect(&session_, &Session::changed, this, [this] {
    const QString assumed = describeAssumptions(session_.plan().options);
    assumptions_->set(assumed.isEmpty() ? "" : "Ranges hold only if " + assumed + ".",
                      "Stop assuming");
    offerToRunWithout();
  });
  connect(assumptions_, &Notice::accepted, this, [this] {
    Options options = session_.plan().options;
    options.assumptions.clear();
    session_.setOptions(options);
  });
  connect(graphs_, &DiagramPane::subjectChanged, this, &Workbench::offerToRunWithout);
  connect(offer_, &Notice::accepted, this, [this] {
    const auto pass = std::ranges::find(session_.passes(), offered_, &views::PassEntry::name);
    session_.togglePass(static_cast<int>(pass - session_.passes().begin()));
  });
}

/// These ask the engine for themselves, so they would know more than the playhead does.
void Workbench::connectPredict(const Actions& actions) {
  for (DiagramPane* pane : {cfg_, graphs_})
    predict_->bar().watch(pane->view());
  connect(actions.predict, &QAction::toggled, this, [this, &actions](bool isOn) {
    comparison_->setConcealed(isOn);
    check_->hide();
    questions_->setHidden(isOn);
    questions_->blockSignals(isOn);
    for (QAction* action : actions.exports->actions() + QList{actions.check, actions.askAlias,
                                                              actions.assume, actions.copyLink})
      action->setEnabled(!isOn && actions.predict->isEnabled());
  });
}

void Workbench::offerToRunWithout() {
  offered_.clear();
  if (!playhead_.isEmpty() && graphs_->subject())
    for (const PassDescription* pass : passTable())
      if (pass->diagram && pass->diagram->name == playhead_.trace()[*graphs_->subject()].name &&
          session_.runs(pass->worksBestWithout))
        offered_ = pass->worksBestWithout;
  if (offered_.empty())
    offer_->set("");
  else
    offer_->set(views::displayed(findPass(offered_).title) + " runs first, and leaves less to see.",
                "Run without it");
}

void Workbench::connectViewActions(const Actions& actions) {
  // Zooming goes to the diagram that was clicked last.
  const auto view = [this]() -> views::DiagramView& {
    return graphs_->view().hasFocus() ? graphs_->view() : cfg_->view();
  };
  connect(actions.zoomIn, &QAction::triggered, this, [view] { view().zoomBy(1.25); });
  connect(actions.zoomOut, &QAction::triggered, this, [view] { view().zoomBy(1 / 1.25); });
  connect(actions.fit, &QAction::triggered, this, [view] { view().fit(); });
  connect(actions.fold, &QAction::triggered, cfg_, &DiagramPane::toggleFold);
  connect(actions.foldAll, &QAction::triggered, this,
          [this] { (graphs_->view().hasFocus() ? graphs_ : cfg_)->toggleAllFolds(); });
  connect(actions.find, &QAction::triggered, this,
          [this] { find_->open(source_->editor().hasFocus() ? &source_->editor() : nullptr); });
  connect(actions.nextPane, &QAction::triggered, this, [this] { views::moveToPane(*this, 1); });
  connect(actions.backPane, &QAction::triggered, this, [this] { views::moveToPane(*this, -1); });
  connect(actions.nextTab, &QAction::triggered, this, [this] { views::moveToNextTab(*this); });
  connect(actions.escape, &QAction::triggered, this, [this, present = actions.present] {
    const QWidget* focus = QApplication::focusWidget();
    if (!qobject_cast<const QLineEdit*>(focus) && focus != &source_->editor()) {
      if (playhead_.selection().entity() == trace::EntityId::None)
        present->setChecked(false);
      playhead_.select(trace::EntityId::None);
    }
    setFocus();
    find_->hide();
  });
}

} // namespace passlab
