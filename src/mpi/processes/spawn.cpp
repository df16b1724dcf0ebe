#include "mpi/processes/spawn.hpp"
#include "mpi/abi/habits.hpp"

#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <sstream>

#include "collectives/blocking.hpp"
#include "job/services.hpp"
#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/communicators/creation.hpp"
#include "mpi/communicators/register.hpp"
#include "mpi/info/hints.hpp"
#include "mpi/processes/ports.hpp"

namespace isomer::mpi {
namespace {

namespace fs = std::filesystem;

/// From the launcher's word that the children have started, until they call.
constexpr std::chrono::seconds patience_with_children{60};

std::atomic<MPI_Comm> parents_handle{MPI_COMM_NULL};

void add_folders(const std::string& list, std::vector<fs::path>& folders) {
  std::istringstream stream(list);
  for (std::string folder; std::getline(stream, folder, ':');) folders.emplace_back(folder);
}

/// Here, since the launcher has another working directory and may have another PATH.
std::string find_program(const std::string& command, const Hints& hints, const fs::path& folder) {
  std::vector<fs::path> places;
  add_folders(hints.path, places);
  const char* const search_path = std::getenv("PATH");
  if (command.find('/') == std::string::npos && search_path != nullptr)
    add_folders(search_path, places);
  places.insert(places.end(), {folder, fs::current_path()});
  for (const fs::path& place : places) {
    const fs::path program = fs::absolute(place / command);
    std::error_code ignored;
    if (fs::is_regular_file(program, ignored) && access(program.c_str(), X_OK) == 0) return program;
  }
  if (hints.host.empty())
    fail(MPI_ERR_SPAWN,
         "'{}' is no program that can be run, in the working directory or on the path", command);
  return command;  // it may exist there
}

job::ProgramToSpawn program_to_spawn(const char* command, char** arguments, int ranks,
                                     MPI_Info info) {
  const Hints hints = read_hints(info);
  const fs::path folder = hints.wdir.empty() ? fs::current_path() : fs::absolute(hints.wdir);
  if (std::error_code ignored; hints.host.empty() && !fs::is_directory(folder, ignored)) {
    fail(MPI_ERR_SPAWN, "wdir '{}' is not a directory", hints.wdir);
  }
  std::vector<std::string> words{find_program(&required(command, "command"), hints, folder)};
  for (; arguments != MPI_ARGV_NULL && *arguments != nullptr; ++arguments)
    words.emplace_back(*arguments);
  return {words, folder, hints.host, ranks};
}

/// These matter on the root alone.
struct SpawnArguments {
  int count;
  const char* const* commands;
  char** const* arguments;
  const int* ranks;
  const MPI_Info* infos;
};

/// Sets `total` as soon as it is known.
Bridge start_children(const SpawnArguments& given, int& total) {
  if (given.count <= 0) fail(MPI_ERR_ARG, "count {} is not positive", given.count);
  MPI_Count sum = 0;
  for (const int ranks : required_array(given.ranks, given.count, "array_of_maxprocs"))
    sum += checked_length(ranks, "maxprocs");
  if (sum == 0 || sum > INT_MAX) fail(MPI_ERR_ARG, "maxprocs {} is out of range", sum);
  total = static_cast<int>(sum);
  required(given.commands, "array_of_commands");
  required(given.infos, "array_of_info");
  std::vector<job::ProgramToSpawn> programs;
  for (int index = 0; index < given.count; ++index) {
    if (given.ranks[index] == 0) continue;
    programs.push_back(
        program_to_spawn(given.commands[index],
                         given.arguments != MPI_ARGVS_NULL ? given.arguments[index] : MPI_ARGV_NULL,
                         given.ranks[index], given.infos[index]));
  }
  job::ensure_launcher();
  job::Port port(job::launcher() == job::Launcher::oshrun ? job::Port::Reach::this_host
                                                          : job::Port::Reach::any_host);
  job::spawn(programs, port.name());
  return bridge_over_socket(port.accept(patience_with_children), MPI_ERR_SPAWN);
}

void spawn_job(const SpawnArguments& arguments, int root, MPI_Comm comm, MPI_Comm* made,
               int* codes) {
  MPI_Comm& given = required(made, "intercomm");
  given = MPI_COMM_NULL;
  int total = 0;
  const auto set_codes = [&](int code) {
    if (codes != MPI_ERRCODES_IGNORE) std::fill_n(codes, total, code);
  };
  const auto find_bridge = [&] {
    try {
      return failing_as(MPI_ERR_SPAWN, [&] { return start_children(arguments, total); });
    } catch (const fs::filesystem_error& error) {
      fail(MPI_ERR_SPAWN, "{}", error.what());
    }
  };
  Communicator& parents = intracommunicator_of(comm);
  parents.checked_root(root);
  try {
    const Ref<Communicator> children = join_groups(parents, root, find_bridge);
    total = children->peer_count();
    given = give_handle(*children);
  } catch (const Error&) {
    collectives::broadcast(parents.group(), writable_bytes_of(total), root);  // all have failed
    set_codes(faces::habits.failed_spawn_code);
    throw;
  }
  set_codes(MPI_SUCCESS);
}

}  // namespace

void meet_parents() {
  const std::string port = job::take_parents_port();
  if (port.empty()) return;
  const Ref<Communicator> parents = join_groups(*world_communicator, 0, [&] {
    return bridge_over_socket(job::connect_to_port(port, patience_with_children), MPI_ERR_SPAWN);
  });
  rename_in_register(*parents, "MPI_COMM_PARENT");
  parents_handle = give_handle(*parents);
}

void forget_if_parents(MPI_Comm handle) noexcept {
  parents_handle.compare_exchange_strong(handle, MPI_COMM_NULL);
}

ISOMER_MPI_CALL(Comm_get_parent, (MPI_Comm * parent), no_handle,
                { required(parent, "parent") = parents_handle; })

ISOMER_MPI_CALL(Comm_spawn,
                (const char* command, char** argv, int ranks, MPI_Info info, int root,
                 MPI_Comm comm, MPI_Comm* made, int* codes),
                comm, {
                  spawn_job({1, &command, &argv, &ranks, &info}, root, comm, made, codes);
                })

ISOMER_MPI_CALL(Comm_spawn_multiple,
                (int count, char** commands, char*** argvs, const int* ranks, const MPI_Info* infos,
                 int root, MPI_Comm comm, MPI_Comm* made, int* codes),
                comm, {
                  spawn_job({count, commands, argvs, ranks, infos}, root, comm, made, codes);
                })

}  // namespace isomer::mpi
