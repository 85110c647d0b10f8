// A child process that does what could hang or abort, so that the window, which holds the user's
// unsaved text, never does. Killing it cancels its work; the next request starts another.
#pragma once

#include "app/worker/messages.h"

#include <QElapsedTimer>
#include <QProcess>
#include <QTemporaryDir>

#include <functional>

namespace passlab {

/// Makes a process die with the window, and keep its temporary files in `scratch`.
void prepareWorker(QProcess& process, const QTemporaryDir& scratch);

class Worker : public QObject {
public:
  /// The reply's bytes, or why there are none.
  using Answer = std::variant<std::string, QString>;

  explicit Worker(QString executable) : executable_(std::move(executable)) {}
  ~Worker() override { stop(); }

  /// An earlier request that has had no answer will get none, but its work goes on unless it is
  /// stopped first.
  void ask(const WorkerRequest& request, std::function<void(Answer)> done);
  /// Drops all requests, and kills the process if it is at work.
  void cancel();
  /// How long the present work has taken; 0 if there is none.
  qint64 busyMilliseconds() const { return isBusy_ ? busySince_.elapsed() : 0; }

private:
  void start();
  void stop();
  void sendWaiting();
  void receive();
  void handleDeath();

  QString executable_;
  std::unique_ptr<QProcess> process_;
  /// The process's temporary files, which go with it however it ends.
  std::optional<QTemporaryDir> scratch_;
  bool isBusy_ = false;
  QElapsedTimer busySince_;
  std::optional<std::string> waiting_;
  std::function<void(Answer)> done_;
};

} // namespace passlab
