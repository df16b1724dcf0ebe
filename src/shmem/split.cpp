#include "shmem/split.hpp"

#include <cstdint>

#include "collectives/announce.hpp"
#include "collectives/blocking.hpp"
#include "shmem/arguments.hpp"
#include "shmem/library.hpp"
#include "shmem/team.hpp"

namespace isomer::shmem {
namespace {

using collectives::Group;

/// Teams of one split and one axis have no member in common, so they can share a name.
enum class Axis : std::uint8_t { x = 1, y };

/// Like a barrier, this lets no PE use a new team before all have asked for it.
std::uint64_t agree_on_split_number(Group& parent) {
  std::uint64_t number = processes::unique_number();
  collectives::allreduce(parent, &number, &number, 1,
                         layout::reduction_for<std::uint64_t>(layout::Operation::maximum));
  return number;
}

shmem_team_config_t config_of(const TeamRequest& request) {
  shmem_team_config_t config{};
  if ((request.mask & SHMEM_TEAM_NUM_CONTEXTS) != 0) {
    config.num_contexts = required(request.config, "config").num_contexts;
  }
  return config;
}

void join_new_team(const Group& parent, Triplet members, std::uint64_t number, Axis axis,
                   const TeamRequest& request) {
  *request.handle =
      make_team(Group::name_for(Traffic::team, number, static_cast<int>(axis)),
                parent.ranks().select(RankList::range(members.start, members.size, members.stride)),
                config_of(request));
}

}  // namespace

int split_strided(shmem_team_t parent, Triplet members, TeamRequest team) {
  required(team.handle, "new_team") = SHMEM_TEAM_INVALID;
  if (parent == SHMEM_TEAM_INVALID) return -1;
  Group& group = group_of(parent);
  if (!members.fits(group.size())) {
    debug(fmt::format("start {}, stride {} and size {} name no team among {} PEs", members.start,
                      members.stride, members.size, group.size()));
    return -1;
  }
  if (checks::enabled) {
    collectives::announce(
        group,
        {checks::argument("members", fmt::format("start {}, stride {} and size {}", members.start,
                                                 members.stride, members.size))});
  }
  const std::uint64_t number = agree_on_split_number(group);
  if (members.contains(group.own_index())) join_new_team(group, members, number, Axis::x, team);
  return 0;
}

int split_2d(shmem_team_t parent, int width, TeamRequest row, TeamRequest column) {
  required(row.handle, "xaxis_team") = SHMEM_TEAM_INVALID;
  required(column.handle, "yaxis_team") = SHMEM_TEAM_INVALID;
  if (parent == SHMEM_TEAM_INVALID) return -1;
  Group& group = group_of(parent);
  if (width < 1) {
    debug(fmt::format("xrange {} is not positive", width));
    return -1;
  }
  if (checks::enabled) {
    collectives::announce(group, {checks::argument("xrange", fmt::format("xrange {}", width))});
  }
  const std::uint64_t number = agree_on_split_number(group);
  const TeamGrid grid{group.size(), width};
  join_new_team(group, grid.row_of(group.own_index()), number, Axis::x, row);
  join_new_team(group, grid.column_of(group.own_index()), number, Axis::y, column);
  return 0;
}

}  // namespace isomer::shmem
