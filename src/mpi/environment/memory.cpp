#include "mpi/environment/memory.hpp"

#include <memory>
#include <mutex>
#include <unordered_map>

#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/info/hints.hpp"
#include "mpi/info/info.hpp"
#include "symmetric_heap/allocation.hpp"
#include "util/immortal.hpp"

namespace isomer::mpi {
namespace {

std::mutex blocks_mutex;
Immortal<std::unordered_map<void*, std::unique_ptr<Allocation>>> blocks_by_start;

std::unique_ptr<Allocation> allocate_buffer(std::size_t size, std::size_t alignment) try {
  return std::make_unique<Allocation>(size, alignment, Allocation::Use::buffer);
} catch (const Error& error) {
  fail(MPI_ERR_NO_MEM, "{}", error.what());
}

void free_block(void* block) {
  if (block == nullptr) return;
  const std::lock_guard guard(blocks_mutex);
  if (blocks_by_start->erase(block) == 0) {
    fail(MPI_ERR_BASE, "{} is not from MPI_Alloc_mem, or was freed before", block);
  }
}

}  // namespace

void* allocate_block(MPI_Aint size, MPI_Info info) {
  if (size < 0) fail(MPI_ERR_SIZE, "size {} is negative", size);
  auto block = allocate_buffer(static_cast<std::size_t>(size), read_hints(info).alignment());
  void* const start = block->bytes().data();
  const std::lock_guard guard(blocks_mutex);
  blocks_by_start->emplace(start, std::move(block));
  return start;
}

ISOMER_MPI_CALL(Alloc_mem, (MPI_Aint size, MPI_Info info, void* base), no_handle, {
  void*& block = required(static_cast<void**>(base), "baseptr");
  block = allocate_block(size, info);
})

ISOMER_MPI_CALL(Free_mem, (void* base), no_handle, { free_block(base); })

}  // namespace isomer::mpi
