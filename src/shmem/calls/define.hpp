// How a public call is defined: one statement inside the error boundary, under two names.
#pragma once

#include <shmem.h>

#include "shmem/context.hpp"
#include "util/error.hpp"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and parameter lists.

/// Defines p<name>, and <name> as a weak alias that a profiling library may replace.
#define ISOMER_SHMEM_DEFINE(result, name, parameters, ...)                    \
  extern "C" result p##name parameters {                                      \
    return isomer::or_die(                                                    \
        #name, [&]() __attribute__((always_inline)) { return __VA_ARGS__; }); \
  }                                                                           \
  extern "C" result name parameters __attribute__((weak, alias("p" #name)));

/// Defines shmem<name> for a call that has a parameter `pe`. Its statement uses `route`.
#define ISOMER_SHMEM_DEFINE_DEFAULT(result, name, parameters, ...) \
  ISOMER_SHMEM_DEFINE(result, shmem##name, parameters,             \
                      ISOMER_SHMEM_ALONG(default_route(pe), __VA_ARGS__))

/// The same, and shmem_ctx<name> too.
#define ISOMER_SHMEM_DEFINE_CTX(result, name, parameters, ...)                    \
  ISOMER_SHMEM_DEFINE_DEFAULT(result, name, parameters, __VA_ARGS__)              \
  ISOMER_SHMEM_DEFINE(result, shmem_ctx##name, ISOMER_SHMEM_CTX_FIRST parameters, \
                      ISOMER_SHMEM_ALONG(route_of(ctx, pe), __VA_ARGS__))

#define ISOMER_SHMEM_ALONG(which, ...)                                    \
  [&](Route route) __attribute__((always_inline)) { return __VA_ARGS__; } \
  (which)

// NOLINTEND(bugprone-macro-parentheses)
