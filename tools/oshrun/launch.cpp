#include "launch.hpp"

#include <unistd.h>

#include <set>

#include "other_mpis.hpp"
#include "search.hpp"

namespace isomer::oshrun {
namespace {

/// Under the names that scripts read for Open MPI and for Hydra.
Words variables_for(const Position& position) {
  Words variables;
  const auto add = [&](int value, std::initializer_list<const char*> names) {
    for (const char* const name : names) variables.push_back(fmt::format("{}={}", name, value));
  };
  add(position.rank, {"OMPI_COMM_WORLD_RANK", "PMI_RANK"});
  add(position.size, {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE"});
  add(position.local_rank,
      {"OMPI_COMM_WORLD_LOCAL_RANK", "OMPI_COMM_WORLD_NODE_RANK", "MPI_LOCALRANKID"});
  add(position.local_size, {"OMPI_COMM_WORLD_LOCAL_SIZE", "MPI_LOCALNRANKS"});
  return variables;
}

std::string checked_folder(const std::string& folder) {
  // The dot makes a plain file an error too.
  if (access((folder + "/.").c_str(), X_OK) != 0) {
    fail_system_call(fmt::format("enter the working folder '{}'", folder));
  }
  return std::filesystem::canonical(folder);
}

/// As `exec` will find it.
std::string file_of(const Launch& launch) {
  const std::string& name = launch.file.empty() ? launch.command.front() : launch.file;
  if (name.find('/') == name.npos) {
    for (const std::filesystem::path& folder : folders_in_path(launch.environment)) {
      if (is_program(folder / name)) return folder / name;
    }
  }
  return std::filesystem::path(launch.folder) / name;
}

void keep_ranks_together(Launch& launch) {
  static std::set<std::string> served;  // so that a program is read once for all its ranks
  if (const std::string file = file_of(launch); !served.contains(file)) {
    refuse_other_mpi(launch.command.front(), file, launch.environment);
    served.insert(file);
  }
  assign(launch.environment, variables_against_lone_ranks());
}

}  // namespace

Launch launch_for(const Program& program, const JobEnvironment& environment,
                  const Position& position) {
  Launch launch{program.command, environment_for(program, environment)};
  launch.file = locate(program, launch.environment);
  if (!program.folder.empty()) {
    launch.folder = checked_folder(program.folder);
    assign(launch.environment, {"PWD=" + launch.folder});
  }
  assign(launch.environment, variables_for(position));
  if (position.size > 1) keep_ranks_together(launch);
  return launch;
}

}  // namespace isomer::oshrun
