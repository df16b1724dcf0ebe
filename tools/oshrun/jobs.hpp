// The jobs of one launcher: that of its command line, and those that ranks have spawned.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "command_line.hpp"
#include "platform/event.hpp"
#include "reception.hpp"
#include "roster.hpp"
#include "wait_board.hpp"

namespace isomer::oshrun {

/// What a rank asks for with MPI_Comm_spawn.
struct SpawnRequest {
  enum class Outcome { started, cannot_run, exited_early, out_of_time };

  std::vector<Program> programs;
  std::function<void(Outcome outcome)> answer;
};

struct Job {
  /// `report` is a descriptor, or -1.
  Job(int serial_number, int first, int ranks, int report);

  /// Such as "rank 3", or "rank 3 of spawned job 2 (./worker)".
  std::string name_rank(int rank) const;

  int serial;        // 0 for the first job
  int first_number;  // of its rank 0, in the one row of all running jobs' ranks
  int size;
  std::string name;  // for PMIx
  std::string program;
  Roster roster;
  WaitBoard board;
  Reception reception;
  std::optional<int> absent_rank;  // the first to have exited in good order

  /// PMIx's thread alone uses these.
  struct {
    std::vector<std::function<void()>> waiting;  // in the exchange that is under way
    std::map<std::string, std::vector<std::vector<std::byte>>> values;  // by key, and by rank
    std::map<std::string, std::string> names;  // that its ranks have published
  } store;
};

/// PMIx's thread and the supervisor meet here.
class Jobs {
 public:
  /// Only the supervisor's thread adds and removes.
  std::shared_ptr<Job> add(int ranks, const std::string& program, int report = -1);
  void remove(const Job& job);

  /// Null if it has ended.
  std::shared_ptr<Job> find(std::string_view name) const;
  std::vector<std::shared_ptr<Job>> all() const;

  void request_spawn(SpawnRequest request);
  std::vector<SpawnRequest> take_spawn_requests();

  struct EndRequest {
    int status;
    bool is_of_first_job;
  };

  /// The first request counts.
  void request_end(EndRequest request);
  std::optional<EndRequest> requested_end() const;

  /// Becomes readable at each request, and at `tell_supervisor`.
  int news() const noexcept { return news_.descriptor(); }
  void tell_supervisor() const;
  void clear_news() const;

 private:
  mutable std::mutex mutex_;
  std::vector<std::shared_ptr<Job>> jobs_;  // oldest first
  int jobs_added_ = 0;
  std::vector<SpawnRequest> spawn_requests_;
  std::optional<EndRequest> requested_end_;
  Event news_;
};

}  // namespace isomer::oshrun
