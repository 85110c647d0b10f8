#include "system/output_batch.h"

#include "system/process.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <deque>
#include <fcntl.h>
#include <format>
#include <linux/limits.h>
#include <linux/magic.h>
#include <optional>
#include <random>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>
#include <utility>

namespace passlab::os {
namespace {

namespace fs = std::filesystem;

/// Throws the error in `errno` for `path` if `result`, a system call's, is negative.
template <class Result>
Result checkResult(Result result, const std::string& path) {
  if (result < 0)
    throw OutputError(path, std::strerror(errno));
  return result;
}

class FileDescriptor {
public:
  explicit FileDescriptor(int number) : number_(number) {}
  FileDescriptor(const FileDescriptor&) = delete;
  FileDescriptor& operator=(const FileDescriptor&) = delete;
  ~FileDescriptor() {
    if (number_ >= 0)
      close(number_);
  }

  int get() const { return number_; }
  /// A network file system may report a failed write only here.
  int closeNow() { return close(std::exchange(number_, -1)); }

private:
  int number_;
};

/// `-` stands for `standardDescriptor`.
std::optional<struct stat> getStatus(const std::string& path, int standardDescriptor) {
  struct stat status{};
  const int result = path == "-" ? fstat(standardDescriptor, &status) : stat(path.c_str(), &status);
  return result == 0 ? std::optional(status) : std::nullopt;
}

/// Follows the symbolic links of the last component, even to a missing file. Returns nothing for a
/// link under /proc, such as /dev/stdout leads to: that names an open descriptor and not a path.
std::optional<fs::path> followLinks(fs::path path) {
  constexpr unsigned maxLinkCount = 40; // As in the kernel.
  for (unsigned linkCount = 0; linkCount < maxLinkCount; ++linkCount) {
    std::error_code error;
    const fs::path destination = fs::read_symlink(path, error);
    if (error)
      break;
    struct statfs fileSystem{};
    if (statfs((path.parent_path() / ".").c_str(), &fileSystem) == 0 &&
        fileSystem.f_type == PROC_SUPER_MAGIC)
      return std::nullopt;
    path = path.parent_path() / destination;
  }
  return path;
}

/// The regular file that `path` names or would create.
fs::path resolveTarget(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) == 0) {
    if (S_ISDIR(status.st_mode))
      throw OutputError(path, std::strerror(EISDIR));
    // Renaming needs no permission on the file, but a read-only file is not meant to be replaced.
    checkResult(faccessat(AT_FDCWD, path.c_str(), W_OK, AT_EACCESS), path);
  } else if (errno != ENOENT || !fs::path(path).has_filename()) {
    throw OutputError(path, std::strerror(errno));
  }
  const fs::path target = "." / followLinks(path).value_or(path);
  std::error_code error; // The directory may have yet to be created.
  const fs::path directory = fs::canonical(target.parent_path(), error);
  return error ? target : directory / target.filename();
}

fs::path makeTemporaryPath(const fs::path& directory) {
  std::random_device random;
  return directory / std::format(".passlab-{:08x}{:08x}", random(), random());
}

