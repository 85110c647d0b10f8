#include <QApplication>
#include <QSettings>
#include <QTemporaryDir>
#include <gmock/gmock.h>

int main(int count, char** words) {
  testing::InitGoogleMock(&count, words);
  qputenv("QT_QPA_PLATFORM", "offscreen");
  qunsetenv("QT_QPA_PLATFORMTHEME");
  const QTemporaryDir settings;
  QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settings.path());
  // A window that a test starts in another process shares the folder for unsaved text.
  if (!qEnvironmentVariableIsSet("PASSLAB_TEST_DATA"))
    qputenv("PASSLAB_TEST_DATA", settings.path().toUtf8());
  qputenv("XDG_DATA_HOME", qgetenv("PASSLAB_TEST_DATA"));
  // The offscreen platform remarks on each thing that it cannot do.
  qInstallMessageHandler([](QtMsgType, const QMessageLogContext&, const QString& message) {
    if (!message.startsWith("This plugin does not support"))
      std::cerr << message.toStdString() << "\n";
  });
  const QApplication application(count, words);
  QApplication::setOrganizationName("PassLab");
  QApplication::setStyle("Fusion");
  return RUN_ALL_TESTS();
}
