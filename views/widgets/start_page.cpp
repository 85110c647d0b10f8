#include "views/widgets/start_page.h"

#include "views/widgets/pane.h"

#include <QFileInfo>
#include <QPushButton>

namespace passlab::views {
namespace {

QPushButton* makeLink(const QString& name, const QString& hint) {
  auto* link = new QPushButton(withoutMnemonic(name));
  link->setProperty("kind", "link");
  link->setToolTip("<p style='white-space:pre'>" + hint.toHtmlEscaped());
  link->setCursor(Qt::PointingHandCursor);
  return link;
}

/// A button that is as large as what is laid out in it.
class CardButton : public QPushButton {
public:
  CardButton(const QString& title, const QString& question) {
    setProperty("kind", "card");
    setAccessibleName(title);
    setCursor(Qt::PointingHandCursor);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Minimum);
    QLabel* words = makeLabel(question, "question");
    words->setWordWrap(true);
    words->setAlignment(Qt::AlignTop);
    column_->setContentsMargins(18, 16, 18, 12);
    column_->setSpacing(0);
    column_->addWidget(makeLabel(title, "eyebrow"));
    column_->addSpacing(6);
    column_->addWidget(words);
    column_->addStretch();
  }

  QPushButton* addLink(const SampleLink& target) {
    QPushButton* link = makeLink(target.name, target.caption);
    column_->insertWidget(column_->count() - 1, link, 0, Qt::AlignLeft);
    return link;
  }

  QSize sizeHint() const override { return column_->sizeHint(); }
  QSize minimumSizeHint() const override { return column_->minimumSize(); }

private:
  QVBoxLayout* column_ = new QVBoxLayout(this);
};

} // namespace

StartPage::StartPage(const std::vector<PassCard>& cards, const std::vector<SampleLink>& course,
                     QAction* open, QAction* create) {
  auto* cardGrid = new QGridLayout;
  cardGrid->setSpacing(16);
  for (int index = 0; index < std::ssize(cards); ++index) {
    cardGrid->addWidget(makeCard(cards[index]), index / 3, 1 + index % 3);
    cardGrid->setColumnStretch(1 + index % 3, 1);
  }
  cardGrid->addWidget(makeCourseCard(course), 0, 0, -1, 1);
  cardGrid->setColumnStretch(0, 1);
  QToolButton* openButton = makeButton("Open a C, C++, LLVM IR or DOT file…", "main");
  connect(openButton, &QToolButton::clicked, open, &QAction::trigger);
  QToolButton* createButton = makeButton("Type your own");
  connect(createButton, &QToolButton::clicked, create, &QAction::trigger);
  auto* openRow = new QHBoxLayout;
  openRow->addWidget(openButton);
  openRow->addWidget(createButton);
  openRow->addSpacing(12);
  openRow->addLayout(recent_);
  recent_->setSpacing(14);
  openRow->addStretch();
  openRow->addWidget(makeLabel("You can also drop or paste a program here.", "muted"));

  auto* content = new QWidget;
  content->setMaximumWidth(1340);
  auto* column = new QVBoxLayout(content);
  column->setContentsMargins(24, 16, 24, 16);
  column->addStretch(2);
  column->addWidget(makeLabel("PassLab", "product"));
  column->addWidget(
      makeLabel("Step through each decision of a compiler pass, and see why it was made.", "lead"));
  column->addSpacing(14);
  column->addLayout(openRow);
  column->addSpacing(22);
  column->addLayout(cardGrid);
  column->addStretch(3);

  auto* page = new QFrame;
  page->setProperty("kind", "page");
  auto* centred = new QHBoxLayout(page);
  centred->addStretch();
  centred->addWidget(content, 100);
  centred->addStretch();
  setAccessibleName("Start page");
  setWidget(page);
  setWidgetResizable(true);
  setFrameShape(QFrame::NoFrame);
}

QWidget* StartPage::makeCourseCard(const std::vector<SampleLink>& course) {
  auto* button = new CardButton("The course", "New here? Take a lesson of ten minutes.");
  for (const SampleLink& lesson : course) {
    const auto choose = [this, path = lesson.path] { Q_EMIT fileChosen(path); };
    connect(button->addLink(lesson), &QPushButton::clicked, this, choose);
    if (&lesson == &course.front())
      connect(button, &QPushButton::clicked, this, choose);
  }
  return button;
}

QWidget* StartPage::makeCard(const PassCard& card) {
  auto* button = new CardButton(card.title, card.question);
  for (const SampleLink& sample : card.samples) {
    const auto choose = [this, path = sample.path, pass = card.pass] {
      Q_EMIT sampleChosen(path, pass);
    };
    connect(button->addLink(sample), &QPushButton::clicked, this, choose);
    if (&sample == &card.samples.front())
      connect(button, &QPushButton::clicked, this, choose);
  }
  return button;
}

void StartPage::setRecentFiles(const QStringList& paths) {
  while (const std::unique_ptr<QLayoutItem> item{recent_->takeAt(0)})
    item->widget()->deleteLater();
  if (!paths.empty())
    recent_->addWidget(makeLabel("Recent", "muted"));
  for (const QString& path : paths) {
    QPushButton* link =
        makeLink(fontMetrics().elidedText(QFileInfo(path).fileName(), Qt::ElideMiddle, 130), path);
    connect(link, &QPushButton::clicked, this, [this, path] { Q_EMIT fileChosen(path); });
    recent_->addWidget(link);
  }
}

} // namespace passlab::views
