// A scenario is played by the parents and by the children that they spawn.
#include <shmem.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "exercise.hpp"

namespace {

using namespace exercise;
namespace fs = std::filesystem;
using PortName = std::array<char, MPI_MAX_PORT_NAME>;

std::string own_path;
char** own_arguments = nullptr;
MPI_Comm parents = MPI_COMM_NULL;
bool is_child = false;

bool is_first_parent() { return !is_child && rank_in(MPI_COMM_WORLD) == 0; }

/// Gives the communicator between parents and children, on both sides.
MPI_Comm family(int children) {
  if (is_child) return parents;
  MPI_Comm inter = MPI_COMM_NULL;
  std::vector<int> codes(children, -1);
  MPI_Comm_spawn(own_path.c_str(), own_arguments, children, MPI_INFO_NULL,
                 size_of(MPI_COMM_WORLD) - 1, MPI_COMM_WORLD, &inter, codes.data());
  REQUIRE(codes == std::vector<int>(children, MPI_SUCCESS));
  return inter;
}

MPI_Comm merge(MPI_Comm inter, bool is_high) {
  MPI_Comm merged = MPI_COMM_NULL;
  MPI_Intercomm_merge(inter, static_cast<int>(is_high), &merged);
  return merged;
}

/// Gives the number of members that share memory with this one.
int use_and_disconnect(MPI_Comm inter, bool is_high) {
  MPI_Comm merged = merge(inter, is_high);
  const int neighbours = everything(merged);
  MPI_Comm_free(&merged);
  MPI_Comm_disconnect(&inter);
  return neighbours;
}

void together() {
  MPI_Comm inter = family(2);
  if (is_child) {
    std::array<char, MPI_MAX_OBJECT_NAME> name{};
    int length = 0;
    MPI_Comm_get_name(inter, name.data(), &length);
    REQUIRE(std::string(name.data()) == "MPI_COMM_PARENT" && size_of(MPI_COMM_WORLD) == 2);
  }
  const int neighbours = use_and_disconnect(inter, is_child);
  MPI_Comm_get_parent(&inter);
  REQUIRE(inter == MPI_COMM_NULL);
  if (is_child) std::printf("child among %d\n", neighbours);
}

void children_first() { use_and_disconnect(family(2), !is_child); }

/// Both sides call MPI_Finalize while they are connected.
void connected_to_the_end() { messages(merge(family(2), is_child)); }

void universe() {
  MPI_Comm inter = family(1);
  int* size = nullptr;
  int found = 0;
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_UNIVERSE_SIZE, static_cast<void*>(&size), &found);
  std::printf("%d\n", *size);
  MPI_Comm_disconnect(&inter);
}

void variable() {
  MPI_Comm inter = family(1);
  const char* const value = std::getenv("SHOWN");
  if (is_child) std::puts(value != nullptr ? value : "unset");
  MPI_Comm_disconnect(&inter);
}

void pes() {
  shmem_init();
  MPI_Comm inter = family(3);
  REQUIRE(shmem_n_pes() == size_of(MPI_COMM_WORLD));
  use_and_disconnect(inter, is_child);
  shmem_finalize();
}

/// The second children reach the first through an intercommunicator that their parents bridge.
void siblings() {
  MPI_Comm inter = family(2);
  int birth = 0;
  MPI_Comm first = merge(inter, is_child);
  MPI_Bcast(&birth, 1, MPI_INT, 0, first);
  MPI_Comm second = first;
  if (!is_child) {
    birth = 1;
    second = merge(family(1), false);
    MPI_Bcast(&birth, 1, MPI_INT, 0, second);
  }
  const bool is_youngest = is_child && birth == 1;
  MPI_Comm all = MPI_COMM_NULL;
  MPI_Intercomm_create(is_youngest ? MPI_COMM_WORLD : first, 0, second,
                       is_youngest ? 0 : size_of(second) - 1, 5, &all);
  use_and_disconnect(all, is_youngest);
}

void several_programs() {
  int* application = nullptr;
  int found = 0;
  MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, static_cast<void*>(&application), &found);
  if (is_child) {
    std::printf("%d of program %d in %s\n", rank_in(MPI_COMM_WORLD), *application,
                fs::current_path() == "/" ? "/" : "its parent's");
    MPI_Comm_disconnect(&parents);
    return;
  }
  std::string name = fs::path(own_path).filename();
  std::array<char*, 2> commands{own_path.data(), name.data()};
  std::array<char**, 2> arguments{own_arguments, own_arguments};
  const std::array ranks{1, 2};
  std::array<MPI_Info, 2> infos{MPI_INFO_NULL, MPI_INFO_NULL};
  MPI_Info_create(&infos[1]);
  MPI_Info_set(infos[1], "wdir", "/");
  MPI_Info_set(infos[1], "path", fs::path(own_path).parent_path().c_str());
  MPI_Comm inter = MPI_COMM_NULL;
  MPI_Comm_spawn_multiple(2, commands.data(), arguments.data(), ranks.data(), infos.data(), 0,
                          MPI_COMM_WORLD, &inter, MPI_ERRCODES_IGNORE);
  MPI_Info_free(&infos[1]);
  MPI_Comm_disconnect(&inter);
}

