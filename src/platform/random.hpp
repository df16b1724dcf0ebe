// Secrets.
#pragma once

#include <sys/random.h>

#include "util/error.hpp"

namespace isomer {

/// A value that nobody can guess. Every bit of `T` is random.
template <class T>
T random_secret() {
  T value{};
  if (getentropy(&value, sizeof value) != 0) fail_system_call("get random bytes");
  return value;
}

}  // namespace isomer
