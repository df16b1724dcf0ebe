#include "symmetric_heap/common_block.hpp"

#include "job/job.hpp"
#include "symmetric_heap/arena.hpp"

namespace isomer::arena {

std::size_t CommonBlock::make(std::size_t size, int users) {
  const std::size_t offset = allocate(sizeof(Header) + size);
  object_at<Header>(job::rank(), offset)->users = users;
  return offset;
}

CommonBlock::CommonBlock(int host, std::size_t offset) : header_(object_at<Header>(host, offset)) {
  if (host == job::rank()) own_offsets_.push_back(offset);
}

CommonBlock::~CommonBlock() {
  if (!own_offsets_.empty()) release_when_unused(std::move(own_offsets_), header_->users);
  // Release: we have finished reading before the host reuses the memory.
  header_->users.fetch_sub(1, std::memory_order_release);
}

std::size_t CommonBlock::extend(std::size_t size) {
  return own_offsets_.emplace_back(allocate(size, Contents::any));
}

}  // namespace isomer::arena