/// Descriptors, mappings, threads and kilobytes of private data.
std::array<long, 4> holdings_of(pid_t process) {
  const fs::path folder = "/proc/" + std::to_string(process);
  std::ifstream maps(folder / "maps");
  std::ifstream status(folder / "status");
  long kilobytes = 0;
  for (std::string word; status >> word;) {
    if (word == "RssAnon:") status >> kilobytes;
  }
  return {std::distance(fs::directory_iterator(folder / "fd"), {}),
          std::count(std::istreambuf_iterator<char>(maps), {}, '\n'),
          std::distance(fs::directory_iterator(folder / "task"), {}), kilobytes};
}

void rounds() {
  for (int round = 1; round <= (is_child ? 1 : 220); ++round) {
    MPI_Comm inter = family(1);
    int word = round;
    MPI_Bcast(&word, 1, MPI_INT, is_child ? 0 : int{MPI_ROOT}, inter);
    MPI_Comm_disconnect(&inter);
    if (round != 20 && round != 220) continue;
    for (const pid_t process : {getpid(), getppid()}) {
      for (const long each : holdings_of(process)) std::printf("%ld ", each);
    }
  }
}

void return_errors() {
  for (MPI_Comm comm : {MPI_COMM_WORLD, MPI_COMM_SELF})
    MPI_Comm_set_errhandler(comm, MPI_ERRORS_RETURN);
}

void require_error(int code, int error_class) {
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(code, text.data(), &length);
  if (is_first_parent()) std::puts(text.data());
  REQUIRE(class_of(code) == error_class);
}

void bad_programs() {
  return_errors();
  for (const char* command : {"./no-such-program", "/etc/passwd", "true", "false"}) {
    if (is_child) break;
    MPI_Comm inter = MPI_COMM_WORLD;
    std::array<int, 2> codes{};
    require_error(MPI_Comm_spawn(command, MPI_ARGV_NULL, 2, MPI_INFO_NULL, 0, MPI_COMM_WORLD,
                                 &inter, codes.data()),
                  MPI_ERR_SPAWN);
    REQUIRE(inter == MPI_COMM_NULL && codes[1] == MPI_ERR_SPAWN);
  }
  use_and_disconnect(family(1), is_child);
}

int connect_to(const std::string& port, MPI_Info info = MPI_INFO_NULL) {
  MPI_Comm inter = MPI_COMM_NULL;
  return MPI_Comm_connect(port.c_str(), info, 0, MPI_COMM_WORLD, &inter);
}

void bad_ports() {
  return_errors();
  PortName port{};
  MPI_Open_port(MPI_INFO_NULL, port.data());
  require_error(connect_to("nonsense"), MPI_ERR_PORT);
  MPI_Info info = MPI_INFO_NULL;
  MPI_Info_create(&info);
  MPI_Info_set(info, "timeout", "1");
  require_error(connect_to(port.data(), info), MPI_ERR_PORT);  // nobody accepts
  MPI_Info_free(&info);
  MPI_Close_port(port.data());
  require_error(connect_to(port.data()), MPI_ERR_PORT);
  MPI_Comm inter = MPI_COMM_NULL;
  require_error(MPI_Comm_accept(port.data(), MPI_INFO_NULL, 0, MPI_COMM_WORLD, &inter),
                MPI_ERR_PORT);
  require_error(MPI_Close_port(port.data()), MPI_ERR_PORT);
  require_error(MPI_Lookup_name("nobody", MPI_INFO_NULL, port.data()), MPI_ERR_NAME);
  require_error(MPI_Unpublish_name("nobody", MPI_INFO_NULL, port.data()), MPI_ERR_SERVICE);
  require_error(MPI_Comm_join(-1, &inter), MPI_ERR_ARG);
  messages(MPI_COMM_WORLD);
}

void names() {
  return_errors();
  PortName port{};
  if (is_first_parent()) {
    MPI_Open_port(MPI_INFO_NULL, port.data());
    REQUIRE(MPI_Publish_name("ocean", MPI_INFO_NULL, port.data()) == MPI_SUCCESS);
    require_error(MPI_Publish_name("ocean", MPI_INFO_NULL, port.data()), MPI_ERR_SERVICE);
  }
  MPI_Comm inter = family(2);
  MPI_Comm_disconnect(&inter);
  if (is_child) REQUIRE(MPI_Lookup_name("ocean", MPI_INFO_NULL, port.data()) == MPI_SUCCESS);
  REQUIRE((is_child ? MPI_Comm_connect : MPI_Comm_accept)(port.data(), MPI_INFO_NULL, 0,
                                                          MPI_COMM_WORLD, &inter) == MPI_SUCCESS);
  use_and_disconnect(inter, is_child);
  if (!is_first_parent()) return;
  REQUIRE(MPI_Unpublish_name("ocean", MPI_INFO_NULL, port.data()) == MPI_SUCCESS);
  require_error(MPI_Lookup_name("ocean", MPI_INFO_NULL, port.data()), MPI_ERR_NAME);
}

