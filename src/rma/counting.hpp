// What the layers that use the request channel share when they count for `base/tally.hpp`.
#pragma once

#include "base/tally.hpp"
#include "rma/channel.hpp"

namespace isomer::rma {

inline tally::Path channel_path(int rank) noexcept {
  return is_local(rank) ? tally::Path::inbox : tally::Path::network;
}

/// A one-sided operation that has been checked, if counting is on.
inline void count_access(tally::Kind kind, int rank, std::size_t size, bool is_mapped) noexcept {
  if (!tally::is_on()) return;
  tally::count(kind, rank, size);
  tally::count(is_mapped ? tally::Path::direct : channel_path(rank), size);
}

}  // namespace isomer::rma
