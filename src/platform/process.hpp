// What the kernel says of a process.
#pragma once

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <fstream>
#include <string>

namespace isomer {

/// 0 if the process has gone.
inline pid_t parent_of(pid_t process) {
  std::string status;  // "PID (NAME) STATE PARENT ...", where the name may hold anything
  std::getline(std::ifstream(fmt::format("/proc/{}/stat", process)), status, '\0');
  const std::size_t end = status.rfind(") ");
  if (end == std::string::npos || end + 4 > status.size()) return 0;
  return static_cast<pid_t>(std::strtol(&status[end + 4], nullptr, 10));
}

}  // namespace isomer
