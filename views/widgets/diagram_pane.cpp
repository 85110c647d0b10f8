#include "views/widgets/diagram_pane.h"

#include "views/diagram/step_address.h"

namespace passlab::views {

DiagramPane::DiagramPane(Shows shows, Playhead& playhead, std::unique_ptr<LayoutService> layouts)
    : playhead_(playhead), source_(playhead, std::move(layouts)), view_(new DiagramView(playhead)) {
  if (shows == Shows::Cfg) {
    addTab("Control flow", view_);
    addZoomControls();
  } else {
    addTab("Diagram", view_);
    connect(&playhead, &Playhead::moved, this, &DiagramPane::followStep);
    connect(&tabs(), &QTabBar::tabBarClicked, this, [this](int tab) {
      if (tab >= 0 && !playhead_.isEmpty())
        showGraph(static_cast<trace::GraphId>(tab));
    });
  }
  connect(&playhead, &Playhead::changed, this, [this] { source_.show(subject_); });
  connect(&source_, &SceneSource::changed, this, &DiagramPane::showScene);
  connect(view_, &DiagramView::foldToggled, &source_, &SceneSource::toggleFold);

  addBelow(slow_);
  patience_.setSingleShot(true);
  patience_.setInterval(300);
  connect(&patience_, &QTimer::timeout, this, [this] { slow_->set("Laying out…", "Stop"); });
  connect(slow_, &Notice::accepted, &source_, &SceneSource::stop);
  showScene();
}

void DiagramPane::addZoomControls() {
  const auto add = [&](const QString& text, const QString& name, auto&& act) {
    QToolButton* button = makeButton(text, "flat");
    button->setToolTip(name);
    button->setAccessibleName(name);
    connect(button, &QToolButton::clicked, view_, act);
    addControl(button);
    return button;
  };
  add("−", "Zoom out", [this] { view_->zoomBy(1 / 1.25); });
  QToolButton* zoom =
      add("100%", "Actual size", [this] { view_->zoomBy(1 / view_->camera().zoom); });
  zoom->setMinimumWidth(50);
  add("+", "Zoom in", [this] { view_->zoomBy(1.25); });
  add("Fit", "Fit the whole diagram", [this] { view_->fit(); });
  connect(view_, &DiagramView::zoomChanged, zoom, [this, zoom] {
    zoom->setText(QString("%1%").arg(std::max(1, qRound(100 * view_->camera().zoom))));
  });
}

void DiagramPane::followStep() {
  if (playhead_.isEmpty())
    return;
  const std::vector<trace::GraphKind>& graphs = playhead_.trace().graphs;
  for (int tab = 0; tab < std::ssize(graphs); ++tab) {
    if (tab == tabs().count())
      addTab("");
    if (const QString title = displayed(graphs[tab].title); tabs().tabText(tab) != title)
      setTitle(tab, title);
  }
  const Subject called = graphFor(playhead_.trace(), playhead_.step());
  if (called && called != std::exchange(followed_, called))
    showGraph(*called);
}

void DiagramPane::showGraph(trace::GraphId graph) {
  subject_ = graph;
  tabs().setCurrentIndex(static_cast<int>(graph));
  source_.show(subject_);
  Q_EMIT subjectChanged();
}

void DiagramPane::toggleFold() {
  if (playhead_.isEmpty())
    return;
  const Moment& moment = *playhead_.moment();
  EntityId block = moment.blockOf(playhead_.selection().entity());
  if (block == EntityId::None && !moment.subjects().empty())
    block = moment.blockOf(moment.subjects().front());
  const trace::Block* found = lookUp(moment.after().listing.blocks, block);
  source_.toggleFold(block, found && found->nesting.innermost == block);
}

void DiagramPane::showScene() {
  QString note = source_.failure();
  if (playhead_.isEmpty())
    note = "The diagram appears once the program compiles.";
  else if (note.isEmpty() && subject_ && !source_.isWaiting())
    note = displayed(playhead_.trace()[*subject_].whenEmpty);
  view_->setScene(source_.scene(), note);

  if (!source_.isWaiting()) {
    patience_.stop();
    slow_->set("");
  } else if (!patience_.isActive()) {
    patience_.start();
  }
}

} // namespace passlab::views
