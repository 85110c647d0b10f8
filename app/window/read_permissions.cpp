#include "app/window/read_permissions.h"

#include "engine/program/read_access.h"
#include "views/diagram/type.h"

#include <QMessageBox>
#include <QPushButton>

namespace passlab {
namespace {

/// Returns what the user allows: `path`, `rootDirectory` or nothing.
std::optional<std::string> askForAccess(const std::string& path, QWidget& parent) {
  const bool isOneFile = path != rootDirectory;
  const QString question =
      isOneFile
          ? "Let the lesson read this file outside its directory?\n\n" + views::displayed(path)
          : "Let the lesson's program read any of your files?\n\nThis kernel lacks Landlock, "
            "so PassLab cannot restrict which files the program includes.";
  QMessageBox box(QMessageBox::NoIcon, "PassLab",
                  question + "\n\nWhat it reads can appear on screen and in exports.",
                  QMessageBox::NoButton, &parent);
  box.setTextFormat(Qt::PlainText);
  const QPushButton* allowFile =
      isOneFile ? box.addButton("Allow this file", QMessageBox::AcceptRole) : nullptr;
  const QPushButton* allowAll = box.addButton("Allow all files", QMessageBox::AcceptRole);
  box.setDefaultButton(box.addButton("Deny", QMessageBox::RejectRole));
  box.setEscapeButton(box.defaultButton());
  box.exec();
  if (box.clickedButton() == allowAll)
    return rootDirectory;
  return allowFile && box.clickedButton() == allowFile ? std::optional(path) : std::nullopt;
}

} // namespace

ReadPermissions::ReadPermissions(const QString& lessonDirectory)
    : paths_{resolvePath(lessonDirectory.toStdString())} {}

bool ReadPermissions::isAllowed(const QString& path) const {
  // Qt resources are PassLab's own files.
  return path.startsWith(':') || isWithin(paths_, path.toStdString());
}

bool ReadPermissions::requestAccess(const QString& path, QWidget& parent) {
  if (isAllowed(path))
    return true;
  // It counts as denied while the dialog is open, so a repeated request opens no second one.
  const std::string resolved = resolvePath(path.toStdString());
  if (resolved.empty() || !denied_.insert(resolved).second)
    return false;
  const std::optional<std::string> allowed = askForAccess(resolved, parent);
  if (allowed)
    paths_.push_back(*allowed);
  return allowed.has_value();
}

} // namespace passlab
