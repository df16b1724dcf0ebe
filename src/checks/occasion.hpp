// How the checks name a collective.
#pragma once

#include <compare>
#include <cstdint>

namespace isomer::checks {

enum class Face : std::uint8_t { shmem, mpi };

/// One collective of one group. Equal on all members.
struct Occasion {
  Face face;
  std::uint64_t context;  // these two name the group
  int tag;
  std::uint64_t number;

  auto operator<=>(const Occasion&) const = default;
};

}  // namespace isomer::checks
