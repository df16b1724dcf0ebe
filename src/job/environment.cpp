#include "job/environment.hpp"

#include <stdio_ext.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <fstream>

#include "job/oshrun_keys.hpp"
#include "platform/process.hpp"
#include "settings/values.hpp"
#include "util/error.hpp"
#include "util/hash.hpp"

namespace isomer::job {
namespace {

struct OtherLauncher {
  const char* size_variable;
  const char* remedy;
};

// SLURM_NTASKS is no sign: a batch script has it too, and may well run a program alone.
constexpr auto other_launchers = std::to_array<OtherLauncher>({
    {"SLURM_STEP_NUM_TASKS", "srun --mpi=pmix"},
    {"PMI_SIZE", "oshrun"},
    {"OMPI_COMM_WORLD_SIZE", "oshrun"},
});

/// Whether a process is a rank, or a script or another wrapper that the launcher has started.
bool is_of_job(pid_t process, std::string_view variable) {
  std::ifstream environment(fmt::format("/proc/{}/environ", process));
  for (std::string entry; std::getline(environment, entry, '\0');) {
    if (entry == variable) return true;
  }
  return false;
}

}  // namespace

std::uint64_t machine_key() {
  static const std::uint64_t key = [] {
    std::string boot;
    std::ifstream("/proc/sys/kernel/random/boot_id") >> boot;
    struct stat network {};
    stat("/proc/self/ns/net", &network);
    return hash_of(fmt::format("{} {}", boot, network.st_ino));
  }();
  return key;
}

const char* pmix_job_name() {
  return std::getenv("PMIX_RANK") != nullptr ? std::getenv("PMIX_NAMESPACE") : nullptr;
}

int announced_rank() {
  const char* const text = std::getenv("PMIX_RANK");
  const auto rank = text != nullptr ? parse_count(text) : std::nullopt;
  return rank && *rank <= INT_MAX ? static_cast<int>(*rank) : -1;
}

pid_t launcher_process() {
  if (pmix_job_name() == nullptr) return 0;
  const std::string variable = fmt::format("PMIX_NAMESPACE={}", pmix_job_name());
  pid_t launcher = getppid();
  while (launcher > 1 && is_of_job(launcher, variable)) launcher = parent_of(launcher);
  return launcher;
}

void refuse_other_launchers() {
  // oshrun sets both sizes for scripts to read. One of those has unset PMIX_RANK to run this alone,
  // unless it has started Hydra, which sets PMI_FD to a real descriptor.
  const char* const pmi = std::getenv("PMI_FD");
  const bool has_pmi = pmi != nullptr && std::string_view(pmi) != oshrun_keys::no_pmi_descriptor;
  const auto is_set = [](const char* variable) { return std::getenv(variable) != nullptr; };
  if (is_set("PMIX_NAMESPACE") && is_set("PMI_SIZE") && is_set("OMPI_COMM_WORLD_SIZE") &&
      !has_pmi && !is_set("PMI_PORT")) {
    return;
  }
  for (const auto& [variable, remedy] : other_launchers) {
    const char* const size = std::getenv(variable);
    if (size != nullptr && parse_count(size).value_or(0) > 1) {
      fail("the launcher does not offer PMIx ({} is {}); start the program with {}", variable, size,
           remedy);
    }
  }
}

void buffer_output_by_line() {
  struct stat output {};
  const bool is_pipe = fstat(STDOUT_FILENO, &output) == 0 && S_ISFIFO(output.st_mode);
  const bool is_unbuffered = __fbufsize(stdout) == 1;
  if (!is_pipe || is_unbuffered) return;
  static_cast<void>(std::setvbuf(stdout, nullptr, _IOLBF, 0));
  static_cast<void>(std::fflush(stdout));
}

}  // namespace isomer::job
