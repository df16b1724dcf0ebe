// How a face puts a public collective call before the checks. Only if `checks::enabled`.
#pragma once

#include <string_view>

#include "checks/comparison.hpp"
#include "checks/enabled.hpp"
#include "collectives/group.hpp"

namespace isomer::collectives {

/// Once the arguments are known to be valid, and before any message. With no `kind`, all members
/// must make the very same call. `others` are the ranks in an intercommunicator's remote group.
/// Under `--strict`, OpenSHMEM's members also meet here.
void announce(Group& group, checks::Arguments arguments = {}, std::string_view kind = {},
              const RankList& others = {});

/// A face's last barrier, which pairs with no other collective and loses no finding. `flush` waits
/// for the face's own operations first. Also with checks disabled.
void meet_at_end(Group& world, void (*flush)());

}  // namespace isomer::collectives
