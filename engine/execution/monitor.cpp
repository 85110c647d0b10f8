#include "engine/execution/monitor.h"

#include "engine/execution/allocations.h"
#include "system/process.h"

#include <mutex>

namespace passlab::execution::monitor {

struct Frame {
  explicit Frame(FunctionRecord* function) : function(function) {}

  FunctionRecord* function;
  /// The addresses that have led into each allocation, by its identity.
  llvm::SmallDenseMap<std::uint64_t, llvm::SmallVector<std::uint32_t, 4>, 8> users;
  llvm::SmallDenseSet<std::pair<std::uint64_t, std::uint32_t>, 16> seen;
  llvm::SmallVector<Allocation*, 8> objects;
};

namespace {

using Kind = Allocation::Kind;

/// One for the process, since the program's calls carry no other context. It is never destroyed:
/// the program's own destructors still call in.
struct State {
  std::mutex mutex;
  Faults* faults = nullptr;
  Allocations allocations;
}* state = nullptr;

thread_local Origin lastResult = 0;

std::unique_lock<std::mutex> lock() {
  return os::hasOneThread() ? std::unique_lock<std::mutex>() : std::unique_lock(state->mutex);
}

void fault(Site site, FaultKind kind, Origin origin = 0) {
  Faults& faults = *state->faults;
  if (faults.count < faults.first.size() &&
      std::ranges::count(faults.first, site, &Fault::site) == 0) {
    faults.first[faults.count] = {site, kind, origin};
    ++faults.count;
  }
}

void record(IntegerRecord& integer, Wide value, Origin origin) {
  if (origin != 0) {
    integer.firstFlaw = integer.firstFlaw != 0 ? integer.firstFlaw : origin;
    return;
  }
  const std::array readings{value, value ^ ((integer.mask >> 1) + 1)};
  if (!integer.wasSeen)
    integer.least = integer.greatest = readings;
  for (std::size_t index = 0; index < readings.size(); ++index) {
    integer.least[index] = std::min(integer.least[index], readings[index]);
    integer.greatest[index] = std::max(integer.greatest[index], readings[index]);
  }
  integer.wasSeen = true;
  if (!integer.isFull && !integer.wasOutside &&
      ((value - integer.lower) & integer.mask) >= integer.size) {
    integer.outlier = value;
    integer.wasOutside = true;
  }
}

void share(Frame& frame, std::uint32_t address, const Allocation& allocation) {
  if (address == Access::unwatched || !frame.seen.insert({allocation.identity, address}).second)
    return;
  auto& users = frame.users[allocation.identity];
  users.push_back(address);
  for (const std::uint32_t other : users) {
    const auto [earlier, later] = std::minmax(address, other);
    frame.function->word(later, earlier) |= std::uint64_t{1} << earlier % 64;
  }
}

/// The living object that has all these bytes, or null.
Allocation* holderOf(const char* address, std::size_t length) {
  Allocation* allocation = state->allocations.find(address);
  return allocation && !allocation->isDead && allocation->covers(address, length) ? allocation
                                                                                  : nullptr;
}

void popObjects(Frame& frame, std::size_t kept) {
  while (frame.objects.size() > kept)
    state->allocations.retire(*frame.objects.pop_back_val());
}

} // namespace

void begin(Faults* faults, const Extent* globals, std::uint64_t count) {
  state = new State{.faults = faults};
  for (const Extent& global : std::span(globals, count)) {
    Allocation& allocation = state->allocations.add(global.start, global.size, Kind::Global);
    if (global.isWritable != 0)
      allocation.writeGuard();
  }
}

// A frame that `longjmp` or an exception skips is never left, and its objects live on.
Frame* enter(FunctionRecord* function, std::uint64_t* processCallCount) {
  const auto held = lock();
  ++function->calls;
  function->maxCallsPerProcess = std::max(function->maxCallsPerProcess, ++*processCallCount);
  return new Frame(function);
}

void leave(Frame* frame, Origin result) {
  const auto held = lock();
  popObjects(*frame, 0);
  delete frame;
  lastResult = result;
}

Origin takeResult() {
  return std::exchange(lastResult, 0);
}

void observe(IntegerRecord* record, std::uint64_t value, Origin origin) {
  observeWide(record, value, 0, origin);
}

void observeWide(IntegerRecord* record, std::uint64_t low, std::uint64_t high, Origin origin) {
  const auto held = lock();
  monitor::record(*record, Wide{high} << 64 | low, origin);
}

void demand(Site site, Origin origin) {
  if (origin == 0)
    return;
  const auto held = lock();
  fault(site, FaultKind::UsesFlawedValue, origin);
}

void faultIf(Site site, std::uint32_t kind, std::uint32_t happens) {
  if (happens == 0)
    return;
  const auto held = lock();
  fault(site, static_cast<FaultKind>(kind));
}

Origin touch(Frame* frame, const Access* access, const char* base, const char* address,
             std::uint64_t length) {
  if (length == 0)
    return 0;
  const auto held = lock();
  constexpr std::uintptr_t firstPage = 4096;
  if (reinterpret_cast<std::uintptr_t>(address) < firstPage)
    fault(access->site, FaultKind::NullPointer);
  // Memory that a library made, such as `argv`, is none of our business.
  const Allocation* allocation = state->allocations.find(base);
  if (!allocation)
    return 0;
  if (allocation->isDead) {
    fault(access->site, FaultKind::UseAfterEnd);
  } else if (allocation->covers(address, length)) {
    share(*frame, access->address, *allocation);
    return allocation->flawAt(address, length, access->site);
  } else if (!state->allocations.isDoubtful(*allocation)) {
    fault(access->site, FaultKind::OutOfBounds);
  }
  return 0;
}

void wrote(const char* address, std::uint64_t length, Origin origin) {
  const auto held = lock();
  if (Allocation* allocation = holderOf(address, length))
    allocation->mark(address, length, origin);
}

void copied(const char* target, const char* source, std::uint64_t length) {
  const auto held = lock();
  Allocation* into = holderOf(target, length);
  const Allocation* from = holderOf(source, length);
  if (!into)
    return;
  if (from && !from->bytes.empty() && !into->bytes.empty())
    std::memmove(into->bytes.data() + (target - into->start),
                 from->bytes.data() + (source - from->start), length * sizeof(Allocation::Byte));
  else
    into->mark(target, length, 0);
}

void* allocate(Frame* frame, std::uint64_t size, std::uint64_t alignment) {
  const auto held = lock();
  void* start = std::aligned_alloc(alignment, llvm::alignTo(size + Allocations::gap, alignment));
  if (!start)
    std::abort();
  frame->objects.push_back(&state->allocations.add(start, size, Kind::Stack));
  frame->objects.back()->markUninitialised();
  frame->objects.back()->writeGuard();
  return start;
}

std::uint64_t saveStack(Frame* frame) {
  return frame->objects.size();
}

void restoreStack(Frame* frame, std::uint64_t saved) {
  const auto held = lock();
  popObjects(*frame, saved);
}

void renew(const void* object) {
  const auto held = lock();
  if (Allocation* allocation = state->allocations.find(object))
    allocation->markUninitialised();
}

void allocated(void* start, std::uint64_t size, std::uint32_t isInitialised) {
  if (!start)
    return;
  const auto held = lock();
  Allocation& allocation = state->allocations.add(start, size, Kind::Heap);
  allocation.writeGuard();
  if (isInitialised == 0)
    allocation.markUninitialised();
}

void* release(Site site, void* start) {
  const auto held = lock();
  Allocation* allocation = state->allocations.find(start);
  if (!allocation || (allocation->start != start && state->allocations.isDoubtful(*allocation)))
    return start;
  if (allocation->isDead || allocation->kind != Kind::Heap || allocation->start != start)
    fault(site, FaultKind::BadFree);
  else
    state->allocations.retire(*allocation);
  return nullptr;
}

void forget(const void* start) {
  const auto held = lock();
  if (const Allocation* allocation = state->allocations.find(start))
    if (allocation->kind == Kind::Heap)
      state->allocations.forget(*allocation);
}

const char* expose(const void* pointer) {
  const auto held = lock();
  Allocation* allocation = state->allocations.find(pointer);
  if (!allocation)
    return nullptr;
  allocation->bytes.clear();
  if (allocation->isDead || state->allocations.isDoubtful(*allocation))
    return nullptr;
  const char* guard = allocation->start + allocation->size;
  return isGuardIntact(guard) ? guard : nullptr;
}

// A long overflow may have damaged the heap, so this reads nothing there but the guard.
void checkGuard(Site site, const char* guard) {
  if (guard && !isGuardIntact(guard))
    faultIf(site, std::to_underlying(FaultKind::LibraryOverflow), 1);
}

void noteForeignCall() {
  const auto held = lock();
  state->allocations.noteForeignCall();
}

} // namespace passlab::execution::monitor