void server() {
  PortName port{};
  if (is_first_parent()) {
    MPI_Open_port(MPI_INFO_NULL, port.data());
    std::cout << port.data() << '\n' << std::flush;
  }
  for (int client = 0; client < 2; ++client) {
    MPI_Comm inter = MPI_COMM_NULL;
    MPI_Comm_accept(port.data(), MPI_INFO_NULL, 0, MPI_COMM_WORLD, &inter);
    use_and_disconnect(inter, false);
  }
}

std::string port_from_input() {
  std::string port;
  std::cin >> port;
  return port;
}

MPI_Comm connect_to_server() {
  MPI_Comm inter = MPI_COMM_NULL;
  MPI_Comm_connect(is_first_parent() ? port_from_input().c_str() : "", MPI_INFO_NULL, 0,
                   MPI_COMM_WORLD, &inter);
  return inter;
}

void client() { std::printf("client among %d\n", use_and_disconnect(connect_to_server(), true)); }

void client_exits_when_done() {
  use_and_disconnect(connect_to_server(), true);
  _exit(0);
}

void client_exits_too_soon() {
  connect_to_server();
  _exit(0);
}

int connect_in_two_sessions() {
  const std::string port = port_from_input();
  for (int round = 0; round < 2; ++round) {
    MPI_Session session = MPI_SESSION_NULL;
    MPI_Group group = MPI_GROUP_NULL;
    MPI_Comm alone = MPI_COMM_NULL;
    MPI_Comm inter = MPI_COMM_NULL;
    MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &session);
    MPI_Group_from_session_pset(session, "mpi://SELF", &group);
    MPI_Comm_create_from_group(group, "", MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, &alone);
    MPI_Comm_connect(port.c_str(), MPI_INFO_NULL, 0, alone, &inter);
    use_and_disconnect(inter, true);
    MPI_Session_finalize(&session);
  }
  return 0;
}

template <void (*act)()>
void child_that() {
  MPI_Comm inter = family(2);
  if (is_child && rank_in(MPI_COMM_WORLD) == 1) act();
  MPI_Barrier(inter);
}

void dies() { static_cast<void>(std::raise(SIGKILL)); }
void aborts() { MPI_Abort(MPI_COMM_WORLD, 7); }
void hangs() { MPI_Recv(nullptr, 0, MPI_INT, 0, 4, parents, MPI_STATUS_IGNORE); }

void parent_leaves() {
  MPI_Comm inter = family(1);
  if (!is_child) std::exit(0);
  MPI_Barrier(inter);
}

int join_a_forked_process() {
  std::array<int, 2> ends{};
  REQUIRE(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0);
  const bool is_second = fork() == 0;
  const int socket = ends[is_second ? 1 : 0];
  MPI_Init(nullptr, nullptr);
  MPI_Comm inter = MPI_COMM_NULL;
  MPI_Comm_join(socket, &inter);
  char letter = 'x';
  REQUIRE(write(socket, &letter, 1) == 1 && read(socket, &letter, 1) == 1 && letter == 'x');
  REQUIRE(use_and_disconnect(inter, is_second) == 2);
  MPI_Finalize();
  int status = 0;
  if (!is_second) wait(&status);
  return status != 0 ? 1 : 0;
}

}  // namespace

int main(int argc, char** argv) {
  if (argc == 2 && std::string_view(argv[1]) == "join") return join_a_forked_process();
  if (argc == 2 && std::string_view(argv[1]) == "two_sessions") return connect_in_two_sessions();
  own_path = fs::read_symlink("/proc/self/exe");
  own_arguments = argv + 1;
  int level = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_MULTIPLE, &level);
  MPI_Comm_get_parent(&parents);
  is_child = parents != MPI_COMM_NULL;
  const int status = testing_support::play({{"together", together},
                                            {"connected_to_the_end", connected_to_the_end},
                                            {"universe", universe},
                                            {"variable", variable},
                                            {"children_first", children_first},
                                            {"pes", pes},
                                            {"siblings", siblings},
                                            {"several_programs", several_programs},
                                            {"rounds", rounds},
                                            {"bad_programs", bad_programs},
                                            {"bad_ports", bad_ports},
                                            {"names", names},
                                            {"server", server},
                                            {"client", client},
                                            {"client_exits_when_done", client_exits_when_done},
                                            {"client_exits_too_soon", client_exits_too_soon},
                                            {"child_dies", child_that<dies>},
                                            {"child_aborts", child_that<aborts>},
                                            {"child_hangs", child_that<hangs>},
                                            {"parent_leaves", parent_leaves}},
                                           argc, argv);
  MPI_Finalize();
  return status;
}
