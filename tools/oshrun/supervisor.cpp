#include "supervisor.hpp"

#include <poll.h>
#include <sys/wait.h>

#include <algorithm>
#include <chrono>
#include <cstring>

#include "hang_watch.hpp"
#include "processes.hpp"
#include "spawner.hpp"
#include "util/error.hpp"

namespace isomer::oshrun {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// When every rank exits over bad input, the one that explains why may not be the first.
constexpr auto time_to_follow_an_exit = 250ms;

/// A rank on another node then says whom it was talking to, and asks for the end.
constexpr auto time_to_notice_a_loss = 700ms;
constexpr auto time_to_obey_a_signal = 1s;

std::string describe_signal(int number) {
  const char* const name = sigabbrev_np(number);
  if (name == nullptr) return fmt::format("signal {}", number);
  return fmt::format("signal {} (SIG{}, {})", number, name, sigdescr_np(number));
}

class Supervisor {
 public:
  Supervisor(Jobs& jobs, const std::vector<pid_t>& ranks, const Parent* parent,
             const Starter& starter, const Output& output, const Request& request)
      : jobs_(jobs),
        first_job_(jobs.all().front()),
        parent_(parent),
        output_(output),
        spawner_(jobs, starter, running_, parent != nullptr ? 1 : 0),
        hangs_(jobs, request.checks),
        timeout_(request.timeout.value_or(0)),
        has_network_(request.simulated_nodes > 1),
        signals_(watch_signals()) {
    for (int rank = 0; rank < std::ssize(ranks); ++rank) running_[ranks[rank]] = {first_job_, rank};
    if (request.timeout) enter(Phase::running, std::chrono::duration<double>(timeout_));
  }

  Verdict run() {
    while ((!running_.empty() || (parent_ != nullptr && phase_ == Phase::running)) &&
           phase_ != Phase::killing) {
      wait_for_news();
      for (const auto& job : jobs_.all()) job->reception.serve();
      take_signals();
      reap();
      heed_ranks();
      if (phase_ == Phase::running) spawner_.serve();
      heed_output();
      look_for_hang();
      if (deadline_ && Clock::now() >= *deadline_ && !running_.empty()) pass_deadline();
    }
    if (phase_ != Phase::running) {
      signal_ranks(SIGKILL);
      kill_descendants();
    }
    return verdict_;
  }

 private:
  enum class Phase { running, lingering, terminating, killing };

  void enter(Phase phase, std::chrono::duration<double> time) {
    phase_ = phase;
    deadline_ = Clock::now() + std::chrono::duration_cast<Clock::duration>(time);
  }

  void wait_for_news() const {
    std::vector<pollfd> watched{{signals_.get(), POLLIN, 0}, {jobs_.news(), POLLIN, 0}};
    if (parent_ != nullptr) watched.push_back(Parent::event());
    for (const auto& job : jobs_.all())
      std::ranges::copy(job->reception.events(), std::back_inserter(watched));
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(
        std::min(next_look_, deadline_.value_or(next_look_)) - Clock::now());
    poll(watched.data(), watched.size(), static_cast<int>(std::max(left, 0ms).count()));
    jobs_.clear_news();
  }

  void signal_ranks(int number) const {
    for (const auto& [process, rank] : running_) kill(process, number);
  }

  /// The first reason to end the job stands; what follows is its consequence.
  bool condemn(Verdict verdict) {
    if (phase_ != Phase::running) return false;
    verdict_ = std::move(verdict);
    enter(Phase::lingering, has_network_ ? time_to_notice_a_loss : time_to_follow_an_exit);
    return true;
  }

  void terminate() {
    signal_ranks(SIGTERM);
    enter(Phase::terminating, time_to_obey_a_signal);
  }

  void take_signals() {
    while (const std::optional<CaughtSignal> signal = next_signal(signals_)) {
      const int number = signal->number;
      if (number == SIGTSTP || number == SIGCONT) {
        // A script's programs must stop with it, as they do at Ctrl-Z.
        const auto pass_on = [&] {
          if (!signal->has_reached_children) signal_descendants(number);
        };
        number == SIGTSTP ? suspend_after(pass_on) : pass_on();
        continue;
      }
      if (!signal->has_reached_children) signal_ranks(number);
      if (number == SIGUSR1 || number == SIGUSR2) continue;
      if (condemn({128 + number, "", number})) enter(Phase::terminating, time_to_obey_a_signal);
    }
  }

