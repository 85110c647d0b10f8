// The objects of a watched run: where each lies, whether it lives, and which bytes are flawed.
//
// Every object has a gap after it, and a dead one keeps its addresses for a while. A stray or a
// dangling pointer is then seen as such, instead of seeming to alias an innocent neighbour.
#pragma once

#include "engine/execution/records.h"

#include <deque>
#include <map>

namespace passlab::execution {

struct Allocation {
  enum class Kind : std::uint8_t { Global, Stack, Heap };

  char* start = nullptr;
  std::size_t size = 0;
  Kind kind = Kind::Global;
  /// Never reused, unlike an address.
  std::uint64_t identity = 0;
  /// How many calls that may free memory unseen had been made when it was created.
  std::uint64_t epoch = 0;
  bool isDead = false;

  bool covers(const char* address, std::size_t length) const {
    return address >= start && length <= size && std::size_t(address - start) <= size - length;
  }

  /// Fills the gap after the object with a pattern that an overflow by a library would change.
  void writeGuard() const;

  void markUninitialised();
  /// After a write. Origin 0 makes the bytes proper.
  void mark(const char* address, std::size_t length, Origin origin);
  /// 0 unless every byte is flawed: padding and bit-fields are read beside proper bytes.
  Origin flawAt(const char* address, std::size_t length, Site reader) const;

  /// A library writes without telling us, so a flaw counts only while its byte is unchanged.
  struct Byte {
    Origin origin = 0;
    char value = 0;
  };
  /// Empty while all are proper.
  std::vector<Byte> bytes;
};

/// Whether `guard`, the address just past an object, holds the pattern of `writeGuard`.
bool isGuardIntact(const char* guard);

class Allocations {
public:
  /// The least distance from the end of an object to the next.
  static constexpr std::size_t gap = 8;

  Allocation& add(void* start, std::size_t size, Allocation::Kind kind);
  /// The one that has this address in it or in its gap, or null.
  Allocation* find(const void* address);
  void forget(const Allocation& allocation);
  /// Its memory is freed later, once enough others have died.
  void retire(Allocation& allocation);

  void noteForeignCall() { ++epoch_; }
  /// Whether a library may have freed it and used its memory for something of another size.
  bool isDoubtful(const Allocation& allocation) const {
    return allocation.kind == Allocation::Kind::Heap && !allocation.isDead &&
           allocation.epoch != epoch_;
  }

private:
  Allocation*& recentAt(const void* address) {
    return recent_[reinterpret_cast<std::uintptr_t>(address) / 16 % recent_.size()];
  }

  std::map<const char*, Allocation*> byStart_;
  /// Records are recycled and never freed, so a stale entry of `recent_` is safe to test.
  std::deque<Allocation> records_;
  std::vector<Allocation*> spare_;
  std::array<Allocation*, 4096> recent_{};
  std::deque<Allocation*> retired_;
  std::size_t retiredBytes_ = 0;
  std::uint64_t identities_ = 0;
  std::uint64_t epoch_ = 0;
};

} // namespace passlab::execution
