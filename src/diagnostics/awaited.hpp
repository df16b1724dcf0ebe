// What a wait is for. Only a wait that has lasted is asked.
#pragma once

#include <string>
#include <vector>

namespace isomer {

struct Awaited {
  /// Such as "a message with tag 5 on MPI_COMM_WORLD". It names no peer, so that like waits read
  /// alike.
  std::string what;

  /// The ranks in the job whose programs must act. Empty if any rank might end the wait.
  std::vector<int> ranks;
  bool needs_all = true;  // or else any one of them
};

/// For a wait that has no more to say than the name of its call.
struct SayNothing {
  void operator()(Awaited& /*awaited*/) const noexcept {}
};

}  // namespace isomer
