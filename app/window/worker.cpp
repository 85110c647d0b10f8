#include "app/window/worker.h"

#include "system/worker.h"

namespace passlab {

void prepareWorker(QProcess& process, const QTemporaryDir& scratch) {
  QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
  if (scratch.isValid())
    for (const char* variable : {"TMPDIR", os::workerFolderVariable})
      environment.insert(variable, scratch.path());
  process.setProcessEnvironment(environment);
  process.setChildProcessModifier(os::becomeWorker);
}

void Worker::ask(const WorkerRequest& request, std::function<void(Answer)> done) {
  waiting_ = encode(request);
  done_ = std::move(done);
  if (!isBusy_)
    sendWaiting();
}

void Worker::cancel() {
  waiting_.reset();
  done_ = nullptr;
  if (isBusy_)
    stop();
}

void Worker::start() {
  process_ = std::make_unique<QProcess>();
  prepareWorker(*process_, scratch_.emplace());
  connect(process_.get(), &QProcess::readyReadStandardOutput, this, &Worker::receive);
  connect(process_.get(), &QProcess::stateChanged, this, [this, process = process_.get()] {
    // Later, since the process cannot be deleted within its own signal.
    if (process->state() == QProcess::NotRunning)
      QMetaObject::invokeMethod(this, &Worker::handleDeath, Qt::QueuedConnection);
  });
  process_->start(executable_, {workerFlag});
  connect(process_.get(), &QProcess::finished, this,
          [group = process_->processId()] { os::killGroup(group); });
}

void Worker::stop() {
  if (process_) {
    process_->disconnect(this);
    os::killGroup(process_->processId());
    process_->kill();
    process_->waitForFinished();
    // This may be running within one of its signals.
    process_.release()->deleteLater();
  }
  scratch_.reset();
  isBusy_ = false;
}

void Worker::sendWaiting() {
  if (!process_)
    start();
  const std::string bytes = *std::exchange(waiting_, std::nullopt);
  const MessageLength length = bytes.size();
  process_->write(reinterpret_cast<const char*>(&length), sizeof length);
  process_->write(bytes.data(), static_cast<qint64>(length));
  isBusy_ = true;
  busySince_.start();
  // Otherwise it would stay in the buffer until the window has painted.
  if (process_->state() == QProcess::Running)
    process_->waitForBytesWritten(0);
}

void Worker::receive() {
  MessageLength length = 0;
  if (process_->peek(reinterpret_cast<char*>(&length), sizeof length) < qint64{sizeof length} ||
      std::cmp_less(process_->bytesAvailable(), sizeof length + length))
    return;
  std::string bytes(length, '\0');
  process_->skip(sizeof length);
  process_->read(bytes.data(), static_cast<qint64>(length));
  process_->readAllStandardError();
  isBusy_ = false;
  if (waiting_)
    sendWaiting();
  else if (done_)
    std::exchange(done_, nullptr)(std::move(bytes));
}

void Worker::handleDeath() {
  if (!process_ || process_->state() != QProcess::NotRunning)
    return;
  const QString lastWords = QString(process_->readAllStandardError()).simplified().right(300);
  const QString why = !lastWords.isEmpty() ? lastWords
                      : process_->error() == QProcess::FailedToStart
                          ? process_->errorString()
                          : "its process crashed, was killed, or ran out of memory";
  stop();
  if (waiting_)
    sendWaiting();
  else if (done_)
    std::exchange(done_, nullptr)(why);
}

} // namespace passlab
