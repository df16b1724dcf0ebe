/* Isomer's OpenSHMEM: the types, constants and calls of OpenSHMEM 1.6.
 *
 * Typed calls are written once for a type T, and declared for each row of a table in
 * types.h. declare.h explains the notation. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "constants.h"
#include "declare.h"
#include "types.h"
#include "version.h"

/* The tables name long long and _Complex, which are extensions in some dialects. */
#ifdef __clang__
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wlong-long"
#pragma clang diagnostic ignored "-Wc99-extensions"
#endif

#ifdef __cplusplus
extern "C" {
#endif

#include "atomics.h"
#include "collectives.h"
#include "deprecated.h"
#include "setup.h"
#include "synchronization.h"
#include "teams.h"
#include "transfers.h"

#ifdef __cplusplus
}
#endif

#if defined(__cplusplus)
#include "overloads.h"
#include "std_complex.h"
#elif defined(__STDC_VERSION__) && __STDC_VERSION__ >= 201112L
#include "generics.h"
#endif

#ifdef __clang__
#pragma clang diagnostic pop
#endif
