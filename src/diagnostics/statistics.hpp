// Counting this rank's traffic and waits for `oshrun --report` and for MPI's tool interface. The
// fast paths count nothing: they are shut while counting is on. Any thread may count, with or
// without the progress lock.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string_view>

namespace isomer::statistics {

enum class Kind : std::uint8_t { message, window, put, get, atomic, collective };

enum class Path : std::uint8_t {
  direct,
  lane,
  inbox,
  self,
  segment,
  staged,
  kernel,
  node_cells,
  network,
  rdma_lane,
  rdma,
};

struct Record;

/// Null unless counting is on, which is settled before the first face has started.
extern Record* record;

[[gnu::always_inline]] inline bool is_on() noexcept {
  return __builtin_expect(static_cast<long>(record != nullptr), 0) != 0;
}

/// Whether the next start should count even if nobody gives it a record.
void want(bool is_wanted) noexcept;

/// With no record, counting stays off unless it is wanted.
void use(Record* own, int ranks) noexcept;

/// These bound the rank's whole time.
void start() noexcept;
void stop() noexcept;

// The rest are for when counting is on.

/// One operation that this rank makes on `rank`, whichever way its bytes go.
[[gnu::cold]] void count(Kind kind, int rank, std::size_t size) noexcept;
[[gnu::cold]] void count(Path path, std::size_t size) noexcept;

/// The devices and the carrier to other nodes.
[[gnu::cold]] void name_network(std::string_view description) noexcept;

/// Under the name of a communicator or another group.
[[gnu::cold]] void count_in_group(std::string_view name, Kind kind, std::size_t size) noexcept;

/// A transfer of this rank's own bytes, and the time from its start to its end.
[[gnu::cold]] void count_in_file(std::string_view path, bool is_write, std::size_t size,
                                 std::chrono::nanoseconds time) noexcept;

/// A thread's waits may nest, and then the outermost counts.
[[gnu::cold]] void begin_wait() noexcept;
[[gnu::cold]] void end_wait() noexcept;

/// Finds the public call that this thread waits in, once. It takes some microseconds.
[[gnu::cold]] void name_wait() noexcept;

/// Times a test's `poll`, which says whether anything happened.
[[gnu::cold]] void time_poll(bool (*poll)());

}  // namespace isomer::statistics
