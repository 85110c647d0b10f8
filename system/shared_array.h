// Zeroed memory that a forked child shares with its parent. What the child has written there stays,
// however the child ends.
#pragma once

#include <memory>
#include <span>
#include <sys/mman.h>

namespace passlab::os {

template <class T>
  requires std::is_trivially_copyable_v<T>
class SharedArray : public std::span<T> {
public:
  explicit SharedArray(std::size_t count = 1) {
    const std::size_t bytes = fence + count * sizeof(T);
    void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED)
      throw std::bad_alloc();
    mprotect(start, fence, PROT_NONE);
    mapping_.reset(start, [bytes](void* mapped) { munmap(mapped, bytes); });
    std::span<T>::operator=({reinterpret_cast<T*>(static_cast<char*>(start) + fence), count});
  }

private:
  /// Stops a program that writes on past the end of the memory below.
  static constexpr std::size_t fence = std::size_t{1} << 16;

  std::shared_ptr<void> mapping_;
};

} // namespace passlab::os
