// MPI_Alloc_mem's memory lies in the arena, where the node's other ranks reach it by loads and
// stores.
#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "job/job.hpp"
#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/info/info.hpp"
#include "symmetric_heap/arena.hpp"

namespace isomer::mpi {
namespace {

std::mutex blocks_mutex;
std::unordered_map<void*, std::size_t> offsets_of_blocks;

std::size_t allocate_in_arena(std::size_t size) {
  try {
    return arena::allocate(std::max<std::size_t>(size, 1));
  } catch (const Error& error) {
    fail(MPI_ERR_NO_MEM, "{}", error.what());
  }
}

void* allocate_block(MPI_Aint size, MPI_Info info) {
  if (size < 0) fail(MPI_ERR_SIZE, "size {} is negative", size);
  check_hints(info);
  const std::size_t alignment = hinted_alignment(info);
  const std::size_t offset = allocate_in_arena(static_cast<std::size_t>(size) + alignment - 1);
  auto* const start = arena::object_at<std::byte>(job::rank(), offset);
  void* const block = start + (round_up(address_of(start), alignment) - address_of(start));
  const std::lock_guard guard(blocks_mutex);
  offsets_of_blocks[block] = offset;
  return block;
}

void free_block(void* block) {
  if (block == nullptr) return;
  const std::lock_guard guard(blocks_mutex);
  const auto entry = offsets_of_blocks.extract(block);
  if (entry.empty()) fail(MPI_ERR_BASE, "{} is not from MPI_Alloc_mem, or was freed before", block);
  arena::release(entry.mapped());
}

}  // namespace

ISOMER_MPI_CALL(Alloc_mem, (MPI_Aint size, MPI_Info info, void* base), no_handle, {
  void*& block = required(static_cast<void**>(base), "baseptr");
  block = allocate_block(size, info);
})

ISOMER_MPI_CALL(Free_mem, (void* base), no_handle, { free_block(base); })

}  // namespace isomer::mpi
