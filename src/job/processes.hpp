// The address table: every process that this one can talk to, and the way to it.
//
// All layers from here up name a peer by its process id, which is an index into this table. An id
// is not a rank. It means something only in this process, so what crosses the network is a
// `ProcessName`. The table starts with the processes of our own job, in the order of their ranks,
// so turning an OpenSHMEM PE into an id costs nothing. guests.hpp adds those of other jobs.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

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

/// For `job::join`, once this node's ranks are known. It forgets all other processes.
void open(std::uint64_t job_key);

/// What the inline queries read.
struct LocalTable {
  ProcessId self = 0;
  ProcessId first = 0;
  ProcessId first_guest = INT32_MAX;
  std::span<const std::int16_t> indices;  // by id, from `first` on; each is 1 too high
};
extern LocalTable local_table;

inline ProcessId self() noexcept { return local_table.self; }

/// For a rank of our own job.
constexpr ProcessId of_rank(int rank) noexcept { return rank; }

inline bool is_guest(ProcessId process) noexcept { return process >= local_table.first_guest; }

ProcessId self_at_guest(ProcessId guest);

/// The id by which `peer` knows this process.
inline ProcessId self_at(ProcessId peer) { return is_guest(peer) ? self_at_guest(peer) : self(); }

ProcessName name_of(ProcessId process) noexcept;

/// An order that all processes agree on.
inline bool precedes(ProcessId one, ProcessId other) noexcept {
  return name_of(one) < name_of(other);
}

/// For messages: "rank 3", or "rank 3 of another job".
std::string label_of(ProcessId process);

/// Nothing for a process that is not in the table.
std::optional<ProcessId> id_of(const ProcessName& name) noexcept;

/// Our job's processes on this node. This one is among them.
std::span<const ProcessId> local() noexcept;

constexpr std::size_t most_local_guests = 512;

/// The size for a table by `local_index`.
inline std::size_t local_index_count() noexcept { return local().size() + most_local_guests; }

/// A process's position in `local()`, a higher number for a guest, or -1 if it is not on this node.
[[gnu::always_inline]] inline int local_index(ProcessId process) noexcept {
  const auto offset = static_cast<std::uint32_t>(process - local_table.first);
  return offset < local_table.indices.size() ? local_table.indices[offset] - 1 : -1;
}

[[gnu::always_inline]] inline bool is_local(ProcessId process) noexcept {
  return local_index(process) >= 0;
}

/// Under which a rank offers or publishes how the network reaches it.
constexpr const char* network_key = "network";

/// For a process that has told us its address itself.
void note_network_address(ProcessId process, ConstBytes address);

/// Fetched from the launcher on first use, and then kept. Any thread may call it.
ConstBytes network_address_of(ProcessId process);

/// No other call gives the same number, in this process or another. It leaves the top three bits
/// free.
std::uint64_t unique_number() noexcept;

}  // namespace processes
}  // namespace isomer
