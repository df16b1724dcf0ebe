#include "symmetric_heap/arena.hpp"

#include <algorithm>
#include <mutex>
#include <vector>

#include "base/cpu.hpp"
#include "base/error.hpp"
#include "job/job.hpp"
#include "symmetric_heap/pool.hpp"

namespace isomer::arena {
namespace {

/// Under a limit on address space, the node's arenas take an eighth of it.
constexpr std::size_t arena_address_share = 8;

struct Retired {
  std::vector<std::size_t> offsets;
  const std::atomic<int>* users;
};

struct Arenas {
  Arenas(Segment segment, std::size_t common_size)
      : own(std::move(segment), reserved_front, common_size, false_sharing_range, page_size()),
        size(common_size),
        first_rank(job::local_ranks().front()),
        bases(static_cast<std::size_t>(job::local_ranks().back() - first_rank) + 1) {}

  Pool own;
  std::size_t size;  // that is in use of each arena on the node
  std::vector<Mapping> of_peers;
  int first_rank;                 // on this node
  std::vector<std::byte*> bases;  // by rank, from that one on
  std::mutex mutex;               // guards the pool's books and `retired`
  std::vector<Retired> retired;
};

Arenas* arenas = nullptr;  // never destroyed by `exit`, during which peers are still served

void release_unused() {
  std::erase_if(arenas->retired, [](const Retired& block) {
    // Acquire: the last user's accesses are over before the block is used again.
    if (block.users->load(std::memory_order_acquire) != 0) return false;
    for (const std::size_t offset : block.offsets) arenas->own.release(arenas->own.base() + offset);
    return true;
  });
}

SegmentCard card_of(int rank) {
  return load_unaligned<SegmentCard>(job::lookup("arena", rank).data());
}

}  // namespace

void open() {
  Segment segment("isomer-arena", roomy_segment_size(arena_address_share));
  job::exchange("arena", bytes_of(segment.card()));

  // The rank with the least address space, such as one under a debugging tool, maps them all too.
  std::size_t size = segment.card().size;
  std::vector<SegmentCard> cards;
  for (const int rank : job::local_ranks()) {
    cards.push_back(rank == job::rank() ? segment.card() : card_of(rank));
    size = std::min<std::size_t>(size, cards.back().size);
  }
  arenas = new Arenas(std::move(segment), size);
  auto card = cards.begin();
  for (const int rank : job::local_ranks()) {
    std::byte* base = arenas->own.base();
    if (rank != job::rank()) {
      base = arenas->of_peers.emplace_back(map_segment(*card, rank, size)).start();
    }
    ++card;
    arenas->bases[static_cast<std::size_t>(rank - arenas->first_rank)] = base;
  }
}

void close() noexcept { delete std::exchange(arenas, nullptr); }

std::byte* base_of(int rank) noexcept {
  const auto index = static_cast<std::size_t>(rank) - static_cast<std::size_t>(arenas->first_rank);
  return index < arenas->bases.size() ? arenas->bases[index] : nullptr;
}

std::size_t allocate(std::size_t size) {
  const std::lock_guard lock(arenas->mutex);
  release_unused();
  const std::byte* const block = arenas->own.allocate_zeroed(size, false_sharing_range);
  if (block == nullptr) {
    fail(
        "no room for {} more bytes in the runtime's {} bytes of shared memory (see ulimit -v and "
        "-f)",
        size, arenas->size);
  }
  return static_cast<std::size_t>(block - arenas->own.base());
}

void release(std::size_t offset) {
  const std::lock_guard lock(arenas->mutex);
  arenas->own.release(arenas->own.base() + offset);
}

void release_when_unused(std::vector<std::size_t> offsets, const std::atomic<int>& users) {
  const std::lock_guard lock(arenas->mutex);
  arenas->retired.push_back({std::move(offsets), &users});
}

std::byte* Block::data() const noexcept { return arenas->own.base() + offset_; }

std::optional<std::size_t> find(const void* address, std::size_t size) noexcept {
  const std::size_t offset = address_of(address) - address_of(arenas->own.base());
  if (!fits(offset, size, arenas->size)) return std::nullopt;
  return offset;
}

}  // namespace isomer::arena
