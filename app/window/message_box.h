// A message box whose words stay words, even if a file's name looks like HTML.
#pragma once

#include <QMessageBox>

namespace passlab {

inline int tell(QWidget& parent, const QString& what, const QString& why,
                QMessageBox::StandardButtons buttons = QMessageBox::Ok) {
  QMessageBox box(QMessageBox::NoIcon, "PassLab", what + "\n\n" + why, buttons, &parent);
  box.setTextFormat(Qt::PlainText);
  return box.exec();
}

} // namespace passlab
