#include "symmetric_heap/fork_copies.hpp"

#include <pthread.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include <map>
#include <mutex>
#include <vector>

#include "shared_malloc/provider.hpp"
#include "symmetric_heap/allocator_lock.hpp"
#include "util/error.hpp"
#include "util/immortal.hpp"

namespace isomer {
namespace {

/// Whole pages.
struct CopiedPages {
  Bytes bytes;
  const Segment* segment;
  std::size_t offset;
};

struct Snapshot {
  Mapping copy;
  std::byte* home;
};

/// Under the allocator lock, which is held across a fork.
struct ForkCopies {
  std::map<const std::byte*, CopiedPages> by_start;
  std::vector<Snapshot> snapshots;
};
Immortal<ForkCopies> fork_copies;

/// Neighbouring blocks are copied as one, and may share a page.
std::vector<CopiedPages> runs_to_copy() {
  std::vector<CopiedPages> runs;
  for (const auto& [start, pages] : fork_copies->by_start) {
    if (runs.empty() || runs.back().segment != pages.segment ||
        pages.offset > runs.back().offset + runs.back().bytes.size()) {
      runs.push_back(pages);
    } else {
      runs.back().bytes = {runs.back().bytes.data(), std::to_address(pages.bytes.end())};
    }
  }
  return runs;
}

Snapshot snapshot_of(const CopiedPages& pages) {
  // Parent and child would both return on that one stack, before the copy could take its place.
  const void* const stack = __builtin_frame_address(0);
  if (fits(address_of(stack) - address_of(pages.bytes.data()), 1, pages.bytes.size()))
    fail("the calling thread's stack is in shared memory; take that stack from mmap");
  void* const start = mmap(nullptr, pages.bytes.size(), PROT_READ | PROT_WRITE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  const Bytes copy = bytes_at(start, pages.bytes.size());
  if (start == MAP_FAILED || !pages.segment->read(pages.offset, copy)) {
    fail_system_call(fmt::format("copy {} bytes of shared memory for the child", copy.size()));
  }
  return {Mapping(copy), pages.bytes.data()};
}

/// The child would be too late to copy: its parent goes on storing as soon as it exists.
void before_fork() {
  allocator_lock.lock();
  or_die("fork", [] {
    for (const CopiedPages& run : runs_to_copy())
      fork_copies->snapshots.push_back(snapshot_of(run));
  });
}

void after_fork_in_parent() {
  fork_copies->snapshots.clear();
  allocator_lock.unlock();
}

void after_fork_in_child() {
  for (auto& [copy, home] : fork_copies->snapshots) {
    // Not `mremap`, which UCX 1.13 and 1.14 replace with one that forgets the last argument.
    if (syscall(SYS_mremap, copy.start(), copy.size(), copy.size(), MREMAP_MAYMOVE | MREMAP_FIXED,
                home) != static_cast<long>(address_of(home))) {
      report("fork", "cannot give the child its own memory");
      _exit(1);
    }
    copy.abandon();
  }
  fork_copies->by_start.clear();
  after_fork_in_parent();
}

/// Registered ahead of the program's own handlers, ours run closest to the fork on both sides.
[[gnu::constructor]] void watch_forks() {
  static constexpr shared_malloc::ForkHandlers ours{before_fork, after_fork_in_parent,
                                                    after_fork_in_child};
  if (isomer_run_at_fork_1 != nullptr) return isomer_run_at_fork_1(&ours);
  pthread_atfork(ours.before, ours.in_parent, ours.in_child);
}

}  // namespace

void copy_on_fork(Bytes bytes, const Segment& segment, std::size_t offset) {
  const std::size_t lead = offset % page_size();
  const Bytes pages(bytes.data() - lead, round_up(lead + bytes.size(), page_size()));
  const std::lock_guard guard(allocator_lock);
  fork_copies->by_start.insert_or_assign(bytes.data(), CopiedPages{pages, &segment, offset - lead});
}

void stop_copying_on_fork(const std::byte* start) noexcept {
  const std::lock_guard guard(allocator_lock);
  fork_copies->by_start.erase(start);
}

}  // namespace isomer
