#include "mpi/collectives/collective_call.hpp"

#include <utility>

#include "matching/context_facts.hpp"
#include "mpi/checks/watched_request.hpp"
#include "mpi/collectives/schedule.hpp"
#include "mpi/info/info.hpp"
#include "mpi/requests/task_request.hpp"

namespace isomer::mpi {
namespace {

class CollectiveRequest : public TaskRequest {
 public:
  explicit CollectiveRequest(Schedule schedule) noexcept : schedule_(std::move(schedule)) {}

  void cancel() final {
    fail_on(schedule_.communicator(), MPI_ERR_REQUEST, "a collective cannot be cancelled");
  }

 private:
  Step advance() final {
    const Schedule::Progress progress = schedule_.advance();
    if (progress == Schedule::Progress::done) return Step::done;
    return progress == Schedule::Progress::advanced ? Step::advanced : Step::stalled;
  }

  Schedule schedule_;
};

class PersistentCollective final : public CollectiveRequest {
 public:
  using CollectiveRequest::CollectiveRequest;

  void start() override { launch(); }

  void finish(MPI_Request& /*handle*/, MPI_Status* status) override {
    report_and(*this, status, [this] { watch(nullptr); });
  }
};

}  // namespace

CollectiveCall::CollectiveCall(MPI_Comm comm, MPI_Request* request)
    : comm_(&communicator_of(comm)),
      request_(&required(request, "request")),
      form_(Form::nonblocking) {}

CollectiveCall::CollectiveCall(MPI_Comm comm, MPI_Info info, MPI_Request* request)
    : comm_(&communicator_of(comm)),
      request_(&required(request, "request")),
      form_(Form::persistent) {
  check_hints(info);
}

void CollectiveCall::carry_out(Schedule schedule, std::span<const layout::Buffer> sources) const {
  schedule.seal();
  switch (form_) {
    case Form::blocking:
      wait_until([&] { return schedule.advance() == Schedule::Progress::done; },
                 [&](Awaited& awaited) {
                   awaited.what = "a collective on " +
                                  facts_of_context(schedule.communicator().context(), 0).name;
                 });
      break;
    case Form::nonblocking:
      *request_ = (new CollectiveRequest(std::move(schedule)))->launch();
      break;
    case Form::persistent:
      *request_ = (new PersistentCollective(std::move(schedule)))->handle();
      break;
  }
  if (checks::enabled && request_ != nullptr)
    *request_ = watch_collective(*request_, *comm_, sources);
}

}  // namespace isomer::mpi
