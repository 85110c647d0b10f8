#include "views/widgets/question_bar.h"

#include "views/diagram/type.h"
#include "views/widgets/look.h"
#include "views/widgets/pane.h"
#include "views/widgets/picker.h"

namespace passlab::views {
namespace {

using trace::EntityKind;

/// The values of that kind that the listing names, in its order.
std::vector<EntityId> valuesAt(const Moment& moment, EntityKind kind) {
  const trace::Listing& listing = moment.after().listing;
  std::vector<EntityId> values;
  std::unordered_set<EntityId> seen;
  for (const EntityId block : listing.order)
    for (const trace::Line& line : listing.blocks.at(block).lines)
      for (const trace::Mention& mention : moment.trace()[line.llvm].mentions)
        if (moment.trace()[mention.name.entity].kind == kind &&
            seen.insert(mention.name.entity).second)
          values.push_back(mention.name.entity);
  return values;
}

} // namespace

QuestionBar::QuestionBar(Playhead& playhead)
    : playhead_(playhead), alias_(makeButton("May it alias…", "small")) {
  alias_->setToolTip("Or click the other pointer with Shift held");
  connect(alias_, &QToolButton::clicked, this, &QuestionBar::pickPointer);

  QToolButton* assume = makeButton("Assume", "small");
  auto* fields = new QHBoxLayout(range_);
  fields->setContentsMargins({});
  fields->setSpacing(4);
  fields->addWidget(low_);
  fields->addWidget(makeLabel("..", "muted"));
  fields->addWidget(high_);
  fields->addWidget(assume);
  for (const auto& [field, name] : {std::pair(low_, "least"), std::pair(high_, "greatest")}) {
    field->setProperty("kind", "small");
    field->setPlaceholderText(name);
    field->setAccessibleName(name);
    connect(field, &QLineEdit::returnPressed, assume, &QToolButton::click);
  }
  connect(assume, &QToolButton::clicked, this, [this] {
    if (low_->text().isEmpty() || high_->text().isEmpty())
      (low_->text().isEmpty() ? low_ : high_)->setFocus();
    else
      Q_EMIT rangeAssumed(playhead_.selection().entity(), low_->text().trimmed(),
                          high_->text().trimmed());
  });

  auto* row = new QHBoxLayout(this);
  row->setContentsMargins({});
  row->addWidget(alias_);
  row->addWidget(range_);
  connect(&playhead, &Playhead::changed, this, &QuestionBar::follow);
  follow();
}

EntityKind QuestionBar::selectedKind() const {
  return playhead_.isEmpty() ? EntityKind::Other
                             : playhead_.trace()[playhead_.selection().entity()].kind;
}

void QuestionBar::follow() {
  for (QLineEdit* field : {low_, high_})
    field->setFixedWidth(scaled(72));
  alias_->setVisible(selectedKind() == EntityKind::Pointer);
  range_->setVisible(selectedKind() == EntityKind::Integer);
}

void QuestionBar::offer(EntityKind kind, const QString& prompt,
                        const std::function<void(EntityId)>& picked) {
  const std::shared_ptr<const Moment> moment = playhead_.moment();
  std::vector<EntityId> values = valuesAt(*moment, kind);
  std::erase(values, playhead_.selection().entity());
  if (values.empty()) {
    Q_EMIT refused(kind == EntityKind::Pointer
                       ? "At this step there are no two pointers to compare."
                       : "At this step there is no integer value.");
    return;
  }
  QStringList names;
  for (const EntityId value : values)
    names << displayed(moment->trace()[value].label(playhead_.notation()));
  pick(*this, prompt, names, 0, [this, moment, values, picked](int index) {
    if (!playhead_.isEmpty() && playhead_.moment()->replay() == moment->replay())
      picked(values[index]);
  });
}

void QuestionBar::pickPointer() {
  if (selectedKind() == EntityKind::Pointer)
    offer(EntityKind::Pointer, "The other pointer", [this](EntityId other) { askAlias(other); });
  else if (!playhead_.isEmpty())
    offer(EntityKind::Pointer, "The first pointer", [this](EntityId first) {
      playhead_.select(first);
      pickPointer();
    });
}

void QuestionBar::editRange() {
  if (selectedKind() == EntityKind::Integer) {
    low_->setFocus();
    low_->selectAll();
  } else if (!playhead_.isEmpty()) {
    offer(EntityKind::Integer, "The value to assume a range for", [this](EntityId value) {
      playhead_.select(value);
      editRange();
    });
  }
}

void QuestionBar::askAlias(EntityId other) {
  if (selectedKind() == EntityKind::Pointer && playhead_.trace()[other].kind == EntityKind::Pointer)
    Q_EMIT aliasAsked(playhead_.selection().entity(), other);
  else
    playhead_.select(other);
}

} // namespace passlab::views
