// Finds collectives that differ between ranks. Each member sends its account of a call to one of
// them, the referee, and goes on at once, so checking makes no collective wait for more ranks than
// it otherwise would. The referee compares accounts as they come, and ends the job at a difference.
#pragma once

#include <vector>

#include "checks/comparison.hpp"
#include "checks/enabled.hpp"
#include "checks/occasion.hpp"
#include "checks/pairing.hpp"

namespace isomer::checks {

/// Before this rank takes any part in the collective. `referee` is the rank of a member.
void submit(const Occasion& occasion, int referee, int members, CallSummary account);

/// After that, for a collective whose parts differ. Each goes to its other end, not to the referee.
void submit_parts(const Occasion& occasion, const std::vector<PartEnd>& ends);

/// For a rank whose collective is about to complain of a size: gives the referee, which can say
/// more, a moment to end the job. Does nothing unless checks are enabled.
void await_verdict();

/// Before a face's last barrier: returns once this rank's accounts have all been compared.
void settle_accounts();

/// After that barrier, which was `last`: ends the job if a member has left out a collective.
void close_accounts(const Occasion& last);

}  // namespace isomer::checks
