#include "supervisor.hpp"

#include <poll.h>
#include <sys/wait.h>

#include <algorithm>
#include <chrono>
#include <cstring>
#include <map>

#include "hang_watch.hpp"
#include "processes.hpp"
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
constexpr int timeout_status = 124;

std::string describe_signal(int number) {
  const char* const name = sigabbrev_np(number);
  if (name == nullptr) return fmt::format("signal {}", number);
  return fmt::format("signal {} (SIG{}, {})", number, name, sigdescr_np(number));
}

class Supervisor {
 public:
  Supervisor(const std::vector<pid_t>& ranks, const Roster& roster, const WaitBoard& board,
             Reception& reception, const Output& output, const Request& request)
      : roster_(roster),
        reception_(reception),
        output_(output),
        hangs_(board, reception, static_cast<int>(ranks.size()), request.checks),
        timeout_(request.timeout.value_or(0)),
        has_network_(request.simulated_nodes > 1),
        signals_(watch_signals()) {
    for (int rank = 0; rank < std::ssize(ranks); ++rank) running_[ranks[rank]] = rank;
    if (request.timeout) enter(Phase::running, std::chrono::duration<double>(timeout_));
  }

  Verdict run() {
    while (!running_.empty() && phase_ != Phase::killing) {
      wait_for_news();
      reception_.serve();
      take_signals();
      reap();
      heed_roster();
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
    std::vector<pollfd> watched = reception_.events();
    watched.insert(watched.end(), {{signals_.get(), POLLIN, 0}, {roster_.news(), POLLIN, 0}});
    const auto left = std::chrono::ceil<std::chrono::milliseconds>(
        std::min(next_look_, deadline_.value_or(next_look_)) - Clock::now());
    poll(watched.data(), watched.size(), static_cast<int>(std::max(left, 0ms).count()));
    roster_.clear_news();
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
      if (!signal->has_reached_children) signal_ranks(number);
      if (number == SIGUSR1 || number == SIGUSR2) continue;
      if (condemn({128 + number, "", number})) enter(Phase::terminating, time_to_obey_a_signal);
    }
  }

  void reap() {
    int status = 0;
    for (pid_t process = 0; (process = waitpid(-1, &status, WNOHANG)) > 0;) {
      const auto entry = running_.extract(process);
      if (entry.empty()) continue;  // an adopted orphan
      hangs_.note_exit(entry.mapped());
      heed_roster();  // a rank that ends the job says so before it exits
      if (WIFSIGNALED(status)) {
        judge_death(entry.mapped(), WTERMSIG(status));
      } else {
        judge_exit(entry.mapped(), WEXITSTATUS(status));
      }
    }
  }

  void judge_death(int rank, int number) {
    const std::string reason =
        fmt::format("rank {} was killed by {}", rank, describe_signal(number));
    // As in a shell, a closed pipe needs no comment: the reader has had enough.
    const bool is_news = number != SIGPIPE || !output_.has_lost_reader();
    if (condemn({128 + number, is_news ? reason : ""}) && !(is_news && has_network_)) terminate();
  }

  void judge_exit(int rank, int status) {
    const Standing standing = roster_.standing(rank);
    const bool has_joined_least =
        !absent_rank_ || roster_.joins_of(rank) < roster_.joins_of(*absent_rank_);
    if (standing != Standing::joined && has_joined_least) absent_rank_ = rank;
    if (standing == Standing::left) {  // nobody waits for it, so the others may finish
      if (phase_ == Phase::running && verdict_.status == 0) verdict_.status = status;
    } else if (status != 0) {
      condemn({status, fmt::format("rank {} exited with status {}", rank, status)});
    } else if (standing == Standing::joined && !running_.empty()) {
      condemn({1, fmt::format("rank {} exited without calling shmem_finalize or MPI_Finalize while "
                              "other ranks were running",
                              rank)});
    }
  }

  void heed_roster() {
    if (const std::optional<int> status = roster_.requested_end()) {
      condemn({*status});
      if (phase_ == Phase::lingering) terminate();
    } else if (absent_rank_ && roster_.joins_of(*absent_rank_) < roster_.most_joins()) {
      condemn(
          {1, fmt::format("rank {} exited without calling shmem_init or MPI_Init{}, which other "
                          "ranks did call",
                          *absent_rank_, roster_.joins_of(*absent_rank_) != 0 ? " again" : "")});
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
      condemn({timeout_status, fmt::format("the job ran out of time after {} s{}", timeout_,
                                           roster_.most_joins() != 0 ? hangs_.describe() : "")});
    }
    if (phase_ == Phase::lingering) {
      terminate();
    } else {
      phase_ = Phase::killing;
    }
  }

  const Roster& roster_;
  Reception& reception_;
  const Output& output_;
  HangWatch hangs_;
  Clock::time_point next_look_ = Clock::now() + HangWatch::between_looks;
  double timeout_;
  bool has_network_;
  Descriptor signals_;
  std::map<pid_t, int> running_;    // to ranks
  std::optional<int> absent_rank_;  // of those that are gone, the first that joined least often
  Phase phase_ = Phase::running;
  std::optional<Clock::time_point> deadline_;  // of this phase
  Verdict verdict_;
};

}  // namespace

Verdict supervise(const std::vector<pid_t>& ranks, const Roster& roster, const WaitBoard& board,
                  Reception& reception, const Output& output, const Request& request) {
  return Supervisor(ranks, roster, board, reception, output, request).run();
}

}  // namespace isomer::oshrun
