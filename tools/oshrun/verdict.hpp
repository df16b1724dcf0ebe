// How a job has ended, and what the launcher says of it.
#pragma once

#include <string>

namespace isomer::oshrun {

struct Verdict {
  /// Something else has gone wrong, whatever became of the ranks.
  void add_failure(const std::string& text) {
    reason += (reason.empty() ? "" : "\noshrun: ") + text;
    if (status == 0) status = 1;
  }

  int status = 0;
  std::string reason{};  // empty if there is nothing to tell
  int signal = 0;        // that interrupted the launcher, and that it should die of
};

}  // namespace isomer::oshrun
