// Command lines and environments, and how the tools report one that cannot be run.
#pragma once

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

#include "util/error.hpp"

namespace isomer {

using Words = std::vector<std::string>;

/// As the exec calls take them. They point into `words`.
inline std::vector<char*> pointers_to(const Words& words) {
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

struct CannotRun : Error {
  CannotRun(const std::string& program, int error)
      : Error(fmt::format("cannot run '{}': {}", program, std::strerror(error))),
        status(error == ENOENT ? 127 : 126) {}

  int status;  // as a shell gives it
};

/// Fails unless all that the tool has printed has been written.
inline void finish_output() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) fail_system_call("write the output");
}

inline int exit_status_for(const std::exception& error) {
  const auto* const cannot_run = dynamic_cast<const CannotRun*>(&error);
  return cannot_run != nullptr ? cannot_run->status : 1;
}

}  // namespace isomer
