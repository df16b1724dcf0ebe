// Jobs that ranks ask for. A request is answered once all its ranks have joined, so a program that
// never calls MPI_Init is an error of the spawning call, and the other jobs go on.
#pragma once

#include <chrono>
#include <map>

#include "starter.hpp"

namespace isomer::oshrun {

struct Rank {
  std::shared_ptr<Job> job;
  int rank;
};

using RunningRanks = std::map<pid_t, Rank>;

class Spawner {
 public:
  Spawner(Jobs& jobs, const Starter& starter, RunningRanks& running, int adopted)
      : jobs_(jobs), starter_(starter), running_(running), adopted_(adopted) {}

  /// Starts what has been asked for, answers what it can, and forgets jobs that have ended.
  void serve();

  /// For a rank that has exited. True if the spawning call takes the blame.
  bool excuses(const Rank& exited);

 private:
  struct Pending {
    SpawnRequest request;
    std::chrono::steady_clock::time_point deadline;
  };

  void start(SpawnRequest request);
  void answer(const Job& job, SpawnRequest::Outcome outcome);

  Jobs& jobs_;
  const Starter& starter_;
  RunningRanks& running_;
  int adopted_;  // ranks that are not among those
  std::map<const Job*, Pending> pending_;
};

}  // namespace isomer::oshrun
