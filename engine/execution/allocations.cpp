#include "engine/execution/allocations.h"

namespace passlab::execution {
namespace {

/// Larger objects count as proper throughout, since the marks take eight times their size.
constexpr std::size_t mostMarkedBytes = std::size_t{1} << 16;
constexpr std::size_t mostRetired = 4096;
constexpr std::size_t mostRetiredBytes = std::size_t{32} << 20;

/// Its site is filled in by whoever reads it.
constexpr Origin neverWritten = originOf(0, Flaw::Uninitialised);
/// Unlikely to be what a library writes.
constexpr char filler = '\xA5';
constexpr char guardByte = '\xFD';

bool reaches(const Allocation& allocation, const char* address) {
  return allocation.start && address >= allocation.start &&
         std::size_t(address - allocation.start) < allocation.size + Allocations::gap;
}

} // namespace

void Allocation::writeGuard() const {
  std::fill_n(start + size, Allocations::gap, guardByte);
}

bool isGuardIntact(const char* guard) {
  return std::count(guard, guard + Allocations::gap, guardByte) == Allocations::gap;
}

void Allocation::markUninitialised() {
  if (size > mostMarkedBytes)
    return;
  std::fill_n(start, size, filler);
  bytes.assign(size, {neverWritten, filler});
}

void Allocation::mark(const char* address, std::size_t length, Origin origin) {
  if ((origin == 0 && bytes.empty()) || size > mostMarkedBytes)
    return;
  bytes.resize(size);
  for (std::size_t index = 0; index < length; ++index)
    bytes[address - start + index] = {origin, address[index]};
}

Origin Allocation::flawAt(const char* address, std::size_t length, Site reader) const {
  if (bytes.empty() || length == 0)
    return 0;
  const Byte* marks = &bytes[address - start];
  for (std::size_t index = 0; index < length; ++index)
    if (marks[index].origin == 0 || marks[index].value != address[index])
      return 0;
  return marks->origin == neverWritten ? originOf(reader, Flaw::Uninitialised) : marks->origin;
}

Allocation& Allocations::add(void* start, std::size_t size, Allocation::Kind kind) {
  char* first = static_cast<char*>(start);
  // Whatever seems to lie here was freed by a library.
  if (const Allocation* stale = find(first))
    forget(*stale);
  for (auto next = byStart_.lower_bound(first);
       next != byStart_.end() && next->first < first + size + gap;)
    forget(*next++->second);

  if (spare_.empty())
    spare_.push_back(&records_.emplace_back());
  Allocation& added = *spare_.back();
  spare_.pop_back();
  added = {first, size, kind, ++identities_, epoch_};
  return *(recentAt(first) = byStart_[first] = &added);
}

Allocation* Allocations::find(const void* address) {
  const char* place = static_cast<const char*>(address);
  Allocation*& recent = recentAt(place);
  if (recent && reaches(*recent, place))
    return recent;
  const auto next = byStart_.upper_bound(place);
  if (next == byStart_.begin() || !reaches(*std::prev(next)->second, place))
    return nullptr;
  return recent = std::prev(next)->second;
}

void Allocations::forget(const Allocation& allocation) {
  Allocation* record = byStart_.extract(allocation.start).mapped();
  // A dead one is still in the queue, which recycles it.
  if (!record->isDead)
    spare_.push_back(record);
  record->start = nullptr;
}

void Allocations::retire(Allocation& allocation) {
  allocation.isDead = true;
  allocation.bytes = std::vector<Allocation::Byte>();
  retired_.push_back(&allocation);
  retiredBytes_ += allocation.size;
  while (retired_.size() > mostRetired || retiredBytes_ > mostRetiredBytes) {
    Allocation* oldest = retired_.front();
    retired_.pop_front();
    retiredBytes_ -= oldest->size;
    if (char* memory = oldest->start) {
      forget(*oldest);
      std::free(memory);
    }
    spare_.push_back(oldest);
  }
}

} // namespace passlab::execution
