// Calls that a standard forbids, but that other libraries accept and that do no harm.
#pragma once

#include <fmt/core.h>

#include "checks/enabled.hpp"
#include "util/error.hpp"

namespace isomer::checks {

/// Lets such a call go on, unless checks are enabled: then the text is a finding.
template <class... Args>
[[gnu::cold, gnu::noinline]] void tolerate(fmt::format_string<Args...> text, Args... args) {
  if (enabled) die("check", fmt::vformat(text, fmt::make_format_args(args...)));
}

}  // namespace isomer::checks
