// A reduction that shows any term that is lost, doubled or out of order.
#pragma once

#include <cstdint>

#include "layout/reduction.hpp"

namespace isomer::collectives {

/// The function x -> scale * x + shift. Composing such functions is associative, but does not
/// commute.
struct [[gnu::packed]] Affine {
  bool operator==(const Affine& other) const {
    return scale == other.scale && shift == other.shift;
  }

  std::uint32_t scale;
  std::uint32_t shift;
};

inline Affine composed(Affine first, Affine second) {
  return {first.scale * second.scale, first.shift * second.scale + second.shift};
}

template <Affine (*Combine)(Affine, Affine)>
void combine_each(const void* left, const void* right, void* out, std::size_t count,
                  const void* /*state*/) {
  for (std::size_t at = 0; at < count; ++at) {
    static_cast<Affine*>(out)[at] =
        Combine(static_cast<const Affine*>(left)[at], static_cast<const Affine*>(right)[at]);
  }
}

constexpr layout::Reduction composition{combine_each<composed>, sizeof(Affine), false};

}  // namespace isomer::collectives
