// UCX and the loader tell that a limit of the process was met only in the words of a message.
#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "util/error.hpp"

namespace isomer::transport {

/// A remark to add to `message`. It is empty unless the message tells of such a limit.
inline std::string_view limit_named_in(std::string_view message) {
  constexpr auto signs = std::to_array<std::pair<std::string_view, std::string_view>>({
      {"Too many open files", limit_remarks::descriptors},
      {"pthread_create() failed", limit_remarks::threads},
      {"max locked memory", limit_remarks::locked_memory},
      {"Failed to allocate memory pool", limit_remarks::memory},
      {"failed to allocate a chunk", limit_remarks::memory},
      {"failed to map segment", limit_remarks::memory},
      {"cannot map zero-fill pages", limit_remarks::memory},
  });
  for (const auto& [sign, remark] : signs) {
    if (message.find(sign) != std::string_view::npos) return remark;
  }
  return {};
}

}  // namespace isomer::transport
