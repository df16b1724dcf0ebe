#include "job/rank_claim.hpp"

#include <fmt/core.h>
#include <link.h>
#include <pthread.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "job/environment.hpp"
#include "platform/unix_socket.hpp"
#include "util/hash.hpp"
#include "util/immortal.hpp"

namespace isomer::job {
namespace {

/// The claim is a socket's name, which the kernel gives to one process and frees however that ends.
Immortal<Descriptor> claim_socket;

/// Socket names are public and a job's name may be a secret, so only a hash of it shows. Launchers
/// in different containers may give their jobs one name, but their servers differ.
std::string name_of_claim() {
  const char* const server = std::getenv("PMIX_SERVER_URI21");
  const std::string job = fmt::format("{} {}", pmix_job_name(), server != nullptr ? server : "");
  return fmt::format("isomer.{:016x}.rank.{}", hash_of(job), announced_rank());
}

/// Whether the executable itself calls for a job, as the names that it imports show.
bool program_will_join() {
  std::string_view names;
  const auto look_at_first = [](dl_phdr_info* image, std::size_t /*size*/, void* found) {
    for (const ElfW(Phdr) & part : std::span(image->dlpi_phdr, image->dlpi_phnum)) {
      if (part.p_type != PT_DYNAMIC) continue;
      std::array<std::uintptr_t, DT_STRSZ + 1> facts{};
      for (auto* entry = reinterpret_cast<const ElfW(Dyn)*>(image->dlpi_addr + part.p_vaddr);
           entry->d_tag != DT_NULL; ++entry) {
        if (entry->d_tag <= DT_STRSZ) facts.at(entry->d_tag) = entry->d_un.d_val;
      }
      *static_cast<std::string_view*>(found) = {reinterpret_cast<const char*>(facts[DT_STRTAB]),
                                                facts[DT_STRSZ]};
    }
    return 1;
  };
  dl_iterate_phdr(look_at_first, &names);
  using namespace std::string_view_literals;
  return std::ranges::any_of(std::array{"MPI_Init\0"sv, "MPI_Init_thread\0"sv, "shmem_init\0"sv,
                                        "shmem_init_thread\0"sv, "start_pes\0"sv},
                             [&](std::string_view call) { return names.find(call) != names.npos; });
}

/// Such a program may run a tool before it joins. A mere wrapper leaves the rank to its child.
[[maybe_unused]] const bool has_claimed_early = []() noexcept {
  try {
    if (pmix_job_name() != nullptr && program_will_join())
      *claim_socket = listen_on_unix_name(name_of_claim());
  } catch (const std::exception&) {  // joining meets the same limit, and reports it
  }
  return static_cast<bool>(*claim_socket);
}();

}  // namespace

std::optional<pid_t> claim_announced_rank() {
  const std::string name = name_of_claim();
  // If the name is free, the program has closed any early claim, whose number is no longer ours.
  if (Descriptor made = listen_on_unix_name(name))
    std::construct_at(&*claim_socket, std::move(made));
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
