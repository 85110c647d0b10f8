// The files that a lesson may read: those in its directory, and those that the user has allowed.
#pragma once

#include <QWidget>

#include <set>

namespace passlab {

class ReadPermissions {
public:
  /// Allows nothing on disk.
  ReadPermissions() = default;
  explicit ReadPermissions(const QString& lessonDirectory);

  /// Canonical paths of files and directories.
  const std::vector<std::string>& paths() const { return paths_; }
  bool isAllowed(const QString& path) const;
  /// Whether `path` may be read. Asks the user unless it is allowed or was denied already.
  bool requestAccess(const QString& path, QWidget& parent);
  /// After this, `requestAccess` asks again.
  void clearDenials() { denied_.clear(); }

private:
  std::vector<std::string> paths_;
  std::set<std::string> denied_;
};

} // namespace passlab
