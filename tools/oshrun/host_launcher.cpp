#include "host_launcher.hpp"

#include <poll.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <utility>

#include "output.hpp"
#include "processes.hpp"

namespace isomer::oshrun {
namespace {

constexpr int between_looks_at_output_ms = 250;

/// Looks through a launcher's messages for the only sign that it gives of a lost node.
class LossWatch {
 public:
  void read(std::string_view text) {
    recent_ += text;
    has_seen_loss_ |= std::ranges::any_of(
        signs, [&](std::string_view sign) { return recent_.find(sign) != std::string::npos; });
    recent_.erase(0, recent_.size() - std::min(recent_.size(), longest_sign));
  }

  bool has_seen_loss() const noexcept { return has_seen_loss_; }

 private:
  /// Each follows "O" or "P", for ORTE and PRTE.
  static constexpr auto signs = std::to_array<std::string_view>({
      "RTE has lost communication with a remote daemon",
      "RTE daemon has unexpectedly failed",
      "RTE was unable to reliably start one or more daemons",
      "RTE does not know how to route a message to the specified daemon",
      "RTE is unable to establish a communication connection to the",
  });
  static constexpr std::size_t longest_sign =
      std::ranges::max(signs, {}, &std::string_view::size).size();

  std::string recent_;  // a sign may arrive in two parts
  bool has_seen_loss_ = false;
};

Verdict wait_for_launcher(pid_t launcher, const Output& output) {
  const Descriptor signals = watch_signals();
  bool is_ending = false;
  int status = 0;
  while (waitpid(launcher, &status, WNOHANG) == 0) {
    pollfd news{signals.get(), POLLIN, 0};
    poll(&news, 1, between_looks_at_output_ms);
    while (const std::optional<CaughtSignal> signal = next_signal(signals)) {
      if (!signal->has_reached_children) kill(launcher, signal->number);
    }
    if (output.has_failed() && !std::exchange(is_ending, true)) kill(launcher, SIGTERM);
  }
  if (WIFSIGNALED(status)) return {128 + WTERMSIG(status), "", WTERMSIG(status)};
  return {WEXITSTATUS(status)};
}

}  // namespace

Verdict run_host_launcher(const Words& command, const Words& environment) {
  const Inheritance inheritance = prepare_to_launch(1);
  LossWatch losses;
  Output output(1, [&](std::string_view text) { losses.read(text); });
  const pid_t launcher = [&] {
    const Descriptor out = output.open_pipe(0, STDOUT_FILENO);
    const Descriptor err = output.open_pipe(0, STDERR_FILENO);
    return start_process({command, environment, {}, {STDIN_FILENO, out.get(), err.get()}},
                         inheritance);
  }();
  output.start();
  Verdict verdict = wait_for_launcher(launcher, output);
  restore_signals(inheritance);
  output.finish(verdict);
  if (verdict.status == 0 && losses.has_seen_loss()) verdict.add_failure("the job has lost a node");
  return verdict;
}

}  // namespace isomer::oshrun
