// How much memory this process and its neighbours may yet touch. Linux grants far more than it has,
// and ends a process by SIGKILL or SIGBUS when the pages are wanted.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace isomer {

/// The machine, a memory cgroup with a limit, or the kernel's strict accounting.
struct MemoryLimit {
  struct Reading {
    std::size_t free;    // with what the kernel can reclaim or swap out
    std::size_t shared;  // the bytes of shared memory that it holds now
  };

  /// Takes some tens of microseconds.
  Reading read() const;

  enum class Kind { machine, commitment, cgroup_1, cgroup_2 } kind;
  std::string name;          // for messages
  std::size_t total;         // without swap
  std::uint64_t cgroup = 0;  // the same for all processes under it; 0 if it covers the machine
  std::string folder{};      // the cgroup's
  std::string root{};
};

/// The machine's comes first. `root` is where /proc and the cgroups' mount points are looked for.
std::vector<MemoryLimit> memory_limits(const std::string& root = "");

}  // namespace isomer
