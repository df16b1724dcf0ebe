// The table that chooses a collective's algorithm: of those that apply, the one whose formula gives
// the least time. The algorithms themselves are in collectives/algorithms/.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "model/tuning.hpp"

namespace isomer::model {

enum class Collective : std::uint8_t {
  barrier,
  broadcast,
  reduce,
  allreduce,
  gather,
  scatter,
  allgather,
  alltoall,
  scan,
  reduce_scatter,
};
constexpr auto collective_names =
    std::to_array<std::string_view>({"barrier", "broadcast", "reduce", "allreduce", "gather",
                                     "scatter", "allgather", "alltoall", "scan", "reduce-scatter"});

enum class Algorithm : std::uint8_t {
  binomial,
  bruck,
  by_node,
  direct,
  knomial,
  pairwise,
  pipelined_trees,
  rabenseifner,
  recursive_doubling,
  recursive_halving,
  ring,
  scatter_allgather,
};
constexpr auto algorithm_names = std::to_array<std::string_view>(
    {"binomial", "bruck", "by-node", "direct", "k-nomial", "pairwise", "pipelined-trees",
     "rabenseifner", "recursive-doubling", "recursive-halving", "ring", "scatter-allgather"});

constexpr std::string_view name_of(Collective collective) noexcept {
  return collective_names[static_cast<std::size_t>(collective)];
}
constexpr std::string_view name_of(Algorithm algorithm) noexcept {
  return algorithm_names[static_cast<std::size_t>(algorithm)];
}

/// All that a choice depends on. Every member finds the same.
struct Problem {
  std::size_t size = 0;  // in bytes: of the data, or of one member's part
  int ranks = 1;
  int nodes = 1;
  int ranks_on_fullest_node = 1;
  bool commutative = true;

  bool operator==(const Problem&) const = default;
};

struct Decision {
  Algorithm algorithm{};
  int degree = 0;   // a k-nomial tree's radix, or a pipeline's number of segments
  double time = 0;  // in nanoseconds, without the steps that go through a node's shared memory
};

/// The symbols of the formulas, with their values for one problem.
struct Symbols;

struct Candidate {
  Collective collective;
  Algorithm algorithm;
  std::string_view formula;
  double (*time)(const Symbols&);
  bool needs_commutative = false;
};

std::span<const Candidate> candidates() noexcept;
std::string_view algorithm_legend() noexcept;

/// How many transfers each way a rank has under way in a direct or pairwise exchange.
constexpr int exchange_window = 32;

/// By collective. An algorithm that needs a commutative operation is not forced on any other.
using ForcedAlgorithms = std::array<std::optional<Algorithm>, collective_names.size()>;

/// Reads ISOMER_COLLECTIVES, such as "broadcast=k-nomial, allreduce=ring". It fails on any other
/// name, and gives the choices.
ForcedAlgorithms parse_forced_algorithms(std::string_view text);

/// The job's. They are set before the runtime starts, and are the same on every rank.
extern ForcedAlgorithms forced_algorithms;

/// As the job has agreed. Unlike `is_oversubscribed`, it does not change when guests come.
extern bool ranks_share_cores;

Decision choose_algorithm(Collective collective, const Problem& problem, const Tuning& tuning,
                          const ForcedAlgorithms& forcing = forced_algorithms) noexcept;

}  // namespace isomer::model
