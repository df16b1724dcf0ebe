#include "shared_malloc.hpp"

#include <filesystem>

#include "installation.hpp"
#include "util/error.hpp"

namespace isomer::oshrun {

// It comes last, so that an allocator or a profiler that the user preloads stays in charge.
Words variables_for_shared_malloc(const Words& environment) {
  const std::filesystem::path allocator = find_installation().allocator();
  if (!exists(allocator)) fail("--shared-malloc needs {}, which is missing", allocator.string());
  if (allocator.string().find(' ') == std::string::npos)
    return {with_item(environment, "LD_PRELOAD", allocator, End::last, ":")};
  // A space would end the path in LD_PRELOAD. The folder holds no other library.
  return {with_item(environment, "LD_PRELOAD", allocator.filename(), End::last, ":"),
          with_item(environment, "LD_LIBRARY_PATH", allocator.parent_path(), End::last, ":")};
}

}  // namespace isomer::oshrun
