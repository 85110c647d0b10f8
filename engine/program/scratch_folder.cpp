#include "engine/program/scratch_folder.h"

#include "engine/program/input.h"

#include <llvm/Support/Error.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

namespace passlab {

ScratchFolder::ScratchFolder() {
  if (const std::error_code error = llvm::sys::fs::createUniqueDirectory("passlab", path_))
    throw InputError("cannot make a temporary folder: " + error.message());
}

std::string ScratchFolder::path(llvm::StringRef name) const {
  return (path_ + "/" + name).str();
}

std::string ScratchFolder::write(llvm::StringRef name, llvm::StringRef contents) const {
  llvm::Error error = llvm::writeToOutput(path(name), [&](llvm::raw_ostream& out) {
    out << contents;
    return llvm::Error::success();
  });
  if (error)
    throw InputError(llvm::toString(std::move(error)));
  return path(name);
}

std::string ScratchFolder::read(llvm::StringRef name) const {
  const auto buffer = llvm::MemoryBuffer::getFile(path(name));
  return buffer ? (*buffer)->getBuffer().str() : "";
}

ScratchFolder::~ScratchFolder() {
  std::ignore = llvm::sys::fs::remove_directories(path_);
}

} // namespace passlab
