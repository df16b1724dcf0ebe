#include "shmem/memory.hpp"

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "checks/collectives.hpp"
#include "collectives/announce.hpp"
#include "job/job.hpp"
#include "shmem/collective.hpp"
#include "shmem/library.hpp"
#include "shmem/team.hpp"
#include "strict/delays.hpp"
#include "symmetric_heap/address.hpp"
#include "symmetric_heap/heap.hpp"
#include "util/error.hpp"

namespace isomer::shmem {
namespace {

constexpr std::size_t refused_size = SIZE_MAX;

/// A barrier that gives the largest size that any PE asks for, or one that no heap has if any PE's
/// node cannot hold it. Unequal sizes are a mistake that programs often get away with elsewhere;
/// blocks of the largest keep the heap symmetric. `block` is the one that is to be resized.
std::size_t agree_on_size(std::size_t size, const void* block = nullptr) {
  const std::optional<std::string> objection = heap::objection_to(size, block);
  if (objection) debug(fmt::format("cannot allocate {} bytes on each PE: {}", size, *objection));
  const heap::Limits limits = heap::limits();
  std::array most{size, ~size, objection ? refused_size : 0, ~limits.capacity,
                  ~limits.most_spare_bytes};
  if (default_context.has_outstanding()) rma::quiet(default_context);
  collectives::allreduce(world_group(), most.data(), most.data(), most.size(),
                         layout::reduction_for<std::size_t>(layout::Operation::maximum));
  heap::narrow({~most[3], ~most[4]});  // only the first call changes them
  const std::size_t largest = most[0];
  const std::size_t smallest = ~most[1];
  if (smallest != largest) checks::await_verdict();
  static bool has_warned = false;
  if (smallest != largest && job::rank() == 0 && !std::exchange(has_warned, true)) {
    report("warning", fmt::format("the PEs ask for {} to {} bytes in one symmetric allocation, but "
                                  "must all ask for the same; each gets the largest size",
                                  smallest, largest));
  }
  return std::max(largest, most[2]);
}

checks::Argument size_argument(std::size_t size) {
  return checks::argument("size", fmt::format("{} bytes", size));
}

checks::Argument block_argument(const void* block) {
  return checks::argument("block", "the block at " + symmetric::name_of(block));
}

void* explain_if_null(void* block, std::size_t size) {
  if (block == nullptr && size != refused_size) {
    debug(fmt::format("cannot allocate {} bytes in a heap of {}; see SHMEM_SYMMETRIC_SIZE", size,
                      heap::capacity()));
  }
  return block;
}

/// For a block that has been filled: returns once peers may use it.
void* publish_block(void* block, std::size_t size) {
  quiet_and_meet(world_group());
  return explain_if_null(block, size);
}

std::optional<symmetric::Place> place_on(int rank, const void* address) {
  if (!is_accessible(rank)) return std::nullopt;
  const auto place = symmetric::find(address, 1, symmetric::Access::read);
  return place && symmetric::is_symmetric_with(*place, rank) ? place : std::nullopt;
}

}  // namespace

void* allocate(std::size_t size, std::size_t alignment) {
  require_initialized();
  if (size == 0) return nullptr;
  if (checks::enabled) {
    collectives::announce(world_group(),
                          {size_argument(size),
                           checks::argument("alignment", fmt::format("alignment {}", alignment))},
                          "allocate");
  }
  // Allocating touches no byte of the block, so a peer that is ahead may already put into it.
  size = agree_on_size(size);
  return explain_if_null(heap::allocate(size, alignment), size);
}

void* allocate_zeroed(std::size_t count, std::size_t size) {
  require_initialized();
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(count, size, &bytes)) bytes = SIZE_MAX;
  if (bytes == 0) return nullptr;
  if (checks::enabled) collectives::announce(world_group(), {size_argument(bytes)});
  bytes = agree_on_size(bytes);
  return publish_block(heap::allocate_zeroed(bytes), bytes);
}

void* reallocate(void* block, std::size_t size) {
  if (block == nullptr) return allocate(size);
  if (size == 0) {
    release(block);
    return nullptr;
  }
  if (checks::enabled) {
    collectives::announce(world_group(), {block_argument(block), size_argument(size)},
                          "reallocate");
  }
  size = agree_on_size(size, block);
  return publish_block(heap::reallocate(block, size), size);
}

void release(void* block) {
  if (block == nullptr || was_finalized_at_exit()) return;
  if (checks::enabled) collectives::announce(world_group(), {block_argument(block)}, "free");
  quiet_and_meet(world_group());
  heap::release(block);
}

bool is_accessible(int rank) {
  require_initialized();
  return rank >= 0 && rank < job::size();
}

bool is_accessible(const void* address, int rank) { return place_on(rank, address).has_value(); }

void* pointer_to(const void* address, int rank) {
  const auto place = place_on(rank, address);
  if (!place) return nullptr;
  if (strict::enabled && symmetric::map(*place, 1, rank) != nullptr)
    strict::expect_stores_to(processes::of_rank(rank));
  return rank == job::rank() ? const_cast<void*>(address) : symmetric::map(*place, 1, rank);
}

}  // namespace isomer::shmem
