#include "symmetric_heap/arena.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "job/job.hpp"
#include "platform/cpu.hpp"
#include "symmetric_heap/allocator_lock.hpp"
#include "symmetric_heap/budget.hpp"
#include "symmetric_heap/pool.hpp"
#include "symmetric_heap/segment_ring.hpp"
#include "util/error.hpp"
#include "util/immortal.hpp"

namespace isomer::arena {
namespace {

/// Under a limit on address space, the node's arenas take an eighth of it.
constexpr std::size_t arena_address_share = 8;

/// The program's blocks may fill this many quarters of an arena.
constexpr std::size_t quarters_for_the_program = 3;

/// Programs align their arrays for huge pages, but hardly ever further.
constexpr std::size_t largest_lent_alignment = 2 * mebibyte;

constexpr std::size_t first_block =
    reserved_front + round_up(sizeof(budget::Account), false_sharing_range);
static_assert(first_block % false_sharing_range == 0);

struct ArenaFacts {
  std::uint64_t size;
  Invitation invitation;
  std::uint64_t is_open;  // already, so that its size is settled
};

struct Retired {
  std::vector<std::size_t> offsets;
  const std::atomic<int>* users;
};

struct Arenas {
  Arenas(Segment segment, std::size_t common_size)
      : own(std::move(segment), {{first_block, common_size},
                                 false_sharing_range,
                                 largest_lent_alignment,
                                 budget::most_spare_bytes()}),
        size(common_size),
        bases(processes::local_index_count()) {}

  Pool own;
  std::size_t size;                            // that is in use
  std::vector<std::atomic<std::byte*>> bases;  // by local index

