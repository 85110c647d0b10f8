// The functions that a watched program calls to have its doings recorded. They run in the child.
#pragma once

#include "engine/execution/records.h"

namespace passlab::execution::monitor {

/// One activation of a function. Alias sets speak of the pointers within one.
struct Frame;

/// A read or a write, as far as it is known before the run.
struct Access {
  Site site;
  /// Its place among the function's watched addresses, or `unwatched`.
  std::uint32_t address;

  static constexpr std::uint32_t unwatched = UINT32_MAX;
};

struct Extent {
  void* start;
  std::uint64_t size;
  std::uint64_t isWritable;
};

void begin(Faults* faults, const Extent* globals, std::uint64_t count);

/// `processCallCount` is in private memory, so each process counts on from the value at its fork.
Frame* enter(FunctionRecord* function, std::uint64_t* processCallCount);
void leave(Frame* frame, Origin result);
/// The flaw in what the last `leave` of this thread returned.
Origin takeResult();

void observe(IntegerRecord* record, std::uint64_t value, Origin origin);
void observeWide(IntegerRecord* record, std::uint64_t low, std::uint64_t high, Origin origin);

/// The site is undefined if the origin is not 0.
void demand(Site site, Origin origin);
void faultIf(Site site, std::uint32_t kind, std::uint32_t happens);

/// Before a read or a write. `base` must lie in the same object. Returns the flaw in the bytes.
Origin touch(Frame* frame, const Access* access, const char* base, const char* address,
             std::uint64_t length);
/// After a write.
void wrote(const char* address, std::uint64_t length, Origin origin);
void copied(const char* target, const char* source, std::uint64_t length);

/// In place of `alloca`, `llvm.stacksave` and `llvm.stackrestore`.
void* allocate(Frame* frame, std::uint64_t size, std::uint64_t alignment);
std::uint64_t saveStack(Frame* frame);
void restoreStack(Frame* frame, std::uint64_t saved);
/// In place of `llvm.lifetime.start`.
void renew(const void* object);

/// The heap block must have `Allocations::gap` bytes more than `size`.
void allocated(void* start, std::uint64_t size, std::uint32_t isInitialised);
/// Returns what the program's own call should free instead: null, if the object is one of ours.
void* release(Site site, void* start);
/// Before `realloc`.
void forget(const void* start);
/// Before a call that may free memory unseen.
void noteForeignCall();
/// Before a call that may write through `pointer` unseen. Returns the object's guard, or null.
const char* expose(const void* pointer);
/// After that call, with what `expose` returned.
void checkGuard(Site site, const char* guard);

} // namespace passlab::execution::monitor
