#include "shmem/context.hpp"

#include <mutex>
#include <utility>
#include <vector>

#include "shmem/arguments.hpp"
#include "shmem/handle_pool.hpp"
#include "shmem/library.hpp"
#include "shmem/team.hpp"
#include "util/error.hpp"

namespace isomer::shmem {

constinit rma::Context default_context;

namespace {

using ContextPool = HandlePool<Context>;

constexpr long known_context_options = SHMEM_CTX_SERIALIZED | SHMEM_CTX_PRIVATE | SHMEM_CTX_NOSTORE;

/// Guards every team's set of contexts.
std::mutex team_contexts_mutex;

Context& live_context(shmem_ctx_t handle) {
  if (handle == SHMEM_CTX_INVALID) fail("the context is SHMEM_CTX_INVALID");
  if (handle->ranks.empty()) fail("context {} has been destroyed", static_cast<void*>(handle));
  return *handle;
}

}  // namespace

void fail_to_route(shmem_ctx_t handle, int pe) {
  fail("PE {} is out of range: the context's team has {} PEs", pe,
       live_context(handle).ranks.size());
}

rma::Context& stream_of(shmem_ctx_t handle) {
  if (handle != SHMEM_CTX_DEFAULT) return live_context(handle).stream;
  require_initialized();
  return default_context;
}

int create_context(shmem_team_t team, long options, shmem_ctx_t* handle) {
  required(handle, "ctx") = SHMEM_CTX_INVALID;
  if (team == SHMEM_TEAM_INVALID) return -1;
  Team& owner = team_of(team);
  if ((options & ~known_context_options) != 0) {
    debug(fmt::format("{:#x} is no combination of SHMEM_CTX_ options", options));
    return -1;
  }
  Context& context = ContextPool::instance().take();
  context.ranks = group_of(team).ranks();
  context.team = team;
  const std::lock_guard guard(team_contexts_mutex);
  owner.contexts.insert(&context);
  *handle = &context;
  return 0;
}

int get_team(shmem_ctx_t handle, shmem_team_t* team) {
  required(team, "team") = SHMEM_TEAM_INVALID;
  if (handle == SHMEM_CTX_INVALID) return -1;
  *team = handle == SHMEM_CTX_DEFAULT ? SHMEM_TEAM_WORLD : live_context(handle).team;
  return 0;
}

void destroy_context(shmem_ctx_t handle) {
  if (handle == SHMEM_CTX_INVALID || was_finalized_at_exit()) return;
  if (handle == SHMEM_CTX_DEFAULT) fail("SHMEM_CTX_DEFAULT cannot be destroyed");
  Context& context = live_context(handle);
  rma::quiet(context.stream);
  context.stream.reset();
  context.ranks = {};
  {
    const std::lock_guard guard(team_contexts_mutex);
    team_of(context.team).contexts.erase(handle);
  }
  ContextPool::instance().give_back(context);
}

void destroy_contexts_of(Team& team) {
  std::unordered_set<shmem_ctx_t> contexts;
  {
    const std::lock_guard guard(team_contexts_mutex);
    contexts.swap(team.contexts);
  }
  for (shmem_ctx_t context : contexts) destroy_context(context);
}

void destroy_all_contexts() {
  ContextPool::instance().for_each([](Context& context) {
    if (!context.ranks.empty()) destroy_context(&context);
  });
}

void fence(shmem_ctx_t handle) {
  if (handle != SHMEM_CTX_INVALID) rma::fence(stream_of(handle));
}

void quiet(shmem_ctx_t handle) {
  if (handle != SHMEM_CTX_INVALID) rma::quiet(stream_of(handle));
}

void quiet(shmem_ctx_t handle, const int* pes, std::size_t count) {
  if (handle == SHMEM_CTX_INVALID || count == 0) return;
  rma::Context& stream = stream_of(handle);
  const std::span targets(&required(pes, "target_pes"), count);
  for (const int pe : targets) symmetric::check_rank(route_of(handle, pe).rank);
  if (!stream.has_outstanding()) return rma::quiet(stream);

  std::vector<int> ranks;
  ranks.reserve(count);
  for (const int pe : targets) ranks.push_back(route_of(handle, pe).rank);
  rma::quiet(stream, ranks);
}

void check_session(shmem_ctx_t handle) {
  if (handle != SHMEM_CTX_INVALID) stream_of(handle);
}

}  // namespace isomer::shmem
