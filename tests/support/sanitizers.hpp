// For the few tests that cannot run when the project itself is built by scripts/sanitize.
#pragma once

#include <gtest/gtest.h>

#ifdef __SANITIZE_ADDRESS__
#define SKIP_IF_SANITIZED(reason) \
  if (const volatile bool sanitized = true; sanitized) GTEST_SKIP() << "sanitized: " << (reason)
#else
#define SKIP_IF_SANITIZED(reason) static_cast<void>(reason)
#endif
