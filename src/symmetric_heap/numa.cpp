// These ask the kernel and not hwloc, whose topology would take every rank milliseconds to load.
// Placement is only a wish, so a kernel or a container that refuses the calls is no error.
#include "symmetric_heap/numa.hpp"

#include <fmt/core.h>
#include <linux/mempolicy.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <optional>

namespace isomer::numa {
namespace {

constexpr unsigned most_numa_nodes = 1024;
constexpr unsigned nodes_in_a_word = sizeof(long) * CHAR_BIT;

/// OpenMP then binds the main thread before `main`, which hides where the other threads will run.
bool binds_its_threads() {
  constexpr std::array names{"OMP_PROC_BIND", "OMP_PLACES", "GOMP_CPU_AFFINITY", "KMP_AFFINITY"};
  return std::ranges::any_of(names, [](const char* name) { return std::getenv(name) != nullptr; });
}

std::optional<unsigned> find_own_numa_node() {
  if (binds_its_threads()) return std::nullopt;
  int policy = MPOL_DEFAULT;
  unsigned node = 0;
  cpu_set_t allowed;
  if (syscall(SYS_get_mempolicy, &policy, nullptr, 0UL, nullptr, 0UL) != 0 ||
      policy != MPOL_DEFAULT || getcpu(nullptr, &node) != 0 || node >= most_numa_nodes ||
      sched_getaffinity(0, sizeof allowed, &allowed) != 0) {
    return std::nullopt;
  }
  for (int processor = 0; processor < CPU_SETSIZE; ++processor) {
    if (!CPU_ISSET(processor, &allowed)) continue;
    const std::string link = fmt::format("/sys/devices/system/node/node{}/cpu{}", node, processor);
    if (access(link.c_str(), F_OK) != 0) return std::nullopt;
  }
  return node;
}

/// Settled when the arena opens, by the thread that starts the library.
std::optional<unsigned> own_numa_node() {
  static const std::optional<unsigned> node = find_own_numa_node();
  return node;
}

}  // namespace

void prefer_own_node(Bytes pages) noexcept {
  const std::optional node = own_numa_node();
  if (!node || pages.empty()) return;
  std::array<unsigned long, most_numa_nodes / nodes_in_a_word> nodes{};
  nodes[*node / nodes_in_a_word] = 1UL << (*node % nodes_in_a_word);
  // The kernel reads one bit fewer than it is told.
  syscall(SYS_mbind, pages.data(), pages.size(), MPOL_PREFERRED, nodes.data(),
          most_numa_nodes + 1UL, 0U);
}

void place_by_first_touch(Bytes pages) noexcept {
  if (!own_numa_node() || pages.empty()) return;
  syscall(SYS_mbind, pages.data(), pages.size(), MPOL_DEFAULT, nullptr, 0UL, 0U);
}

}  // namespace isomer::numa
