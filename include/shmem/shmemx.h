/* Isomer's extensions to OpenSHMEM. */
#pragma once

#include "shmem.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Notified access: a put or a get on the default context that also tells its target. */
#define SHMEMX_NOTIFIED_ACCESS 1
#define SHMEMX_ANY_PE (-1)
#define SHMEMX_ANY_TAG (-2)

typedef struct {
  int pe;
  int tag;
} shmemx_notification_t;

/* clang-format off */

/* As shmem_putmem and shmem_getmem. The notification needs no quiet. Once the target has matched
 * it, a put's data is there, and a get's source may be overwritten. It orders no other access.
 * On return a put's buffer may be reused, and a get's is filled. Tags are not negative. */
ISOMER_SHMEM_CALL(void, x_putmem_notify, (void* dest, const void* source, size_t nelems, int pe, int tag))
ISOMER_SHMEM_CALL(void, x_getmem_notify, (void* dest, const void* source, size_t nelems, int pe, int tag))

/* Waits for `count` notifications that match, in the order of their arrival. `last` may be null. */
ISOMER_SHMEM_CALL(void, x_notify_wait, (int pe, int tag, size_t count, shmemx_notification_t* last))

/* Takes one notification and returns 1, or returns 0 if none matches. `taken` may be null. */
ISOMER_SHMEM_CALL(int, x_notify_test, (int pe, int tag, shmemx_notification_t* taken))

/* clang-format on */

#ifdef __cplusplus
}
#endif
