// Error checking and descriptor ownership for raw system calls.
#pragma once

#include <cerrno>
#include <string>
#include <system_error>
#include <unistd.h>
#include <utility>

namespace passlab::os {

/// Returns `result`. If it is negative, throws `std::system_error` with `errno` and `operation`.
template <class Result>
Result checkResult(Result result, std::string_view operation) {
  if (result < 0) {
    const int error = errno;
    throw std::system_error(error, std::generic_category(), std::string(operation));
  }
  return result;
}

class UniqueDescriptor {
public:
  explicit UniqueDescriptor(int descriptor = -1) : descriptor_(descriptor) {}
  UniqueDescriptor(UniqueDescriptor&& other) noexcept
      : descriptor_(std::exchange(other.descriptor_, -1)) {}
  UniqueDescriptor& operator=(UniqueDescriptor other) noexcept {
    std::swap(descriptor_, other.descriptor_);
    return *this;
  }
  ~UniqueDescriptor() {
    if (descriptor_ >= 0)
      close(descriptor_);
  }

  int get() const { return descriptor_; }

private:
  int descriptor_;
};

/// Throws `std::system_error` with `operation`.
inline void writeAll(int descriptor, std::string_view bytes, std::string_view operation) {
  while (!bytes.empty())
    bytes.remove_prefix(checkResult(write(descriptor, bytes.data(), bytes.size()), operation));
}

} // namespace passlab::os
