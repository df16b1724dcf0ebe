// The address table: every process that this one can talk to, and the way to it.
//
// All layers from here up name a peer by its process id, which is an index into this table. An id
// is not a rank. It means something only in this process, so what crosses the network is a
// `ProcessName`. The table starts with the processes of our own job, in the order of their ranks,
// so turning an OpenSHMEM PE into an id costs nothing.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>

#include "util/bytes.hpp"

namespace isomer {

using ProcessId = std::int32_t;

/// The same for all who know the process.
struct ProcessName {
  std::uint32_t job;
  std::int32_t rank;

  auto operator<=>(const ProcessName&) const = default;
};

namespace processes {

/// For `job::join`, once the nodes are known.
void open(std::uint32_t job);

/// What the inline queries read.
struct LocalTable {
  ProcessId self = 0;
  ProcessId first = 0;
  std::span<const std::int16_t> indices;  // by id, from the node's first process to its last
};
extern LocalTable local_table;

inline ProcessId self() noexcept { return local_table.self; }

/// For a rank of our own job.
constexpr ProcessId of_rank(int rank) noexcept { return rank; }

ProcessName name_of(ProcessId process) noexcept;

/// Nothing for a process that is not in the table.
std::optional<ProcessId> id_of(const ProcessName& name) noexcept;

/// The processes on this node, whose segments are mapped here. This one is among them.
std::span<const ProcessId> local() noexcept;

/// A process's position in `local()`, or -1 if it is not on this node.
[[gnu::always_inline]] inline int local_index(ProcessId process) noexcept {
  const auto offset = static_cast<std::uint32_t>(process - local_table.first);
  return offset < local_table.indices.size() ? local_table.indices[offset] : -1;
}

[[gnu::always_inline]] inline bool is_local(ProcessId process) noexcept {
  return local_index(process) >= 0;
}

/// Collective over the job: says how the network reaches this process, and forgets what was known
/// of the others.
void publish_network_address(ConstBytes address);

/// Fetched from the launcher on first use, and then kept. Any thread may call it.
ConstBytes network_address_of(ProcessId process);

/// No other call gives the same number, in this process or another of the job. It is not 0, and
/// leaves the top three bits free.
std::uint64_t unique_number() noexcept;

}  // namespace processes
}  // namespace isomer