  // The allocator lock guards these, and the pool's books.
  std::map<ProcessId, Mapping> of_peers;
  std::vector<Retired> retired;
  std::size_t blocks_lent = 0;
};

Arenas* arenas = nullptr;  // never destroyed by `exit`, during which peers are still served

/// The open one, and those that have closed while the program held blocks. Under the allocator
/// lock.
Immortal<std::vector<std::unique_ptr<Arenas>>> lenders;

Arenas* lender_of(const void* address) noexcept {
  const auto found = std::ranges::find_if(*lenders, [&](const auto& each) {
    return fits(address_of(address) - address_of(each->own.base()), 1, each->size);
  });
  return found != lenders->end() ? found->get() : nullptr;
}

/// A closed arena keeps the program's blocks and its view of its peers, and goes with the last
/// block.
void trim_closed(Arenas& closed) {
  closed.own.discard_spares();
  if (closed.blocks_lent != 0) return;
  const auto entry = std::ranges::find(*lenders, &closed, &std::unique_ptr<Arenas>::get);
  const std::unique_ptr last = std::move(*entry);
  // It leaves the list first, since its destructor calls `free`, which may search that.
  lenders->erase(entry);
}

bool has_room_to_lend(const Arenas& lender, std::size_t size) noexcept {
  return fits(first_block + lender.own.bytes_in_use(), size,
              lender.size / 4 * quarters_for_the_program);
}

void release_unused() {
  std::erase_if(arenas->retired, [](const Retired& block) {
    // Acquire: the last user's accesses are over before the block is used again.
    if (block.users->load(std::memory_order_acquire) != 0) return false;
    for (const std::size_t offset : block.offsets) arenas->own.release(arenas->own.base() + offset);
    return true;
  });
}

budget::Account* account_of(int rank) {
  return base_of(rank) != nullptr ? object_at<budget::Account>(rank, reserved_front) : nullptr;
}

Segment make_arena_segment() { return {"isomer-arena", roomy_segment_size(arena_address_share)}; }

void open_own(Segment segment, std::size_t size) {
  budget::open(account_of);
  auto opened = std::make_unique<Arenas>(std::move(segment), size);
  const std::lock_guard lock(allocator_lock);
  arenas = lenders->emplace_back(std::move(opened)).get();
  arenas->bases[processes::local_index(processes::self())] = arenas->own.base();
  budget::open_account();
}

}  // namespace

void open_alone() {
  Segment segment = make_arena_segment();
  const std::size_t size = segment.size();
  open_own(std::move(segment), size);
}

void open_with_job() {
  std::optional<Segment> segment;
  if (arenas == nullptr) segment = make_arena_segment();
  SegmentRing ring;
  const ArenaFacts own{segment ? segment->size() : arenas->size, ring.invitation(), !segment};
  const auto facts = job::exchange_on_node("arena", bytes_of(own));
  const auto facts_of = [&](int rank) {
    return load_unaligned<ArenaFacts>(
        facts[processes::local_index(processes::of_rank(rank))].data());
  };

  // The rank with the least address space, such as one under a debugging tool, maps them all too.
  std::size_t least = own.size;
  for (const int rank : job::local_ranks())
    least = std::min<std::size_t>(least, facts_of(rank).size);
  if (segment) open_own(std::move(*segment), least);
  ring.pass_round(facts_of(SegmentRing::previous_rank()).invitation, std::array{&own_segment()},
                  [&](int owner, std::size_t /*position*/, const Segment& theirs) {
                    const ArenaFacts other = facts_of(owner);
                    map_peer(processes::of_rank(owner), theirs,
                             other.is_open != 0 ? other.size : least);
                  });
}

void map_peer(ProcessId process, const Segment& segment, std::size_t size) {
  const std::lock_guard lock(allocator_lock);
  if (base_of(process) != nullptr) return;
  arenas->bases[processes::local_index(process)] =
      arenas->of_peers.emplace(process, segment.map_part(0, size)).first->second.start();
}

void unmap_peer(ProcessId process) noexcept {
  const std::lock_guard lock(allocator_lock);
  arenas->bases[processes::local_index(process)] = nullptr;
  arenas->of_peers.erase(process);
}

std::size_t own_size() noexcept { return arenas->size; }

void close() noexcept {
  budget::close();
  const std::lock_guard lock(allocator_lock);
  trim_closed(*std::exchange(arenas, nullptr));
}

std::byte* base_of(ProcessId process) noexcept {
  const int index = processes::local_index(process);
  // Acquire: another thread may just have mapped it.
  return index >= 0 ? arenas->bases[index].load(std::memory_order_acquire) : nullptr;
}

std::size_t allocate(std::size_t size, Contents contents) {
  const std::lock_guard lock(allocator_lock);
  release_unused();
  Pool& pool = arenas->own;
  const std::byte* const block = contents == Contents::zeros
                                     ? pool.allocate_zeroed(size, false_sharing_range)
                                     : pool.allocate(size, false_sharing_range);
  if (block == nullptr) {
    fail(
        "no room for {} more bytes in the runtime's {} bytes of shared memory (see ulimit -v and "
        "-f)",
        size, arenas->size);
  }
  return static_cast<std::size_t>(block - arenas->own.base());
}

void release(std::size_t offset) {
  const std::lock_guard lock(allocator_lock);
  arenas->own.release(arenas->own.base() + offset);
}

void release_when_unused(std::vector<std::size_t> offsets, const std::atomic<int>& users) {
  const std::lock_guard lock(allocator_lock);
  arenas->retired.push_back({std::move(offsets), &users});
}

std::byte* lend(std::size_t size, std::size_t alignment, bool is_zeroed) {
  const std::lock_guard lock(allocator_lock);
  release_unused();
  Pool& pool = arenas->own;
  if (!has_room_to_lend(*arenas, size)) return nullptr;
  std::byte* const block =
      is_zeroed ? pool.allocate_zeroed(size, alignment) : pool.allocate(size, alignment);
  if (block != nullptr) ++arenas->blocks_lent;
  return block;
}

void take_back(std::byte* block) {
  const std::lock_guard lock(allocator_lock);
  Arenas& lender = *lender_of(block);
  lender.own.release(block);
  --lender.blocks_lent;
  if (&lender != arenas) trim_closed(lender);
}

bool resize_lent(std::byte* block, std::size_t size) {
  const std::lock_guard lock(allocator_lock);
  Arenas& lender = *lender_of(block);
  const std::size_t held = lender.own.size_of(block).value_or(0);
  if (size > held && !has_room_to_lend(lender, size - held)) return false;
  return lender.own.resize_in_place(block, size);
}

void use_huge_pages(std::byte* block) {
  const std::lock_guard lock(allocator_lock);
  lender_of(block)->own.use_huge_pages(block);
}

std::optional<Home> home_of(const void* address) noexcept {
  const std::lock_guard lock(allocator_lock);
  const Arenas* const lender = lender_of(address);
  if (lender == nullptr) return std::nullopt;
  return Home{&lender->own.segment(), address_of(address) - address_of(lender->own.base())};
}

const Segment& own_segment() noexcept { return arenas->own.segment(); }

std::byte* Block::data() const noexcept { return arenas->own.base() + offset_; }

std::optional<std::size_t> find(const void* address, std::size_t size) noexcept {
  const std::size_t offset = address_of(address) - address_of(arenas->own.base());
  if (!fits(offset, size, arenas->size)) return std::nullopt;
  return offset;
}

}  // namespace isomer::arena
