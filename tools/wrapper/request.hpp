// What a wrapper's name and its own options ask for.
#pragma once

#include <string_view>

#include "words.hpp"

namespace isomer::wrapper {

enum class Face { shmem, mpi, fortran };

/// What to print instead of running the compiler.
enum class Query {
  none,
  command,
  compile_command,
  link_command,
  compiler,
  compile_flags,
  link_flags,
  header_folder,
  library_folder,
  libraries,
  version,
  help,
};

struct Request {
  Face face;
  Query query = Query::none;
  Words compiler;
  Words arguments;  // those for the compiler
};

/// Throws if one of the wrapper's own options is wrong.
Request read_request(std::string_view name, const Words& arguments);

}  // namespace isomer::wrapper
