#include "mpi/requests/request.hpp"

#include <algorithm>
#include <utility>
#include <vector>

#include "mpi/errors/failure.hpp"
#include "mpi/requests/persistent_request.hpp"
#include "mpi/requests/status.hpp"
#include "progress/engine.hpp"
#include "progress/program_tasks.hpp"

namespace isomer::mpi {
namespace {

/// Guarded by the progress lock.
Immortal<std::vector<Request*>> freed_requests;
std::size_t next_sweep_at = 0;

/// Sweeps only when the list has doubled, so that freeing costs a constant on average.
std::vector<Request*> adopt_and_sweep(Request& request) {
  const ProgressGuard guard;
  freed_requests->push_back(&request);
  if (freed_requests->size() < next_sweep_at) return {};
  const auto complete =
      std::partition(freed_requests->begin(), freed_requests->end(),
                     [](const Request* freed) { return !freed->operation().is_complete(); });
  std::vector<Request*> swept(complete, freed_requests->end());
  freed_requests->erase(complete, freed_requests->end());
  next_sweep_at = 2 * freed_requests->size();
  return swept;
}

}  // namespace

const CompleteOperation PersistentRequest::settled;
Immortal<ReadyRequest> ready_send(MPI_ANY_SOURCE);
Immortal<ReadyRequest> ready_null_receive(MPI_PROC_NULL);

// Apart, so that MPI_Wait saves no register for it.
[[gnu::noinline]] void finish_nothing(MPI_Status* status) {
  send_held_messages();
  set_empty_status(status);
}

void Request::fail_request(MPI_Request handle) {
  fail_handle({MPI_ERR_REQUEST, "request", "MPI_REQUEST_NULL"}, handle, MPI_REQUEST_NULL);
}

void ReadyRequest::report(MPI_Status* status) const { set_status(status, source_); }

void ReadyRequest::finish(MPI_Request& handle, MPI_Status* status) {
  handle = MPI_REQUEST_NULL;
  report(status);
}

void Request::finish(MPI_Request& handle, MPI_Status* status) {
  handle = MPI_REQUEST_NULL;
  report_and(*this, status, [this] { release(); });
}

void Request::wait_and_finish(MPI_Request& handle, MPI_Status* status) {
  // Even a wait for what is complete must send what is held back.
  const bool needs_no_wait = is_active() && operation_->is_complete() && !holds_messages();
  needs_no_wait ? finish(handle, status) : await_and_finish(handle, status);
}

// Apart, so that MPI_Wait needs no frame for the state of a wait.
[[gnu::noinline]] void Request::await_and_finish(MPI_Request& handle, MPI_Status* status) {
  if (!is_active()) return finish_nothing(status);
  operation_->wait();
  finish(handle, status);
}

void Request::abandon() {
  if (!is_active() || operation().is_complete()) return release();
  disown();
  for (Request* const complete : adopt_and_sweep(*this)) complete->release();
}

void release_freed_requests() noexcept {
  forget_program_tasks();
  for (Request* const request : std::exchange(*freed_requests, {})) request->release();
}

}  // namespace isomer::mpi
