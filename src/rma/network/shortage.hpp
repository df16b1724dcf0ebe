// UCX and the loader tell that a limit of the process was met only in the words of a message.
#pragma once

#include <array>
#include <string_view>
#include <utility>

namespace isomer::rma {

/// A remark to add to `message`. It is empty unless the message tells of such a limit.
inline std::string_view limit_named_in(std::string_view message) {
  constexpr std::string_view memory = " (see the limits on memory, ulimit -v and -d)";
  constexpr auto signs = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"Too many open files", " (see the limit on descriptors, ulimit -n)"},
      {"pthread_create() failed", " (see ulimit -u, -v, -d and -s)"},
      {"Failed to allocate memory pool", memory},
      {"failed to allocate a chunk", memory},
      {"failed to map segment", memory},
      {"cannot map zero-fill pages", memory},
  });
  for (const auto& [sign, remark] : signs) {
    if (message.find(sign) != std::string_view::npos) return remark;
  }
  return {};
}

}  // namespace isomer::rma
