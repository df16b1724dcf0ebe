// The code that a rank has loaded, and its stack.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <cstdio>
#include <memory>
#include <vector>

#include "diagnostics/code_address.hpp"

struct Dwfl;

namespace isomer::oshrun {

/// Instructions, the innermost first: where a thread is, and the calls that led there.
using Stack = std::vector<CodeAddress>;

/// If the process cannot be read, it knows no code.
class ProcessCode {
 public:
  explicit ProcessCode(pid_t process);

  /// From a process's `maps` file.
  explicit ProcessCode(std::FILE* maps);

  CodeAddress locate(std::uint64_t address) const;

  /// Of its first thread, which this thread has stopped by `ptrace`.
  Stack unwind(pid_t process) const;

 private:
  ProcessCode();

  std::unique_ptr<Dwfl, void (*)(Dwfl*)> session_;
};

/// Stops the processes for a moment, so a system call of theirs may fail with EINTR. A stack is
/// empty if tracing is forbidden, or its process does not stop within a second.
std::vector<Stack> stacks_of(const std::vector<pid_t>& processes);

}  // namespace isomer::oshrun
