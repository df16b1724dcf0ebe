#include "layout/buffer.hpp"

#include <algorithm>
#include <array>

namespace isomer::layout {

void copy(const Buffer& to, std::size_t to_position, const Buffer& from, std::size_t from_position,
          std::size_t size) noexcept {
  if (to.is_contiguous()) return from.pack(from_position, {to.origin + to_position, size});
  if (from.is_contiguous()) return to.unpack(to_position, {from.origin + from_position, size});
  std::array<std::byte, 8 * kibibyte> stage;  // stays in the first-level cache
  for (std::size_t done = 0; done < size; done += stage.size()) {
    const Bytes piece{stage.data(), std::min(stage.size(), size - done)};
    from.pack(from_position + done, piece);
    to.unpack(to_position + done, piece);
  }
}

void copy(const Buffer& to, const Buffer& from) noexcept {
  copy(to, 0, from, 0, std::min(to.size, from.size));
}

}  // namespace isomer::layout
