#include "jobs.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "platform/random.hpp"
#include "util/error.hpp"

namespace isomer::oshrun {
namespace {

/// Over TCP, PMIx believes the user id that a client states. All that keeps the machine's other
/// users out is that a client must name its job, so that name is a secret.
std::string secret_name(int serial) {
  static const auto secret = random_secret<std::array<std::uint64_t, 3>>();
  return fmt::format("oshrun.{:016x}{:016x}{:016x}.{}", secret[0], secret[1], secret[2], serial);
}

std::vector<int> shared_records(const WaitBoard& board, int report) {
  std::vector<int> records;
  if (board.records().data() != nullptr) records.push_back(board.records().descriptor());
  if (report >= 0) records.push_back(report);
  return records;
}

}  // namespace

Job::Job(int serial_number, int first, int ranks, int report)
    : serial(serial_number),
      first_number(first),
      size(ranks),
      name(secret_name(serial)),
      roster(ranks),
      board(ranks),
      reception(ranks, shared_records(board, report)) {}

std::string Job::name_rank(int rank) const {
  if (serial == 0) return fmt::format("rank {}", rank);
  return fmt::format("rank {} of spawned job {} ({})", rank, serial, program);
}

std::shared_ptr<Job> Jobs::add(int ranks, const std::string& program, int report) {
  const std::lock_guard lock(mutex_);
  const int first = jobs_.empty() ? 0 : jobs_.back()->first_number + jobs_.back()->size;
  jobs_.push_back(std::make_shared<Job>(jobs_added_++, first, ranks, report));
  jobs_.back()->program = program;
  return jobs_.back();
}

void Jobs::remove(const Job& job) {
  const std::lock_guard lock(mutex_);
  std::erase_if(jobs_, [&](const auto& each) { return each.get() == &job; });
}

std::shared_ptr<Job> Jobs::find(std::string_view name) const {
  const std::lock_guard lock(mutex_);
  const auto found =
      std::ranges::find_if(jobs_, [&](const auto& job) { return job->name == name; });
  return found != jobs_.end() ? *found : nullptr;
}

std::vector<std::shared_ptr<Job>> Jobs::all() const {
  const std::lock_guard lock(mutex_);
  return jobs_;
}

void Jobs::request_spawn(SpawnRequest request) {
  const std::lock_guard lock(mutex_);
  spawn_requests_.push_back(std::move(request));
  tell_supervisor();
}

std::vector<SpawnRequest> Jobs::take_spawn_requests() {
  const std::lock_guard lock(mutex_);
  return std::exchange(spawn_requests_, {});
}

void Jobs::request_end(EndRequest request) {
  const std::lock_guard lock(mutex_);
  if (!requested_end_) requested_end_ = request;
  tell_supervisor();
}

std::optional<Jobs::EndRequest> Jobs::requested_end() const {
  const std::lock_guard lock(mutex_);
  return requested_end_;
}

void Jobs::tell_supervisor() const { news_.signal(); }

void Jobs::clear_news() const { news_.clear(); }

}  // namespace isomer::oshrun
