// The rank that the network's target sends its input to, as far as the seeds must know it.
#pragma once

#include <array>
#include <cstdint>

#include "fuzz/target.hpp"

namespace fuzz::network {

constexpr std::uint64_t password = 7;
constexpr int peer = 1;  // on another node

/// Of every buffer, window and symmetric region.
constexpr std::size_t memory_size = 64;

/// Each window's locks are the region after it.
enum RegionNumber : std::uint16_t {
  heap,
  constants,
  locked_window = 16,
  hardware_window = 18,
  dynamic_window = 20,
};

/// The dynamic window has both of these, but not the gap between them.
using Attached = std::array<std::uint64_t, memory_size / 8>;
inline Attached first_attached;
inline Attached second_attached;

/// The rank receives with one of each before the input comes, and with the other afterwards.
constexpr int early_tag = 1;
constexpr int late_tag = 2;

/// Of the buffer that the rank has offered to its peer.
constexpr std::uint32_t offered_key = 1;

/// The input is a series of batches, each behind its size.
using BatchSize = std::uint16_t;

std::vector<Seed> seeds();

}  // namespace fuzz::network
