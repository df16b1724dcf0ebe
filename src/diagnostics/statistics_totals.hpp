// This rank's counts so far, for a tool inside the process. Any thread may ask, at any time.
#pragma once

#include "diagnostics/statistics_record.hpp"

namespace isomer::statistics {

struct Totals {
  ByKind kinds;
  std::array<std::array<std::uint64_t, size_classes>, kind_count> operations_by_size;
  std::array<std::array<std::uint64_t, most_columns>, kind_count> bytes_by_peer;
  std::array<Volume, path_count> paths;
  Volume collective_calls;  // in all groups
  ReadsAndWrites files;     // of all files
  std::uint64_t waits;
  Clock::duration waiting_time;
  std::uint64_t idle_polls;
  Clock::duration polling_time;
};

/// Whether the runtime has started without counting. Until it starts, zero is the true count.
bool is_settled_off() noexcept;

/// While other threads count, two of the numbers may be of slightly different moments.
Totals totals() noexcept;

}  // namespace isomer::statistics
