#include "hang_watch.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdio>
#include <thread>
#include <utility>

#include "deadlock.hpp"
#include "diagnostics/source_lines.hpp"
#include "stack_report.hpp"
#include "wait_report.hpp"

namespace isomer::oshrun {
namespace {

using namespace std::chrono_literals;

constexpr auto stillness_of_a_hang = 10s;

/// Far longer than a message takes on this machine, even one that TCP must send again.
constexpr auto stillness_of_a_deadlock = 1s;

/// Each rank's map of memory is as long as the job is wide, and the job's end must not wait long.
constexpr auto time_for_source_lines = 5s;

/// A reader that has stalled must not keep the launcher from its signals and its timeout.
void print_without_waiting(const std::string& text) noexcept try {
  std::thread([text] {
    [[maybe_unused]] const auto written = write(STDERR_FILENO, text.data(), text.size());
  }).detach();
} catch (const std::exception&) {
  static_cast<void>(std::fputs(text.c_str(), stderr));
}

std::string name_cycle(const std::vector<int>& cycle) {
  constexpr std::size_t most_named = 12;
  std::string text;
  for (std::size_t step = 0; step < std::min(cycle.size(), most_named); ++step) {
    text += fmt::format("{} -> ", cycle[step]);
  }
  return fmt::format("{}{}{}", text, cycle.size() > most_named ? "... -> " : "", cycle.front());
}

/// Of the ranks that run. There are none in a job that goes on after the report.
void find_positions(JobState& job, const std::vector<pid_t>& processes,
                    std::chrono::steady_clock::time_point deadline) {
  std::vector<RankState*> running;
  std::vector<pid_t> theirs;
  for (std::size_t rank = 0; rank < job.size(); ++rank) {
    if (job[rank].kind == RankState::Kind::gone || !job[rank].waits.empty()) continue;
    running.push_back(&job[rank]);
    theirs.push_back(processes[rank]);
  }
  for (std::size_t index = 0; const Stack& stack : stacks_of(theirs)) {
    if (std::chrono::steady_clock::now() > deadline) return;
    running[index++]->position = describe_position(stack);
  }
}

}  // namespace

JobState HangWatch::read_job() const {
  const std::vector jobs = jobs_.all();
  const int numbers = jobs.back()->first_number + jobs.back()->size;
  JobState state(static_cast<std::size_t>(numbers), {RankState::Kind::gone});
  for (const auto& job : jobs) {
    for (int rank = 0; rank < job->size; ++rank) {
      if (!job->roster.has_exited(rank))
        state[job->first_number + rank] = job->board.read(rank, numbers);
    }
  }
  return state;
}

std::string HangWatch::describe(JobState job) const {
  std::vector<pid_t> processes(job.size());
  std::string legend;
  for (const auto& each : jobs_.all()) {
    std::vector<int> numbers;
    for (int rank = 0; rank < each->size; ++rank) {
      processes[numbers.emplace_back(each->first_number + rank)] = each->reception.process_of(rank);
    }
    if (each->serial != 0)
      legend += fmt::format("\n  spawned job {} ({}) counts here as {}", each->serial,
                            each->program, name_ranks(numbers));
  }
  const auto deadline = std::chrono::steady_clock::now() + time_for_source_lines;
  find_positions(job, processes, deadline);
  return describe_waits(job,
                        [&](int rank, std::uint64_t caller) -> std::string {
                          if (std::chrono::steady_clock::now() > deadline) return {};
                          return place_of(ProcessCode(processes[rank]).locate(caller - 1));
                        }) +
         legend;
}

std::optional<std::string> HangWatch::look() {
  if (has_reported_) return {};
  const JobState earlier = std::exchange(last_look_, read_job());
  const JobState& job = last_look_;
  std::vector<bool> is_still(job.size());
  bool anybody_moves = false;
  for (std::size_t rank = 0; rank < job.size(); ++rank) {
    is_still[rank] = earlier.size() == job.size() &&
                     has_stood_still(earlier[rank], job[rank],
                                     checks_ ? stillness_of_a_deadlock : stillness_of_a_hang);
    anybody_moves |= !is_still[rank] && job[rank].kind != RankState::Kind::gone;
  }
  if (anybody_moves && !checks_) return {};
  const Deadlock deadlock = find_deadlock(job, is_still);
  if (deadlock.ranks.empty()) return {};
  const std::string cycle =
      deadlock.cycle.empty() ? "" : ", in the cycle " + name_cycle(deadlock.cycle);
  if (checks_) {
    return fmt::format("deadlock of {}{}{}", name_ranks(deadlock.ranks), cycle, describe(job));
  }
  has_reported_ = true;
  print_without_waiting(
      fmt::format("oshrun: every rank has been blocked for {} s{}; the job goes on{}\n",
                  stillness_of_a_hang.count(), cycle, describe(job)));
  return {};
}

}  // namespace isomer::oshrun
