// What the layers that use the request channel share when they count for
// `diagnostics/statistics.hpp`.
#pragma once

#include "diagnostics/statistics.hpp"
#include "rma/channel.hpp"

namespace isomer::rma {

inline statistics::Path channel_path(int rank) noexcept {
  return is_local(rank) ? statistics::Path::inbox : statistics::Path::network;
}

/// A one-sided operation that has been checked, if counting is on.
inline void count_access(statistics::Kind kind, int rank, std::size_t size,
                         bool is_mapped) noexcept {
  if (!statistics::is_on()) return;
  statistics::count(kind, rank, size);
  statistics::count(is_mapped ? statistics::Path::direct : channel_path(rank), size);
}

}  // namespace isomer::rma
