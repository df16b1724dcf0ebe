#include "job/own_launcher.hpp"

#include <sys/socket.h>
#include <sys/wait.h>

#include <array>
#include <map>
#include <optional>
#include <sstream>

#include "job/oshrun_program.hpp"
#include "job/pmix_client.hpp"
#include "platform/descriptor.hpp"
#include "util/error.hpp"
#include "util/standard_streams.hpp"

namespace isomer::job::own_launcher {
namespace {

pid_t launcher_process = 0;

/// Its standard input. It writes our variables there, and takes the socket's end for our own.
int launcher_socket = -1;

std::string read_to_end(int socket) {
  std::string text;
  std::array<char, 4096> block{};
  for (ssize_t size = 0; (size = TEMP_FAILURE_RETRY(read(socket, block.data(), block.size()))) > 0;)
    text.append(block.data(), static_cast<std::size_t>(size));
  return text;
}

/// PMIx finds its server only by the environment, which the program's children must not inherit.
bool connect_with(const std::string& variables) {
  std::map<std::string, std::optional<std::string>> before;
  std::istringstream list(variables);
  for (std::string name, value; std::getline(list, name, '=') && std::getline(list, value, '\0');) {
    const char* const old = std::getenv(name.c_str());
    before.try_emplace(name, old != nullptr ? std::optional<std::string>(old) : std::nullopt);
    setenv(name.c_str(), value.c_str(), 1);
  }
  const bool is_connected = pmix::connect().has_value();
  for (const auto& [name, old] : before)
    old ? setenv(name.c_str(), old->c_str(), 1) : unsetenv(name.c_str());
  return is_connected;
}

}  // namespace

void start() {
  occupy_closed_streams();
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
    fail_system_call("make a socket");
  launcher_socket = ends[0];
  try {
    launcher_process = start_oshrun({"--adopt-parent"}, Descriptor(ends[1]));
    const std::string variables = read_to_end(launcher_socket);
    if (variables.empty() || !connect_with(variables))
      fail("cannot reach the launcher that this process has started");
  } catch (const Error&) {
    finish();
    throw;
  }
}

int finish() noexcept {
  if (launcher_socket < 0) return 0;
  const Descriptor socket(std::exchange(launcher_socket, -1));
  shutdown(socket.get(), SHUT_RDWR);  // forked children have it too
  int status = 0;
  if (const pid_t process = std::exchange(launcher_process, 0); process != 0)
    TEMP_FAILURE_RETRY(waitpid(process, &status, 0));
  return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace isomer::job::own_launcher
