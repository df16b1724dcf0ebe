#include "mpi/requests/completion.hpp"

#include <algorithm>
#include <cstddef>
#include <optional>

#include "mpi/errors/boundary.hpp"
#include "mpi/errors/failure.hpp"
#include "mpi/requests/request.hpp"
#include "mpi/requests/status.hpp"
#include "progress/wait.hpp"

namespace isomer::mpi {
namespace {

[[gnu::always_inline]] inline Request* active_request(MPI_Request handle) {
  if (handle == MPI_REQUEST_NULL) return nullptr;
  Request& request = Request::of(handle);
  return request.is_active() ? &request : nullptr;
}

bool is_under_way(MPI_Request handle) {
  const Request* const request = active_request(handle);
  return request != nullptr && !request->operation().is_complete();
}

[[gnu::always_inline]] inline void conclude(Request& request, MPI_Request& handle,
                                            MPI_Status* status, Patience patience) {
  if (patience == Patience::peek) return request.report(status);
  request.finish(handle, status);
}

/// A call that completes several requests goes on past a failure. It then gives every status an
/// error code, and fails as a whole with the text of the first.
class Failures {
 public:
  explicit Failures(MPI_Status* statuses) noexcept : statuses_(statuses) {}

  MPI_Status* status(std::size_t position) const noexcept {
    return statuses_ == MPI_STATUSES_IGNORE ? MPI_STATUS_IGNORE : &statuses_[position];
  }

  /// Positions ascend. `index` is the request's place in the caller's list.
  [[gnu::cold]] void add(std::size_t position, std::size_t index, const Failure& failure) {
    if (!first_) first_.emplace(failure, fmt::format("request {}: {}", index, failure.what()));
    mark_successes_before(position);
    if (statuses_ != MPI_STATUSES_IGNORE) statuses_[marked_++].MPI_ERROR = failure.code();
  }

  void raise_if_any(std::size_t count) {
    if (!first_) return;
    mark_successes_before(count);
    throw FailureInStatus(*first_);
  }

 private:
  void mark_successes_before(std::size_t end) noexcept {
    if (statuses_ == MPI_STATUSES_IGNORE) return;
    for (; marked_ < end; ++marked_) statuses_[marked_].MPI_ERROR = MPI_SUCCESS;
  }

  MPI_Status* statuses_;
  std::size_t marked_ = 0;
  std::optional<FailureInStatus> first_;
};

struct Survey {
  bool any_active = false;
  int first_complete = MPI_UNDEFINED;

  bool is_settled() const noexcept { return !any_active || first_complete != MPI_UNDEFINED; }
};

Survey survey(Requests requests) {
  Survey found;
  for (std::size_t index = 0; index < requests.size(); ++index) {
    const Request* const request = active_request(requests[index]);
    if (request == nullptr) continue;
    if (request->operation().is_complete()) return {true, static_cast<int>(index)};
    found.any_active = true;
  }
  return found;
}

void describe_any(Requests requests, Awaited& awaited) {
  std::size_t count = 0;
  bool knows_all_peers = true;
  for (MPI_Request handle : requests) {
    if (!is_under_way(handle)) continue;
    Awaited one;
    Request::of(handle).operation().describe(one);
    knows_all_peers &= !one.ranks.empty();
    awaited.ranks.insert(awaited.ranks.end(), one.ranks.begin(), one.ranks.end());
    if (++count == 1) awaited.what = one.what.empty() ? "a request" : one.what;
  }
  if (count > 1) awaited.what += fmt::format(", or one of {} more", count - 1);
  std::ranges::sort(awaited.ranks);
  awaited.ranks.erase(std::unique(awaited.ranks.begin(), awaited.ranks.end()), awaited.ranks.end());
  if (!knows_all_peers) awaited.ranks.clear();
  awaited.needs_all = false;
}

template <class Done>
bool settle(Requests requests, Patience patience, Done done) {
  if (patience == Patience::wait) {
    wait_until(done, [requests](Awaited& awaited) { describe_any(requests, awaited); });
    return true;
  }
  send_held_messages();
  if (done()) return true;
  poll_once();
  return done();
}

Survey look_for_any(Requests requests, Patience patience) {
  Survey found;
  settle(requests, patience, [&] {
    found = survey(requests);
    return found.is_settled();
  });
  return found;
}

}  // namespace

bool complete_all(Requests requests, MPI_Status* statuses, Patience patience) {
  if (patience != Patience::wait && !settle(requests, patience, [requests] {
        return std::ranges::none_of(requests, is_under_way);
      })) {
    return false;
  }
  send_held_messages();
  Failures failures(statuses);
  for (std::size_t index = 0; index < requests.size(); ++index) {
    MPI_Request& handle = requests[index];
    if (handle == ready_send->handle() && patience != Patience::peek) {
      handle = MPI_REQUEST_NULL;
      set_status(failures.status(index));
    } else if (Request* const request = active_request(handle)) {
      request->operation().wait();
      try {
        conclude(*request, handle, failures.status(index), patience);
      } catch (const Failure& failure) {
        failures.add(index, index, failure);
      }
    } else {
      set_empty_status(failures.status(index));
    }
  }
  failures.raise_if_any(requests.size());
  return true;
}

void complete_any(Requests requests, int& index, int& flag, MPI_Status* status, Patience patience) {
  const Survey found = look_for_any(requests, patience);
  index = found.first_complete;
  flag = found.is_settled() ? 1 : 0;
  if (!found.any_active) return set_empty_status(status);
  if (found.first_complete == MPI_UNDEFINED) return;
  MPI_Request& handle = requests[static_cast<std::size_t>(found.first_complete)];
  conclude(Request::of(handle), handle, status, patience);
}

void complete_some(Requests requests, int& count, std::span<int> indices, MPI_Status* statuses,
                   Patience patience) {
  progress();  // or requests that are always ready would keep the others from ever completing
  if (!look_for_any(requests, patience).any_active) {
    count = MPI_UNDEFINED;
    return;
  }
  Failures failures(statuses);
  std::size_t done = 0;
  for (std::size_t index = 0; index < requests.size(); ++index) {
    Request* const request = active_request(requests[index]);
    if (request == nullptr || !request->operation().is_complete()) continue;
    try {
      conclude(*request, requests[index], failures.status(done), patience);
    } catch (const Failure& failure) {
      failures.add(done, index, failure);
    }
    indices[done++] = static_cast<int>(index);
  }
  count = static_cast<int>(done);
  failures.raise_if_any(done);
}

}  // namespace isomer::mpi
