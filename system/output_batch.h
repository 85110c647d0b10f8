// The one routine that writes output files. Paths are byte strings, and need not be UTF-8.
//
//   - A regular file is replaced atomically and keeps its mode and ACL, and its owner where
//   permitted.
//     Its other hard links keep the old contents.
//   - A symbolic link is followed, and its target is replaced or created.
//   - A stream is written to: `-` for standard output, a FIFO, a device, or /dev/fd/N.
#pragma once

#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <set>
#include <stdexcept>
#include <string_view>
#include <vector>

namespace passlab::os {

/// `what()` is the reason, which is normally the system's error message.
class OutputError : public std::runtime_error {
public:
  OutputError(std::string path, const std::string& reason)
      : std::runtime_error(reason), path_(std::move(path)) {}

  const std::string& path() const { return path_; }

private:
  std::string path_;
};

/// Appends bytes to one output. It never throws, so it can be called from inside Qt or LLVM.
using ByteSink = std::function<void(std::string_view)>;
using ContentWriter = std::function<void(const ByteSink&)>;

/// Outputs that are written together or not at all. Until `commit`, their contents are in a spool
/// file that has no name, so a killed process leaves nothing. Failures throw `OutputError`.
class OutputBatch {
public:
  /// `directory`, if given, is created by `commit` if it is missing. Its parent must exist.
  explicit OutputBatch(const std::filesystem::path& directory = {});

  /// If `writeContents` throws, the output is not added.
  void addFile(const std::string& path, const ContentWriter& writeContents);
  std::size_t size() const { return entries_.size(); }
  /// Discards all but the first `fileCount` outputs.
  void truncate(std::size_t fileCount);

  /// Writes the streams, and then replaces either every file or none.
  void commit();

private:
  struct Entry {
    std::string path;
    /// `path` with its symbolic links resolved; empty for a stream.
    std::filesystem::path target;
    std::int64_t spoolOffset = 0;
    std::int64_t byteCount = 0;
  };

  void openSpool(const Entry& first);
  void copyContents(const Entry& entry, int descriptor) const;
  void writeStream(const Entry& entry) const;
  void replaceFiles() const;

  /// Empty unless it has to be created.
  std::filesystem::path missingDirectory_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> spool_{nullptr, std::fclose};
  std::vector<Entry> entries_;
  std::set<std::filesystem::path> targets_;
};

/// A batch of one output.
void writeOutput(const std::string& path, const ContentWriter& writeContents);

/// Whether `path` is written to, as opposed to replaced.
bool isStream(const std::string& path);
/// Whether both name one regular file. `-` is standard input as `inputPath`, and standard output as
/// `outputPath`.
bool isSameRegularFile(const std::string& inputPath, const std::string& outputPath);

} // namespace passlab::os
