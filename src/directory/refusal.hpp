// How the directory says no.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace isomer::directory::detail {

/// Its text names the bad value. The public call adds its own name and the rank.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

template <class... Values>
[[noreturn]] void refuse(fmt::format_string<Values...> text, Values&&... values) {
  throw Refusal(fmt::format(text, std::forward<Values>(values)...));
}

}  // namespace isomer::directory::detail
