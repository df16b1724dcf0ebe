#include "symmetric_heap/malloc_blocks.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <map>

#include "job/job.hpp"
#include "shared_malloc/provider.hpp"
#include "symmetric_heap/allocator_lock.hpp"
#include "symmetric_heap/arena.hpp"
#include "symmetric_heap/budget.hpp"
#include "symmetric_heap/fork_copies.hpp"
#include "symmetric_heap/huge_pages.hpp"
#include "util/error.hpp"
#include "util/immortal.hpp"

namespace isomer::malloc_blocks {
namespace {

/// A longer block moves piece by piece, so that it never needs its memory twice.
constexpr std::size_t piece_of_a_move = 8 * mebibyte;

/// Under the allocator lock.
struct MallocBooks {
  std::map<const void*, std::size_t> sizes;  // whole pages
  std::size_t bytes = 0;
  std::size_t most_bytes = 0;  // 0 while no more are served
  bool wants_huge_pages = false;
};
Immortal<MallocBooks> malloc_books;

/// Holds the allocator lock, and hides our system calls: a program expects `free` neither to change
/// `errno` nor to be where its thread is cancelled.
class InsideMalloc {
 public:
  InsideMalloc() noexcept { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state_); }
  ~InsideMalloc() {
    pthread_setcancelstate(cancel_state_, nullptr);
    errno = errno_;
  }
  InsideMalloc(const InsideMalloc&) = delete;
  InsideMalloc& operator=(const InsideMalloc&) = delete;

 private:
  int errno_ = errno;
  int cancel_state_ = 0;
  std::lock_guard<AllocatorLock> guard_{allocator_lock};
};

bool may_grow_by(std::size_t size) noexcept {
  return fits(malloc_books->bytes, size, malloc_books->most_bytes);
}

/// Not in a forked child, which would write to its parent's account.
void tell_budget() noexcept {
  if (malloc_books->most_bytes != 0) budget::note_malloc(malloc_books->bytes);
}

/// Enters a block that is new, or has a new size.
void note_size(std::byte* block, std::size_t size) {
  const arena::Home home = arena::home_of(block).value();
  std::size_t& noted = malloc_books->sizes[block];
  copy_on_fork({block, size}, *home.segment, home.offset);
  if (malloc_books->wants_huge_pages) arena::use_huge_pages(block);
  malloc_books->bytes += size - std::exchange(noted, size);
  tell_budget();
}

void* allocate_shared(std::size_t size, std::size_t alignment, bool is_zeroed) noexcept {
  if (allocator_lock.is_held_by_this_thread()) return nullptr;  // the books may be half written
  const InsideMalloc inside;
  if (!may_grow_by(size) || job::is_forked_child()) return nullptr;
  // Whole pages, so that a child's copy of them holds nothing of the runtime's.
  size = round_up(size, page_size());
  std::byte* block = nullptr;
  try {
    block = arena::lend(size, std::max(alignment, page_size()), is_zeroed);
    if (block != nullptr) note_size(block, size);
    return block;
  } catch (const std::exception&) {  // no memory for the books, so the C library will say so too
    malloc_books->sizes.erase(block);
    return nullptr;
  }
}

/// Spares most of the C library's blocks the lock.
bool starts_a_page(const void* block) noexcept {
  return round_down(address_of(block), page_size()) == address_of(block);
}

std::size_t size_of_shared(const void* block) noexcept {
  if (!starts_a_page(block)) return 0;
  const std::lock_guard guard(allocator_lock);
  const auto found = malloc_books->sizes.find(block);
  return found != malloc_books->sizes.end() ? found->second : 0;
}

bool release_shared(void* block) noexcept {
  if (!starts_a_page(block)) return false;
  const InsideMalloc inside;
  return or_die("free", [&] {
    const auto entry = malloc_books->sizes.extract(block);
    if (!entry) {
      if (!arena::home_of(block)) return false;
      fail("{} is not from malloc, or was freed before", block);
    }
    malloc_books->bytes -= entry.mapped();
    stop_copying_on_fork(static_cast<std::byte*>(block));
    if (job::is_forked_child()) {
      madvise(block, entry.mapped(), MADV_DONTNEED);  // its copy; the arena is its parent's
    } else {
      arena::take_back(static_cast<std::byte*>(block));
      tell_budget();
    }
    return true;
  });
}

bool resize_shared(std::byte* block, std::size_t held, std::size_t size) {
  const InsideMalloc inside;
  if (size > held && !may_grow_by(size - held)) return false;
  size = round_up(size, page_size());
  if (size == held) return true;
  if (job::is_forked_child() || !arena::resize_lent(block, size)) return false;
  note_size(block, size);
  return true;
}

/// Copies from the end, and gives back what it has copied, but for the first piece. Pages that were
/// never touched stay so on both sides. Returns the size that is left.
std::size_t move_tail(std::byte* block, std::size_t held, std::byte* zeros) {
  while (held > piece_of_a_move) {
    const InsideMalloc inside;
    const std::size_t kept = round_down(held - 1, piece_of_a_move);
    const arena::Home home = arena::home_of(block).value();
    if (!home.segment->read(home.offset + kept, {zeros + kept, held - kept})) break;
    resize_shared(block, held, kept);
    held = kept;
  }
  return held;
}

void* reallocate_shared(void* old, std::size_t size) noexcept {
  return or_die("realloc", [&]() -> void* {
    auto* const block = static_cast<std::byte*>(old);
    std::size_t held = size_of_shared(block);
    if (resize_shared(block, held, size)) return block;
    const bool is_in_pieces = held > piece_of_a_move && !job::is_forked_child();
    void* const moved = is_in_pieces ? std::calloc(1, size) : std::malloc(size);
    if (moved == nullptr) return nullptr;
    if (is_in_pieces) held = move_tail(block, held, static_cast<std::byte*>(moved));
    std::memcpy(moved, block, std::min(held, size));
    release_shared(block);
    return moved;
  });
}

constexpr shared_malloc::Provider arena_provider{allocate_shared, size_of_shared, release_shared,
                                                 reallocate_shared};

/// Under these limits `malloc` must refuse what does not fit, and shared memory escapes them.
bool private_memory_is_rationed() noexcept {
  rlimit data{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_DATA, &data);
  return data.rlim_cur != RLIM_INFINITY || budget::is_accounting_strict();
}

/// Not if the executable has an allocator of its own, or Valgrind has put in its one. Their `free`
/// would not know a block from a call that they have left to us.
bool malloc_reaches_us() noexcept {
  void* volatile const trial = std::malloc(shared_malloc::smallest_block);
  const bool is_ours = size_of_shared(trial) != 0;
  std::free(trial);
  return is_ours;
}

}  // namespace

void start_serving() {
  const bool is_preloaded = isomer_provide_malloc_1 != nullptr;
  if (!is_preloaded || job::local_ranks().size() == 1 || private_memory_is_rationed()) return;
  const bool wants_huge_pages = private_memory_gets_huge_pages();
  {
    const std::lock_guard guard(allocator_lock);
    malloc_books->most_bytes = budget::most_uncounted_bytes();
    malloc_books->wants_huge_pages = wants_huge_pages;
  }
  isomer_provide_malloc_1(&arena_provider, arena::base_of(processes::self()), arena::own_size());
  if (!malloc_reaches_us()) stop_serving();
}

void stop_serving() noexcept {
  const std::lock_guard guard(allocator_lock);
  malloc_books->most_bytes = 0;
}

}  // namespace isomer::malloc_blocks
