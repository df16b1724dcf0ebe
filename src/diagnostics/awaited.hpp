// What a wait is for. Only a wait that has lasted is asked.
#pragma once

#include <string>
#include <vector>

namespace isomer {

struct Awaited {
  /// Such as "a message with tag 5 on MPI_COMM_WORLD". It names no peer, so that like waits read
  /// alike.
  std::string what;

  /// The processes whose programs must act. Empty if any rank might end the wait.
  std::vector<int> ranks;
  bool needs_all = true;  // or else any one of them

  /// A process that our launcher does not see might end the wait, which is then never a hang.
  bool is_beyond_launcher = false;

  /// Set by the asker: the wait is so long already that the answer may take time, as to read a
  /// file.
  bool has_lasted = false;
};

/// For a wait that has no more to say than the name of its call.
struct SayNothing {
  void operator()(Awaited& /*awaited*/) const noexcept {}
};

}  // namespace isomer
