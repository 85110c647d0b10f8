#include "app/window/run_window.h"

#include "app/window/main_window.h"
#include "app/window/opening.h"

#include <QApplication>

namespace passlab {

int runWindow(const Arguments& arguments, char* programName) {
  // Qt would abort.
  if (qEnvironmentVariableIsEmpty("DISPLAY") && qEnvironmentVariableIsEmpty("WAYLAND_DISPLAY") &&
      qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
    throw InputError("the window needs a display; for the commands that do not, see --help");
  int count = 1;
  const QApplication application(count, &programName);
  QApplication::setOrganizationName("PassLab");
  QApplication::setApplicationName("PassLab");
  QApplication::setDesktopFileName("passlab");
  QApplication::setWindowIcon(QIcon(":/app/packaging/passlab.svg"));
  QApplication::setStyle("Fusion");

  MainWindow window(QApplication::applicationFilePath());
  window.open(arguments);
  window.show();
  const auto restored = offerDrafts(window);
  return QApplication::exec();
}

} // namespace passlab
