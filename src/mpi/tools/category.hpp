// What each variable and event belongs to.
#pragma once

namespace isomer::mpi::tools {

/// By index. `all` holds the others, and nothing else.
enum class Category { all, settings, operations, paths, waiting, files, messages };

}  // namespace isomer::mpi::tools
