#include "job/rank_claim.hpp"

#include <fmt/core.h>
#include <pthread.h>

#include <cstdlib>
#include <functional>
#include <string>

#include "base/immortal.hpp"
#include "base/unix_socket.hpp"
#include "job/environment.hpp"

namespace isomer::job {
namespace {

/// The claim is a socket's name, which the kernel gives to one process and frees however that ends.
Immortal<Descriptor> claim_socket;

/// Socket names are public and a job's name may be a secret, so only a hash of it shows. Launchers
/// in different containers may give their jobs one name, but their servers differ.
std::string name_of_claim() {
  const char* const server = std::getenv("PMIX_SERVER_URI21");
  const std::string job = fmt::format("{} {}", pmix_job_name(), server != nullptr ? server : "");
  return fmt::format("isomer.{:016x}.rank.{}", std::hash<std::string>()(job), announced_rank());
}

}  // namespace

std::optional<pid_t> claim_announced_rank() {
  if (*claim_socket) return std::nullopt;
  const std::string name = name_of_claim();
  *claim_socket = listen_on_unix_name(name);
  if (*claim_socket) {
    pthread_atfork(nullptr, nullptr, [] { *claim_socket = {}; });
    return std::nullopt;
  }
  Descriptor to_holder = connect_to_unix_name(name, SOCK_NONBLOCK);
  if (!to_holder) return 0;
  const ucred holder = UnixConnection(std::move(to_holder)).peer();
  // Another user who has taken the name must not be able to make a rank run alone.
  return holder.uid == geteuid() ? std::optional(holder.pid) : std::nullopt;
}

}  // namespace isomer::job
