// Finds text in the listing, and selects each match in turn; or finds it in an editor.
#pragma once

#include "views/widgets/playhead.h"

#include <QLabel>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace passlab::views {

class FindBar : public QFrame {
public:
  explicit FindBar(Playhead& playhead);

  /// With an editor, the search is of its text.
  void open(QPlainTextEdit* editor);

private:
  /// `direction` is 0 to stay on a match while the words grow.
  void find(int direction);
  void findInListing(int direction);
  void findInEditor(int direction);

  Playhead& playhead_;
  QPlainTextEdit* editor_ = nullptr;
  QLineEdit* words_ = new QLineEdit;
  QLabel* count_;
  std::ptrdiff_t reached_ = 0;
};

} // namespace passlab::views
