// Finds collectives that differ between ranks. Each member sends its account of a call to one of
// them, the referee, and goes on at once, so checking makes no collective wait for more ranks than
// it otherwise would. The referee compares accounts as they come, and ends the job at a difference.
#pragma once

#include <cstdint>

#include "checks/comparison.hpp"
#include "checks/enabled.hpp"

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

/// Before this rank takes any part in the collective. `referee` is the rank of a member.
void submit(const Occasion& occasion, int referee, int members, const CallSummary& account);

/// For a rank whose collective is about to complain of a size: gives the referee, which can say
/// more, a moment to end the job. Does nothing unless checks are enabled.
void await_verdict();

/// Before a face's last barrier: returns once this rank's accounts have all been compared.
void settle_accounts();

/// After that barrier, which was `last`: ends the job if a member has left out a collective.
void close_accounts(const Occasion& last);

}  // namespace isomer::checks
