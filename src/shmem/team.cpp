#include "shmem/team.hpp"

#include <utility>

#include "job/job.hpp"
#include "shmem/arguments.hpp"
#include "shmem/context.hpp"
#include "shmem/handle_pool.hpp"
#include "shmem/library.hpp"
#include "util/error.hpp"

namespace isomer::shmem {
namespace {

using TeamPool = HandlePool<Team>;

Team* world_team = nullptr;
Team* shared_team = nullptr;

Team& predefined(Team* team) {
  if (team == nullptr) require_initialized();
  return required(team, "the team");
}

void drop_team(Team& team) {
  team.group.reset();
  TeamPool::instance().give_back(team);
}

}  // namespace

void open_teams() {
  const auto local = job::local_ranks();
  // No split has the number 0.
  world_team = make_team(collectives::Group::name_for(Traffic::team, 0, 0),
                         RankList::range(processes::of_rank(0), job::size()), {});
  shared_team = make_team(collectives::Group::name_for(Traffic::team, 0, 1),
                          std::vector(local.begin(), local.end()), {});
}

void close_teams() {
  TeamPool::instance().for_each([](Team& team) {
    if (team.group) drop_team(team);
  });
  world_team = shared_team = nullptr;
}

Team& team_of(shmem_team_t handle) {
  if (handle == SHMEM_TEAM_WORLD) return predefined(world_team);
  if (handle == SHMEM_TEAM_SHARED) return predefined(shared_team);
  if (handle == SHMEM_TEAM_INVALID) fail("the team is SHMEM_TEAM_INVALID");
  if (!handle->group) fail("team {} has been destroyed", static_cast<void*>(handle));
  return *handle;
}

collectives::Group& world_group() { return *predefined(world_team).group; }

shmem_team_t make_team(collectives::Envelope name, RankList ranks, shmem_team_config_t config) {
  Team& team = TeamPool::instance().take();
  team.group.emplace(name, std::move(ranks));
  team.config = config;
  return &team;
}

void destroy_team(shmem_team_t handle) {
  if (handle == SHMEM_TEAM_INVALID || was_finalized_at_exit()) return;
  if (handle == SHMEM_TEAM_WORLD) fail("SHMEM_TEAM_WORLD cannot be destroyed");
  if (handle == SHMEM_TEAM_SHARED) fail("SHMEM_TEAM_SHARED cannot be destroyed");
  Team& team = team_of(handle);
  destroy_contexts_of(team);
  drop_team(team);
}

int rank_in_job(shmem_team_t handle, int pe) {
  if (handle == SHMEM_TEAM_INVALID) return -1;
  const collectives::Group& group = group_of(handle);
  return pe >= 0 && pe < group.size() ? group.rank_of(pe) : -1;
}

int translate_pe(shmem_team_t from, int pe, shmem_team_t to) {
  if (to == SHMEM_TEAM_INVALID) return -1;
  return group_of(to).ranks().find(rank_in_job(from, pe));
}

int get_config(shmem_team_t handle, long mask, shmem_team_config_t* config) {
  if (handle == SHMEM_TEAM_INVALID) return -1;
  const Team& team = team_of(handle);
  if ((mask & SHMEM_TEAM_NUM_CONTEXTS) != 0) {
    required(config, "config").num_contexts = team.config.num_contexts;
  }
  return 0;
}

}  // namespace isomer::shmem
