#include "command.hpp"

#include <unistd.h>

#include <algorithm>

#include "flags.hpp"

namespace isomer::wrapper {
namespace {

bool holds_any(const std::string& folder, const Words& files) {
  return std::ranges::any_of(files, [&](const std::string& file) {
    return access((folder + '/' + file).c_str(), F_OK) == 0;
  });
}

/// Adds `folder` to those that `option` names: after the last, unless one holds any of
/// `rival_files`, and then before that one.
void add_folder(Words& arguments, const std::string& option, const std::string& folder,
                const Words& rival_files) {
  auto place = arguments.begin();
  // What a response file names is not known here, so it counts as a rival.
  for (auto word = place; word != arguments.end() && !word->starts_with('@'); ++word) {
    if (!word->starts_with(option)) continue;
    const bool is_apart = *word == option;
    if (is_apart && ++word == arguments.end()) break;
    if (holds_any(is_apart ? *word : word->substr(option.size()), rival_files)) break;
    place = word + 1;
  }
  arguments.insert(place, option + folder);
}

bool stops_before_linking(const Words& arguments) {
  const Words stops{"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only"};
  return std::ranges::find_first_of(arguments, stops) != arguments.end();
}

/// Without a file, as in `oshcc -v`, a library would make the compiler try to link.
bool names_an_input(const Words& arguments) {
  return std::ranges::any_of(arguments, [](const std::string& word) {
    return !word.starts_with('-') || word == "-" || word.starts_with("-l");
  });
}

}  // namespace

bool links(const Request& request) {
  return !stops_before_linking(request.arguments) &&
         (request.query == Query::command || names_an_input(request.arguments));
}

Words compile_command(const Request& request, const Installation& installation) {
  Words arguments = request.arguments;
  // With mpif.h, one file passes buffers of several types to the same procedure.
  if (request.face == Face::fortran) {
    arguments.insert(arguments.begin(), "-fallow-argument-mismatch");
  }
  // Every OpenSHMEM has a shmemx.h, whereas a shmem.h may well be the project's own.
  add_folder(arguments, "-I", installation.headers, {"mpi.h", "mpif.h", "mpi.mod", "shmemx.h"});
  Words command = request.compiler;
  append(command, arguments);
  return command;
}

Words link_command(const Request& request, const Installation& installation) {
  Request linking = request;
  linking.arguments = run_path_flags(installation);
  append(linking.arguments, request.arguments);
  add_folder(linking.arguments, "-L", installation.libraries,
             {"libmpi.so", "libmpi.a", "libmpi_abi.so", "libmpi_abi.a", "libmpifort.so",
              "libmpifort_abi.so", "libisomer.so"});
  append(linking.arguments, library_flags(request.face));
  return compile_command(linking, installation);
}

}  // namespace isomer::wrapper
