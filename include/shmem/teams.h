/* Teams, contexts and sessions. */
#pragma once

#include "constants.h"
#include "declare.h"
#include "types.h"

/* clang-format off */
ISOMER_SHMEM_CALL(int, _team_my_pe, (shmem_team_t team))
ISOMER_SHMEM_CALL(int, _team_n_pes, (shmem_team_t team))
ISOMER_SHMEM_CALL(int, _team_get_config, (shmem_team_t team, long config_mask,
    shmem_team_config_t* config))
ISOMER_SHMEM_CALL(int, _team_translate_pe, (shmem_team_t src_team, int src_pe,
    shmem_team_t dest_team))
ISOMER_SHMEM_CALL(void*, _team_ptr, (shmem_team_t team, const void* dest, int pe))
ISOMER_SHMEM_CALL(int, _team_split_strided, (shmem_team_t parent_team, int start, int stride,
    int size, const shmem_team_config_t* config, long config_mask, shmem_team_t* new_team))
ISOMER_SHMEM_CALL(int, _team_split_2d, (shmem_team_t parent_team, int xrange,
    const shmem_team_config_t* xaxis_config, long xaxis_mask, shmem_team_t* xaxis_team, \
        const shmem_team_config_t* yaxis_config, long yaxis_mask, shmem_team_t* yaxis_team))
ISOMER_SHMEM_CALL(void, _team_destroy, (shmem_team_t team))

ISOMER_SHMEM_CALL(int, _ctx_create, (long options, shmem_ctx_t* ctx))
ISOMER_SHMEM_CALL(int, _team_create_ctx, (shmem_team_t team, long options, shmem_ctx_t* ctx))
ISOMER_SHMEM_CALL(int, _ctx_get_team, (shmem_ctx_t ctx, shmem_team_t* team))
ISOMER_SHMEM_CALL(void, _ctx_destroy, (shmem_ctx_t ctx))

ISOMER_SHMEM_CALL(void, _ctx_session_start, (shmem_ctx_t ctx, long options,
    const shmem_ctx_session_config_t* config, long config_mask))
ISOMER_SHMEM_CALL(void, _ctx_session_stop, (shmem_ctx_t ctx))
/* clang-format on */
