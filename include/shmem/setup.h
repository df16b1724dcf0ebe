/* Starting and ending, queries, and the symmetric heap. */
#pragma once

#include "constants.h"
#include "declare.h"
#include "types.h"

/* clang-format off */
ISOMER_SHMEM_CALL(void, _init, (void))
ISOMER_SHMEM_CALL(int, _init_thread, (int requested, int* provided))
ISOMER_SHMEM_CALL(void, _finalize, (void))
ISOMER_SHMEM_CALL(__attribute__((__noreturn__)) void, _global_exit, (int status))
ISOMER_SHMEM_CALL(void, _query_initialized, (int* initialized))
ISOMER_SHMEM_CALL(void, _query_thread, (int* provided))

ISOMER_SHMEM_CALL(int, _my_pe, (void))
ISOMER_SHMEM_CALL(int, _n_pes, (void))
ISOMER_SHMEM_CALL(int, _pe_accessible, (int pe))
ISOMER_SHMEM_CALL(int, _addr_accessible, (const void* addr, int pe))
ISOMER_SHMEM_CALL(void*, _ptr, (const void* dest, int pe))
ISOMER_SHMEM_CALL(void, _info_get_version, (int* major, int* minor))
ISOMER_SHMEM_CALL(void, _info_get_name, (char* name))
ISOMER_SHMEM_CALL(void, _pcontrol, (int level, ...))

ISOMER_SHMEM_CALL(void*, _malloc, (size_t size))
ISOMER_SHMEM_CALL(void*, _malloc_with_hints, (size_t size, long hints))
ISOMER_SHMEM_CALL(void*, _calloc, (size_t count, size_t size))
ISOMER_SHMEM_CALL(void*, _align, (size_t alignment, size_t size))
ISOMER_SHMEM_CALL(void*, _realloc, (void* ptr, size_t size))
ISOMER_SHMEM_CALL(void, _free, (void* ptr))
/* clang-format on */
