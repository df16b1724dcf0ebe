// One rank's counts, as they lie in memory that it shares with oshrun. They start as zeros, and are
// up to date at every moment, since the rank may be killed. oshrun reads them when it has gone.
#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>

#include "diagnostics/statistics.hpp"
#include "platform/cpu.hpp"

namespace isomer::statistics {

constexpr std::size_t kind_count = static_cast<std::size_t>(Kind::collective) + 1;
constexpr std::size_t path_count = static_cast<std::size_t>(Path::rdma) + 1;

/// Class 0 is for empty operations, and class N for those from 4^(N-1) bytes on.
constexpr std::size_t size_classes = 17;

/// In a larger job, neighbouring ranks share a column.
constexpr int most_columns = 64;
constexpr int ranks_per_column(int ranks) { return (ranks + most_columns - 1) / most_columns; }

using Clock = std::chrono::steady_clock;

struct Volume {
  std::uint64_t operations;
  std::uint64_t bytes;

  Volume& operator+=(const Volume& more) noexcept {
    operations += more.operations;
    bytes += more.bytes;
    return *this;
  }
};

using ByKind = std::array<Volume, kind_count>;

struct FileTraffic {
  Volume volume;
  std::uint64_t nanoseconds;
};
using ReadsAndWrites = std::array<FileTraffic, 2>;

/// Runs while at least one thread holds it.
struct Stopwatch {
  Clock::duration total;  // of the stretches that have ended
  Clock::time_point last_change;
  std::uint64_t holders;
  std::uint64_t starts;

  Clock::duration read(Clock::time_point now) const noexcept {
    return holders != 0 ? total + (now - last_change) : total;
  }
};

/// Rows in the order of their first use. Names that find it full share `others`.
template <class Value, std::size_t LongestName, std::size_t Rows = 64>
struct NamedRows {
  struct Row {
    std::array<char, LongestName> name;  // padded with zeros
    Value value;
  };

  std::size_t used;
  std::array<Row, Rows> rows;
  Value others;
};

/// The waits of each place in the program. One that finds the table full counts only by its call.
struct SiteWaits {
  struct Site {
    std::uint64_t caller;  // in the rank
    std::uint64_t offset;  // with the file, a `CodeAddress`
    std::uint32_t file;    // a row of `files`
    std::uint32_t call;    // a row of `Record::calls`
    Stopwatch watch;
  };

  std::size_t used;
  std::array<Site, 256> rows;
  NamedRows<bool, 512, 16> files;  // only their names matter
};

struct alignas(false_sharing_range) Record {
  Stopwatch life;
  Stopwatch waiting;
  std::uint64_t idle_polls;  // by tests and probes
  Clock::rep polling_time;
  std::array<Volume, path_count> paths;
  std::array<char, 128> network;  // padded with zeros
  std::array<ByKind, size_classes> sizes;
  std::array<ByKind, most_columns> peers;
  NamedRows<Stopwatch, 64> calls;
  SiteWaits sites;
  NamedRows<ByKind, 128> groups;
  NamedRows<ReadsAndWrites, 128> files;
};

}  // namespace isomer::statistics