  void reap() {
    int status = 0;
    for (pid_t process = 0; (process = waitpid(-1, &status, WNOHANG)) > 0;) {
      if (WIFSTOPPED(status)) continue;  // for a look at its stack
      const auto entry = running_.extract(process);
      if (entry.empty()) continue;  // an adopted orphan
      const Rank& exited = entry.mapped();
      exited.job->roster.note_exit(exited.rank);
      heed_ranks();  // a rank that ends the job says so before it exits
      if (spawner_.excuses(exited)) continue;
      if (WIFSIGNALED(status)) {
        judge_death(exited, WTERMSIG(status));
      } else {
        judge_exit(exited, WEXITSTATUS(status));
      }
    }
    if (parent_ != nullptr && parent_->has_exited()) {
      parent_ = nullptr;
      first_job_->roster.note_exit(0);
      heed_ranks();
      judge_exit({first_job_, 0}, 0);
    }
  }

  static std::string name(const Rank& rank) { return rank.job->name_rank(rank.rank); }

  void judge_death(const Rank& rank, int number) {
    const std::string reason =
        fmt::format("{} was killed by {}", name(rank), describe_signal(number));
    // As in a shell, a closed pipe needs no comment: the reader has had enough.
    const bool is_news = number != SIGPIPE || !output_.has_lost_reader();
    if (condemn({128 + number, is_news ? reason : ""}) && !(is_news && has_network_)) terminate();
  }

  void judge_exit(const Rank& rank, int status) {
    const Standing standing = rank.job->roster.standing(rank.rank);
    if (standing != Standing::joined && !rank.job->absent_rank) rank.job->absent_rank = rank.rank;
    if (standing == Standing::left) {  // nobody waits for it, so the others may finish
      if (phase_ == Phase::running && verdict_.status == 0) verdict_.status = status;
    } else if (status != 0) {
      condemn({status, fmt::format("{} exited with status {}", name(rank), status)});
    } else if (standing == Standing::joined && (!running_.empty() || parent_ != nullptr)) {
      condemn({1, fmt::format("{} exited without calling shmem_finalize or MPI_Finalize while "
                              "other ranks were running",
                              name(rank))});
    }
  }

  void heed_ranks() {
    if (const std::optional<Jobs::EndRequest> request = jobs_.requested_end()) {
      condemn({request->status});
      if (phase_ == Phase::lingering) terminate();
      return;
    }
    for (const auto& job : jobs_.all()) {
      if (!job->absent_rank || !job->roster.is_meeting()) continue;
      const bool has_joined = job->roster.standing(*job->absent_rank) != Standing::never_joined;
      condemn(
          {1, fmt::format(
                  "{} exited without calling shmem_init or MPI_Init{}, which other ranks did call",
                  job->name_rank(*job->absent_rank), has_joined ? " again" : "")});
    }
  }

  /// The reason is added once all output has been tried.
  void heed_output() {
    if (output_.has_failed() && condemn({1})) terminate();
  }

  void look_for_hang() {
    if (Clock::now() < next_look_) return;
    next_look_ = Clock::now() + HangWatch::between_looks;
    if (phase_ != Phase::running) return;
    if (const auto deadlock = hangs_.look(); deadlock && condemn({1, *deadlock})) terminate();
  }

  void pass_deadline() {
    if (phase_ == Phase::running) {
      // A job that never used the library has nothing more to tell.
      const bool has_joined = first_job_->roster.never_joined() != first_job_->size;
      condemn(out_of_time(timeout_, has_joined ? hangs_.describe() : ""));
    }
    if (phase_ == Phase::lingering) {
      terminate();
    } else {
      phase_ = Phase::killing;
    }
  }

  Jobs& jobs_;
  std::shared_ptr<Job> first_job_;
  const Parent* parent_;  // null once it has exited
  const Output& output_;
  RunningRanks running_;
  Spawner spawner_;
  HangWatch hangs_;
  Clock::time_point next_look_ = Clock::now() + HangWatch::between_looks;
  double timeout_;
  bool has_network_;
  Descriptor signals_;
  Phase phase_ = Phase::running;
  std::optional<Clock::time_point> deadline_;  // of this phase
  Verdict verdict_;
};

}  // namespace

Verdict supervise(Jobs& jobs, const std::vector<pid_t>& ranks, const Parent* parent,
                  const Starter& starter, const Output& output, const Request& request) {
  return Supervisor(jobs, ranks, parent, starter, output, request).run();
}

}  // namespace isomer::oshrun
