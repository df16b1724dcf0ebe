// Every rank suite also runs under `oshrun --check`, and under `--strict`.
#pragma once

#include <gtest/gtest.h>

#include "settings/settings.hpp"

/// For a test that commits a mistake on purpose, or that looks at a path which the checks shut.
#define SKIP_UNDER_CHECKS(reason) \
  if (isomer::settings().check) GTEST_SKIP() << "under checks, " reason

/// For a test of what Isomer gives beyond the standards, such as the buffering of short messages.
#define SKIP_UNDER_STRICT(reason) \
  if (isomer::settings().strict) GTEST_SKIP() << "under --strict, " reason
