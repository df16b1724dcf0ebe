// Teams, and the handles that name them.
#pragma once

#include <shmem.h>

#include <optional>
#include <unordered_set>
#include <vector>

#include "collectives/group.hpp"

struct isomer_shmem_team {
  std::optional<isomer::collectives::Group> group;  // empty while the team is dead
  shmem_team_config_t config{};
  std::unordered_set<shmem_ctx_t> contexts;  // kept by shmem/context.cpp, under its lock
};

namespace isomer::shmem {

using Team = isomer_shmem_team;

/// Make the predefined teams, and drop every team. Both are local.
void open_teams();
void close_teams();

/// Fails unless the handle names a live team.
Team& team_of(shmem_team_t handle);

inline collectives::Group& group_of(shmem_team_t handle) { return *team_of(handle).group; }
collectives::Group& world_group();

shmem_team_t make_team(collectives::Envelope name, RankList ranks, shmem_team_config_t config);

/// Also destroys the team's contexts.
void destroy_team(shmem_team_t handle);

/// These answer SHMEM_TEAM_INVALID, and a PE that is no member, with -1.
int rank_in_job(shmem_team_t handle, int pe);
int translate_pe(shmem_team_t from, int pe, shmem_team_t to);

int get_config(shmem_team_t handle, long mask, shmem_team_config_t* config);

}  // namespace isomer::shmem