int createFile(const fs::path& path, mode_t mode) {
  return open(path.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

/// A temporary file beside `target`, which takes its place and can give it back.
class Replacement {
public:
  /// `path` is for error messages.
  Replacement(std::string path, fs::path target)
      : path_(std::move(path)),
        target_(std::move(target)),
        temporary_(makeTemporaryPath(target_.parent_path())),
        oldStatus_(getStatus(target_, -1)) {}
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() { unlink(temporary_.c_str()); }

  /// A file that replaces another is flushed to the disk in any case.
  void writeTemporary(const std::function<void(int)>& writeContents, bool needsSync) const {
    FileDescriptor file(checkResult(createFile(temporary_, oldStatus_ ? 0600 : 0666), path_));
    writeContents(file.get());
    if (oldStatus_)
      copyPermissions(file.get());
    if (oldStatus_ || needsSync)
      checkResult(fsync(file.get()), path_);
    checkResult(file.closeNow(), path_);
  }

  /// An exchange keeps the old file for `rollBack`. NFS cannot exchange, and has to rename.
  void install() {
    isExchanged_ = oldStatus_ && exchangeFiles();
    if (!isExchanged_)
      checkResult(std::rename(temporary_.c_str(), target_.c_str()), path_);
    isCreated_ = !oldStatus_;
  }

  void rollBack() const {
    if (isExchanged_)
      exchangeFiles();
    else if (isCreated_)
      unlink(target_.c_str());
  }

private:
  bool exchangeFiles() const {
    return renameat2(AT_FDCWD, temporary_.c_str(), AT_FDCWD, target_.c_str(), RENAME_EXCHANGE) == 0;
  }

  /// Only root can set the owner, only a member can set the group, and FAT has no modes. The old
  /// group's permissions must not pass to another group.
  void copyPermissions(int descriptor) const {
    const bool keepsGroup = fchown(descriptor, oldStatus_->st_uid, oldStatus_->st_gid) == 0 ||
                            fchown(descriptor, static_cast<uid_t>(-1), oldStatus_->st_gid) == 0;
    const mode_t mode = oldStatus_->st_mode & ALLPERMS;
    fchmod(descriptor, keepsGroup ? mode : (mode & ~S_IRWXG) | ((mode & S_IRWXO) << 3));
    constexpr const char* aclName = "system.posix_acl_access";
    std::array<char, XATTR_SIZE_MAX> acl;
    if (const ssize_t size = getxattr(target_.c_str(), aclName, acl.data(), acl.size());
        size > 0 && keepsGroup)
      checkResult(fsetxattr(descriptor, aclName, acl.data(), size, 0), path_);
  }

  std::string path_;
  fs::path target_;
  fs::path temporary_;
  std::optional<struct stat> oldStatus_;
  bool isExchanged_ = false;
  bool isCreated_ = false;
};

} // namespace

OutputBatch::OutputBatch(const fs::path& directory) {
  if (std::error_code error; !directory.empty() && !fs::exists(directory, error))
    missingDirectory_ = directory.has_filename() ? directory : directory.parent_path();
}

/// The spool lies on the first output's file system, so writing does not depend on TMPDIR.
void OutputBatch::openSpool(const Entry& first) {
  int descriptor = -1;
  if (first.target.empty()) {
    descriptor = checkResult(memfd_create("passlab-output", MFD_CLOEXEC), first.path);
  } else {
    const fs::path path = makeTemporaryPath(
        (missingDirectory_.empty() ? first.target : missingDirectory_).parent_path());
    const Uninterrupted uninterrupted;
    descriptor = checkResult(createFile(path, 0600), first.path);
    unlink(path.c_str());
  }
  spool_.reset(fdopen(descriptor, "wb"));
  if (!spool_)
    throw OutputError(first.path, std::strerror(errno));
}

void OutputBatch::addFile(const std::string& path, const ContentWriter& writeContents) {
  Entry entry{path, isStream(path) ? fs::path() : resolveTarget(path)};
  if (targets_.contains(entry.target))
    throw OutputError(path, "Another output is the same file");
  if (!spool_)
    openSpool(entry);
  entry.spoolOffset = ftello(spool_.get());
  int errorNumber = 0;
  writeContents([&](std::string_view bytes) {
    if (errorNumber == 0 && std::fwrite(bytes.data(), 1, bytes.size(), spool_.get()) < bytes.size())
      errorNumber = errno;
    entry.byteCount += std::ssize(bytes);
  });
  if (errorNumber != 0)
    throw OutputError(path, std::strerror(errorNumber));
  checkResult(std::fflush(spool_.get()), path);
  if (!entry.target.empty())
    targets_.insert(entry.target);
  entries_.push_back(std::move(entry));
}

void OutputBatch::truncate(std::size_t fileCount) {
  for (; entries_.size() > fileCount; entries_.pop_back())
    targets_.erase(entries_.back().target);
}

void OutputBatch::copyContents(const Entry& entry, int descriptor) const {
  std::array<char, 1 << 16> buffer;
  for (std::int64_t offset = 0; offset < entry.byteCount;) {
    const std::size_t chunkSize = std::min<std::size_t>(buffer.size(), entry.byteCount - offset);
    const ssize_t readCount = checkResult(
        pread(fileno(spool_.get()), buffer.data(), chunkSize, entry.spoolOffset + offset),
        entry.path);
    if (readCount == 0)
      throw OutputError(entry.path, std::strerror(EIO));
    offset +=
        checkResult(TEMP_FAILURE_RETRY(write(descriptor, buffer.data(), readCount)), entry.path);
  }
}

void OutputBatch::writeStream(const Entry& entry) const {
  if (entry.path == "-")
    return copyContents(entry, STDOUT_FILENO);
  FileDescriptor stream(checkResult(
      open(entry.path.c_str(), O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC), entry.path));
  copyContents(entry, stream.get());
  checkResult(stream.closeNow(), entry.path);
}

/// The disk can fill up only before the first file is replaced.
void OutputBatch::replaceFiles() const {
  std::deque<Replacement> replacements;
  for (const Entry& entry : entries_)
    if (!entry.target.empty())
      replacements.emplace_back(entry.path, entry.target)
          .writeTemporary([&](int descriptor) { copyContents(entry, descriptor); }, size() == 1);
  try {
    for (Replacement& replacement : replacements)
      replacement.install();
  } catch (const OutputError&) {
    std::ranges::for_each(replacements, &Replacement::rollBack);
    throw;
  }
}

void OutputBatch::commit() {
  // A stream can block for ever, so a signal must still be able to stop the process.
  for (const Entry& entry : entries_)
    if (entry.target.empty())
      writeStream(entry);

  const Uninterrupted uninterrupted;
  const bool createsDirectory =
      !missingDirectory_.empty() && mkdir(missingDirectory_.c_str(), 0777) == 0;
  try {
    replaceFiles();
  } catch (const OutputError&) {
    if (createsDirectory)
      rmdir(missingDirectory_.c_str());
    throw;
  }
}

void writeOutput(const std::string& path, const ContentWriter& writeContents) {
  OutputBatch batch;
  batch.addFile(path, writeContents);
  batch.commit();
}

bool isStream(const std::string& path) {
  if (path == "-")
    return true;
  const std::optional<struct stat> status = getStatus(path, STDOUT_FILENO);
  return status && !S_ISDIR(status->st_mode) && (!S_ISREG(status->st_mode) || !followLinks(path));
}

bool isSameRegularFile(const std::string& inputPath, const std::string& outputPath) {
  const std::optional<struct stat> input = getStatus(inputPath, STDIN_FILENO);
  const std::optional<struct stat> output = getStatus(outputPath, STDOUT_FILENO);
  return input && output && S_ISREG(input->st_mode) && input->st_dev == output->st_dev &&
         input->st_ino == output->st_ino;
}

} // namespace passlab::os
