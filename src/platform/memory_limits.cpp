#include "platform/memory_limits.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <map>
#include <optional>
#include <sstream>

#include "platform/mappings.hpp"
#include "util/bytes.hpp"

namespace isomer {
namespace {

using LimitKind = MemoryLimit::Kind;

/// Nothing if there is no such file, or it says "max".
std::optional<std::size_t> number_in(const std::string& file) {
  std::size_t number = 0;
  return std::ifstream(file) >> number ? std::optional(number) : std::nullopt;
}

/// Of lines that start with a name and a number. A name that is absent counts as 0.
std::map<std::string, std::size_t> table_in(const std::string& file, std::size_t unit = 1) {
  std::map<std::string, std::size_t> table;
  std::ifstream lines(file);
  std::string name;
  for (std::size_t number = 0; lines >> name >> number;) {
    table[name] = number * unit;
    lines.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  }
  return table;
}

std::size_t less(std::size_t amount, std::size_t taken) noexcept {
  return amount - std::min(amount, taken);
}

bool lists_memory(const std::string& names) {
  return ("," + names + ",").find(",memory,") != std::string::npos;
}

/// This process's place in the hierarchy that has the memory controller.
struct CgroupPath {
  LimitKind kind = LimitKind::cgroup_2;
  std::string path;
};

CgroupPath own_cgroup(const std::string& root) {
  CgroupPath own;
  std::ifstream lines(root + "/proc/self/cgroup");
  for (std::string number, controllers, path; std::getline(lines, number, ':') &&
                                              std::getline(lines, controllers, ':') &&
                                              std::getline(lines, path);) {
    if (lists_memory(controllers)) return {LimitKind::cgroup_1, path};
    if (controllers.empty()) own.path = path;
  }
  return own;
}

/// The folders of this process's cgroup and of those above it, as far as they are mounted.
std::vector<std::string> cgroup_folders(const std::string& root, const CgroupPath& own) {
  std::ifstream mounts(root + "/proc/self/mountinfo");
  for (std::string line; std::getline(mounts, line);) {
    const bool is_first_version = own.kind == LimitKind::cgroup_1;
    if (line.find(is_first_version ? " - cgroup " : " - cgroup2 ") == std::string::npos ||
        (is_first_version && !lists_memory(line.substr(line.rfind(' ') + 1)))) {
      continue;
    }
    std::string skipped;
    std::string top;  // a container may have mounted only its own part
    std::string place;
    std::istringstream(line) >> skipped >> skipped >> skipped >> top >> place;
    if (top == "/") top.clear();
    std::string path = own.path.starts_with(top) ? own.path.substr(top.size()) : "";
    const std::string mounted = root + place;
    std::vector<std::string> folders;
    for (; path.size() > 1; path.erase(std::min(path.rfind('/'), path.size() - 1)))
      folders.push_back(mounted + path);
    folders.push_back(mounted);
    return folders;
  }
  return {};
}

}  // namespace

MemoryLimit::Reading MemoryLimit::read() const {
  auto machine = table_in(root + "/proc/meminfo", kibibyte);
  if (kind == Kind::machine) {
    const std::size_t in_use = less(machine["MemTotal:"], machine["MemAvailable:"]);
    return {less(total, in_use) + machine["SwapFree:"], machine["Shmem:"]};
  }
  if (kind == Kind::commitment) return {less(total, machine["Committed_AS:"]), machine["Shmem:"]};

  const bool is_first_version = kind == Kind::cgroup_1;
  const auto number = [&](const char* first, const char* second) {
    return number_in(folder + "/memory." + (is_first_version ? first : second));
  };
  auto table = table_in(folder + "/memory.stat");
  const auto figure = [&](const std::string& key) {
    return table[is_first_version ? "total_" + key : key];
  };
  const std::size_t cached = figure("active_file") + figure("inactive_file");
  const std::size_t in_use = less(number("usage_in_bytes", "current").value_or(0), cached);
  // The first version limits memory and swap together, and the second limits swap by itself.
  const std::size_t swap = less(number("memsw.limit_in_bytes", "swap.max").value_or(SIZE_MAX),
                                is_first_version ? total : 0);
  return {less(total, in_use) + std::min(swap, machine["SwapFree:"]), figure("shmem")};
}

std::vector<MemoryLimit> memory_limits(const std::string& root) {
  const auto machine = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * page_size();
  std::vector<MemoryLimit> limits{{LimitKind::machine, "the node", machine}};
  if (number_in(root + "/proc/sys/vm/overcommit_memory") == 2) {
    std::size_t most = table_in(root + "/proc/meminfo", kibibyte)["CommitLimit:"];
    // A process with as much address space as a rank may use none of these reserves.
    for (const char* const reserve : {"user_reserve_kbytes", "admin_reserve_kbytes"}) {
      most = less(most, number_in(root + "/proc/sys/vm/" + reserve).value_or(0) * kibibyte);
    }
    limits.push_back({LimitKind::commitment, "the commit limit (vm.overcommit_memory is 2)", most});
  }
  const CgroupPath own = own_cgroup(root);
  for (const std::string& folder : cgroup_folders(root, own)) {
    const char* const file =
        own.kind == LimitKind::cgroup_1 ? "/memory.limit_in_bytes" : "/memory.max";
    const std::size_t most = number_in(folder + file).value_or(SIZE_MAX);
    struct stat status {};
    if (most >= machine || stat(folder.c_str(), &status) != 0) continue;
    limits.push_back({own.kind, "the cgroup " + folder, most, status.st_ino, folder});
  }
  for (MemoryLimit& limit : limits) limit.root = root;
  return limits;
}

}  // namespace isomer
