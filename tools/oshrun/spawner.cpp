#include "spawner.hpp"

#include <sys/wait.h>

#include <algorithm>

#include "util/error.hpp"

namespace isomer::oshrun {
namespace {

using Outcome = SpawnRequest::Outcome;

constexpr std::chrono::seconds time_to_join{60};

}  // namespace

void Spawner::serve() {
  for (SpawnRequest& request : jobs_.take_spawn_requests()) start(std::move(request));
  for (const auto& job : jobs_.all()) {
    if (const auto entry = pending_.find(job.get()); entry != pending_.end()) {
      if (job->roster.never_joined() == 0) {
        answer(*job, Outcome::started);
      } else if (std::chrono::steady_clock::now() > entry->second.deadline) {
        answer(*job, Outcome::out_of_time);
      }
    }
    const auto is_of_job = [&](const auto& entry) { return entry.second.job == job; };
    if (job->serial == 0 || std::ranges::any_of(running_, is_of_job)) continue;
    deregister_job(*job);
    jobs_.remove(*job);
  }
}

bool Spawner::excuses(const Rank& exited) {
  if (!pending_.contains(exited.job.get())) return false;
  answer(*exited.job, Outcome::exited_early);
  return true;
}

void Spawner::start(SpawnRequest request) {
  std::shared_ptr<Job> job;
  std::vector<pid_t> processes;
  bool has_started = false;
  try {
    const int busy = static_cast<int>(running_.size()) + adopted_;
    const JobFacts facts = starter_.facts_for(programs_by_rank(request.programs), busy);
    job = jobs_.add(static_cast<int>(facts.program_of.size()),
                    request.programs.front().command.front());
    starter_.start(*job, facts, request.programs, {}, processes);
    has_started = true;
  } catch (const std::exception& error) {
    static_cast<void>(
        std::fputs(fmt::format("oshrun: cannot spawn: {}\n", error.what()).c_str(), stderr));
    if (!job) return request.answer(Outcome::cannot_run);
  }
  for (int rank = 0; rank < std::ssize(processes); ++rank) running_[processes[rank]] = {job, rank};
  pending_[job.get()] = {std::move(request), std::chrono::steady_clock::now() + time_to_join};
  if (!has_started) answer(*job, Outcome::cannot_run);
}

/// Whatever has started of a job that fails is killed, and counts as an orphan from then on.
void Spawner::answer(const Job& job, Outcome outcome) {
  if (outcome != Outcome::started) {
    std::erase_if(running_, [&](const auto& entry) {
      return entry.second.job.get() == &job && kill(entry.first, SIGKILL) == 0;
    });
  }
  pending_.extract(&job).mapped().request.answer(outcome);
}

}  // namespace isomer::oshrun
