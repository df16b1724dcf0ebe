// Contexts: a stream of operations, and the team whose numbers name their targets.
#pragma once

#include <shmem.h>

#include <span>

#include "job/rank_list.hpp"
#include "rma/symmetric.hpp"
#include "transport/endpoints.hpp"
#include "util/bytes.hpp"

/// Aligned as its stream is, so that no two contexts share a cache line.
struct isomer_shmem_ctx {
  isomer::rma::Context stream{isomer::transport::deal_endpoint};
  isomer::RankList ranks;  // the team's; empty while the context is dead
  shmem_team_t team = nullptr;
};

namespace isomer::shmem {

using Context = isomer_shmem_ctx;

[[gnu::visibility("hidden")]] extern constinit rma::Context default_context;

/// How an operation reaches a PE.
struct Route {
  rma::Context& stream;
  int rank;
};

/// Says what is wrong with the context, or else with the PE.
[[noreturn, gnu::cold]] void fail_to_route(shmem_ctx_t handle, int pe);

[[gnu::always_inline]] inline Route default_route(int pe) noexcept { return {default_context, pe}; }

[[gnu::always_inline]] inline Route route_of(shmem_ctx_t handle, int pe) {
  if (handle == SHMEM_CTX_DEFAULT) return default_route(pe);
  if (handle == SHMEM_CTX_INVALID ||
      static_cast<unsigned>(pe) >= static_cast<unsigned>(handle->ranks.size())) [[unlikely]] {
    fail_to_route(handle, pe);
  }
  return {handle->stream, handle->ranks[pe]};
}

/// Fails unless the handle names a live context.
rma::Context& stream_of(shmem_ctx_t handle);

int create_context(shmem_team_t team, long options, shmem_ctx_t* handle);
int get_team(shmem_ctx_t handle, shmem_team_t* team);

/// These complete what they destroy.
void destroy_context(shmem_ctx_t handle);
void destroy_contexts_of(isomer_shmem_team& team);
void destroy_all_contexts();

/// These do nothing for SHMEM_CTX_INVALID.
void fence(shmem_ctx_t handle);
void quiet(shmem_ctx_t handle);
void quiet(shmem_ctx_t handle, const int* pes, std::size_t count);

/// A session's hints change nothing: a node has nothing to batch, and the network always does.
void check_session(shmem_ctx_t handle);

}  // namespace isomer::shmem
