// The values of the options that place ranks, in Open MPI's notation and in Hydra's.
#pragma once

#include <string_view>

#include "placement/policy.hpp"

namespace isomer::oshrun {

void set_map_by(Placement& placement, std::string_view text);
void set_rank_by(Placement& placement, std::string_view text);
void set_bind_to(Placement& placement, std::string_view text);
void set_cpu_set(Placement& placement, std::string_view text);

}  // namespace isomer::oshrun
