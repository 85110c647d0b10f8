// What the user can ask about the selected value: whether a pointer aliases another, or what
// follows if an integer lies in some range.
#pragma once

#include "views/widgets/playhead.h"

#include <QFrame>
#include <QLineEdit>
#include <QToolButton>

namespace passlab::views {

class QuestionBar : public QFrame {
  Q_OBJECT

public:
  explicit QuestionBar(Playhead& playhead);

  /// Offers the other pointers. If none is selected, first offers those.
  void pickPointer();
  /// Puts the cursor in the range's first field. If no integer is selected, first offers those.
  void editRange();
  /// Asks about the selected pointer and this one, if both are pointers.
  void askAlias(EntityId other);

Q_SIGNALS:
  void aliasAsked(EntityId first, EntityId second);
  void rangeAssumed(EntityId value, const QString& low, const QString& high);
  /// Why nothing can be offered.
  void refused(const QString& why);

private:
  trace::EntityKind selectedKind() const;
  void offer(trace::EntityKind kind, const QString& prompt,
             const std::function<void(EntityId)>& picked);
  void follow();

  Playhead& playhead_;
  QToolButton* alias_;
  QWidget* range_ = new QWidget;
  QLineEdit* low_ = new QLineEdit;
  QLineEdit* high_ = new QLineEdit;
};

} // namespace passlab::views
