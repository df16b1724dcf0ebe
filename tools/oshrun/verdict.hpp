// How a job has ended, and what the launcher says of it.
#pragma once

#include <fmt/core.h>
#include <sys/wait.h>

#include <string>

namespace isomer::oshrun {

struct Verdict {
  void add_remark(const std::string& text) {
    reason += (reason.empty() ? "" : "\noshrun: ") + text;
  }

  /// Something else has gone wrong, whatever became of the ranks.
  void add_failure(const std::string& text) {
    add_remark(text);
    if (status == 0) status = 1;
  }

  int status = 0;
  std::string reason{};  // empty if there is nothing to tell
  int signal = 0;        // that interrupted the launcher, and that it should die of
};

/// The same end as a child's, from the status that `waitpid` gives.
inline Verdict verdict_for(int status) {
  if (WIFSIGNALED(status)) return {128 + WTERMSIG(status), "", WTERMSIG(status)};
  return {WEXITSTATUS(status)};
}

/// With the status that the `timeout` command gives.
inline Verdict out_of_time(double seconds, const std::string& details = "") {
  return {124, fmt::format("the job ran out of time after {} s{}", seconds, details)};
}

}  // namespace isomer::oshrun
