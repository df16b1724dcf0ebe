#include "collectives/schedule.hpp"

#include <algorithm>
#include <utility>

namespace isomer::collectives {

Buffer Schedule::temporary(std::size_t size) {
  if (size == 0) return {};
  const auto first_free = temporaries_.begin() + static_cast<std::ptrdiff_t>(temporaries_in_use_);
  auto found = std::find_if(first_free, temporaries_.end(),
                            [size](const Temporary& free) { return free.size >= size; });
  if (found == temporaries_.end()) {
    found = temporaries_.insert(found, {std::make_unique_for_overwrite<std::byte[]>(size), size});
  }
  Temporary& taken = temporaries_[temporaries_in_use_++];
  std::swap(taken, *found);
  return {taken.bytes.get(), size};
}

Buffer Schedule::slice_of_layout(const Buffer& whole, std::size_t position, std::size_t size) {
  layout::Joined slice;
  slice.append(whole, position, size);
  return keep(std::move(slice));
}

Buffer Schedule::keep(layout::Joined joined) {
  const Buffer buffer = joined.buffer();
  return buffer.layout != &joined ? buffer : joined_.emplace_front(std::move(joined)).buffer();
}

Buffer Schedule::strided(std::byte* first, std::size_t block, std::ptrdiff_t stride,
                         std::size_t size) {
  if (size <= block) return {first, size};
  return {first, size, &strided_.emplace_front(block, stride)};
}

}  // namespace isomer::collectives
