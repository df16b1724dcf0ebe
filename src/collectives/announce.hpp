// How a face puts a public collective call before the checks. Only if `checks::enabled`.
#pragma once

#include <functional>
#include <span>
#include <string_view>

#include "checks/comparison.hpp"
#include "checks/enabled.hpp"
#include "collectives/group.hpp"

namespace isomer::collectives {

/// Once the arguments are known to be valid, and before any message. With no `kind`, all members
/// must make the very same call. `others` are the ranks in an intercommunicator's remote group.
void announce(Group& group, checks::Arguments arguments = {}, std::string_view kind = {},
              std::span<const int> others = {});

/// Runs `meet`, a face's last barrier, so that no finding is lost. Also with checks disabled.
void meet_at_end(Group& world, const std::function<void()>& meet);

}  // namespace isomer::collectives
