#include "shared_malloc.hpp"

#include <filesystem>

#include "installation.hpp"
#include "util/error.hpp"

namespace isomer::oshrun {
namespace {

/// "NAME=", what the variable holds, and then `item`. A launcher inside a job adds nothing.
std::string with_last(const Words& environment, const char* name, const std::string& item) {
  const std::string others = value_in(environment, name).value_or("");
  if (others.find(item) != others.npos) return fmt::format("{}={}", name, others);
  return fmt::format("{}={}{}{}", name, others, others.empty() ? "" : ":", item);
}

}  // namespace

// It comes last, so that an allocator or a profiler that the user preloads stays in charge.
Words variables_for_shared_malloc(const Words& environment) {
  const std::filesystem::path allocator = find_installation().allocator();
  if (!exists(allocator)) fail("--shared-malloc needs {}, which is missing", allocator.string());
  if (allocator.string().find(' ') == std::string::npos)
    return {with_last(environment, "LD_PRELOAD", allocator)};
  // A space would end the path in LD_PRELOAD. The folder holds no other library.
  return {with_last(environment, "LD_PRELOAD", allocator.filename()),
          with_last(environment, "LD_LIBRARY_PATH", allocator.parent_path())};
}

}  // namespace isomer::oshrun
