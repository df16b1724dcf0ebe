#include "symmetric_heap/allocation.hpp"

#include <sys/mman.h>

#include <algorithm>

#include "job/job.hpp"
#include "symmetric_heap/arena.hpp"
#include "symmetric_heap/fork_copies.hpp"
#include "symmetric_heap/huge_pages.hpp"
#include "symmetric_heap/numa.hpp"

namespace isomer {

Allocation::Allocation(std::size_t size, std::size_t alignment, Use use) : grant_(size) {
  std::size_t room = std::max<std::size_t>(size, 1);  // so that each has its own address
  if (use == Use::shared_window && size != 0) {
    // A child gets a copy of its neighbours' pages, so it shares no page with them.
    room = round_up(size, page_size());
    alignment = std::max(alignment, page_size());
  }
  if (!job::is_forked_child()) block_ = arena::lend(room + alignment - 1, 1, use != Use::buffer);
  const Segment* segment = &arena::own_segment();
  std::size_t offset = 0;
  if (block_ != nullptr) {
    bytes_ = {block_ + (round_up(address_of(block_), alignment) - address_of(block_)), size};
    offset = static_cast<std::size_t>(bytes_.data() - arena::base_of(job::rank()));
  } else {
    segment = &segment_.emplace("isomer-memory", round_up(room, page_size()));
    mapping_ = segment->map(alignment);
    madvise(mapping_.start(), mapping_.size(), MADV_DODUMP);
    bytes_ = {mapping_.start(), size};
  }
  if (size == 0) return;
  if (use == Use::shared_window) {
    // It may hold all members' parts, and each belongs near the member that fills it.
    if (block_ != nullptr) placed_by_first_touch_ = {bytes_.data(), room};
    numa::place_by_first_touch(placed_by_first_touch_);
    return;
  }
  copy_on_fork(bytes_, *segment, offset);
  if (block_ != nullptr) {
    arena::use_huge_pages(block_);
  } else {
    const Bytes whole(mapping_.start(), mapping_.size());
    numa::prefer_own_node(whole);
    HugePages(whole, size_of_huge_pages_on_request()).request(whole);
  }
}

Allocation::~Allocation() {
  stop_copying_on_fork(bytes_.data());
  if (block_ == nullptr || job::is_forked_child()) return;
  numa::prefer_own_node(placed_by_first_touch_);
  arena::take_back(block_);
}

}  // namespace isomer
