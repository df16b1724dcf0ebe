#include "hosts/host_launcher.hpp"

#include <poll.h>
#include <sys/mman.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstring>
#include <filesystem>

#include "output.hpp"
#include "processes.hpp"

namespace isomer::oshrun {
namespace {

/// Open MPI takes seconds to end a job.
constexpr std::chrono::seconds time_to_end_job{20};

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
  /// "RTE" follows "O" or "P", for ORTE and PRTE. The last is srun's.
  static constexpr auto signs = std::to_array<std::string_view>({
      "RTE has lost communication with a remote daemon",
      "RTE daemon has unexpectedly failed",
      "RTE was unable to reliably start one or more daemons",
      "RTE does not know how to route a message to the specified daemon",
      "RTE is unable to establish a communication connection to the",
      "aborted before step completely launched",
  });
  static constexpr std::size_t longest_sign =
      std::ranges::max(signs, {}, &std::string_view::size).size();

  std::string recent_;  // a sign may arrive in two parts
  bool has_seen_loss_ = false;
};

void control_job(const Orders& orders, const Inheritance& inheritance, int signal) {
  if (orders.job_control.empty() || (signal != SIGTSTP && signal != SIGCONT)) return;
  Words command = orders.job_control;
  command.emplace_back(signal == SIGTSTP ? "TSTP" : "CONT");
  waitpid(start_process({command, orders.environment}, inheritance), nullptr, 0);
}

/// Open MPI 4's can crash as it ends a job that has failed. Passing that signal on would blame the
/// program.
Verdict verdict_on_launcher(const Orders& orders, int status) {
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  if (signal != SIGSEGV && signal != SIGBUS && signal != SIGABRT) return verdict_for(status);
  return {1, fmt::format("{} itself crashed with SIG{}, so the ranks' status is unknown",
                         orders.command.front(), sigabbrev_np(signal))};
}

Verdict wait_for_launcher(pid_t launcher, const Orders& orders, const Inheritance& inheritance,
                          const Output& output, std::optional<double> timeout) {
  const Descriptor signals = watch_signals();
  const auto start = std::chrono::steady_clock::now();
  std::optional<std::chrono::duration<double>> told_to_end;
  bool is_late = false;
  int status = 0;
  while (waitpid(launcher, &status, WNOHANG) == 0) {
    pollfd news{signals.get(), POLLIN, 0};
    poll(&news, 1, Output::between_looks_ms);
    while (const std::optional<CaughtSignal> signal = next_signal(signals)) {
      const auto pass_on = [&] {
        if (!signal->has_reached_children) kill(launcher, signal->number);
        control_job(orders, inheritance, signal->number);
      };
      signal->number == SIGTSTP ? suspend_after(pass_on) : pass_on();
    }
    const std::chrono::duration<double> age = std::chrono::steady_clock::now() - start;
    if (told_to_end) {
      if (age > *told_to_end + time_to_end_job) kill(launcher, SIGKILL);
      continue;
    }
    is_late = timeout && age.count() >= *timeout;
    if (is_late || output.has_failed()) {
      kill(launcher, SIGTERM);
      told_to_end = age;
    }
  }
  if (told_to_end) kill_descendants();
  return is_late ? out_of_time(*timeout) : verdict_on_launcher(orders, status);
}

}  // namespace

std::string Orders::add_file(const std::string& text) {
  const Descriptor& file = files.emplace_back(memfd_create("oshrun-hosts", MFD_CLOEXEC));
  if (!file || write(file.get(), text.data(), text.size()) != std::ssize(text)) {
    fail_system_call("keep the list of hosts");
  }
  return fmt::format("/proc/{}/fd/{}", std::filesystem::read_symlink("/proc/self").string(),
                     file.get());
}

Verdict run_host_launcher(const Orders& orders, const OutputOptions& options,
                          std::optional<double> timeout) {
  const Inheritance inheritance = prepare_to_launch(1);
  LossWatch losses;
  Output output(1, options, [&](std::string_view text) { losses.read(text); });
  const pid_t launcher = [&] {
    const Descriptor out = output.open_pipe({}, STDOUT_FILENO);
    const Descriptor err = output.open_pipe({}, STDERR_FILENO);
    return start_process(
        {orders.command, orders.environment, {}, {STDIN_FILENO, out.get(), err.get()}},
        inheritance);
  }();
  output.start();
  Verdict verdict = wait_for_launcher(launcher, orders, inheritance, output, timeout);
  restore_signals(inheritance);
  output.finish(verdict);
  if (verdict.status == 0 && losses.has_seen_loss()) verdict.add_failure("the job has lost a node");
  return verdict;
}

}  // namespace isomer::oshrun
