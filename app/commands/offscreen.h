// Measuring and painting text needs Qt's fonts, but no display.
#pragma once

#include "views/diagram/type.h"

#include <QGuiApplication>

#include <iostream>

namespace passlab {

class Offscreen {
public:
  Offscreen() {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    qunsetenv("QT_QPA_PLATFORMTHEME");
    // Qt's remarks on the desktop's set-up do not concern a command.
    qInstallMessageHandler([](QtMsgType type, const QMessageLogContext&, const QString& message) {
      if (type == QtFatalMsg)
        std::cerr << message.toStdString() << "\n";
    });
    application_.emplace(count_, &word_);
    QGuiApplication::setFont(views::fontOf(views::faces::prose));
  }

private:
  std::string name_ = "passlab";
  char* word_ = name_.data();
  int count_ = 1;
  std::optional<QGuiApplication> application_;
};

} // namespace passlab
