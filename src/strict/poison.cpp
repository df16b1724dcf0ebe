#include "strict/poison.hpp"

#include <algorithm>
#include <array>
#include <cstdint>

namespace isomer::strict {

void poison(const layout::Buffer& buffer) noexcept {
  static constexpr auto words = [] {
    std::array<std::uint32_t, 1024> all{};
    all.fill(0xfff7dead);
    return all;
  }();
  for (std::size_t position = 0; position < buffer.size; position += sizeof words) {
    buffer.unpack(position, bytes_of(words).first(std::min(sizeof words, buffer.size - position)));
  }
}

}  // namespace isomer::strict
