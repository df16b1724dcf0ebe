// Every rank suite also runs under `oshrun --check`.
#pragma once

#include <gtest/gtest.h>

#include "settings/settings.hpp"

/// For a test that commits a mistake on purpose, or that looks at a path which the checks shut.
#define SKIP_UNDER_CHECKS(reason) \
  if (isomer::settings().check) GTEST_SKIP() << "under checks, " reason
