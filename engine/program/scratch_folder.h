// A temporary folder that goes, with all that is in it, when this object does.
#pragma once

#include <llvm/ADT/SmallString.h>

namespace passlab {

/// Throws `InputError` if it cannot be made or written to.
class ScratchFolder {
public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  std::string path(llvm::StringRef name) const;
  /// Returns the file's path.
  std::string write(llvm::StringRef name, llvm::StringRef contents) const;
  /// Empty if there is no such file.
  std::string read(llvm::StringRef name) const;

private:
  llvm::SmallString<128> path_;
};

} // namespace passlab
