// Notified access.
#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/requests/persistent_request.hpp"
#include "mpi/windows/transfer.hpp"

namespace isomer::mpi {
namespace {

class NotificationRequest final : public PersistentRequest, Callback {
 public:
  NotificationRequest(Window& window, int source, int tag, std::size_t count)
      : window_(window), count_(source == MPI_PROC_NULL ? 0 : count) {
    expectation_.key = pattern_for(source, tag);
    expectation_.last = {source, tag};
    expectation_.done = this;
  }

  void start() override {
    is_cancelled_ = false;
    expectation_.missing = count_;
    watch(&matched_.emplace());
    const ProgressGuard guard;
    notifications().expect(expectation_);
  }

  void wait_and_finish(MPI_Request& /*handle*/, MPI_Status* status) override {
    if (!is_active()) return finish_nothing(status);
    const auto describe = [this](Awaited& awaited) {
      const int member = std::max(expectation_.key.source, 0);
      expectation_.describe(window_->memory.process_of(member), awaited);
      awaited.what += " on " + window_->memory.name_in_waits();
    };
    wait_until([this] { return operation().is_complete(); }, describe);
    report_operation(status);
    watch(nullptr);
  }

  void cancel() override {
    const ProgressGuard guard;
    if (!matched_ || matched_->is_complete()) return;
    notifications().cancel(expectation_);
    // If this round has matched none, the status must not name the last round's.
    if (expectation_.missing == count_) expectation_.last = expectation_.key.label();
    is_cancelled_ = true;
    matched_->complete();
  }

 private:
  static matching::Key pattern_for(int source, int tag) noexcept {
    return {static_cast<std::uint32_t>(device::Notice::from_program), source, tag};
  }

  notify::NotificationQueue& notifications() const noexcept {
    return window_->memory.own_side().notifications();
  }

  void report_operation(MPI_Status* status) const override {
    set_status(status, expectation_.last);
    if (status != MPI_STATUS_IGNORE) set_cancelled(*status, is_cancelled_);
  }

  void on_complete() override { matched_->complete(); }

  Ref<Window> window_;
  std::size_t count_;
  notify::Expectation expectation_;
  std::optional<device::Operation> matched_;
  bool is_cancelled_ = false;
};

}  // namespace

ISOMER_MPIX_CALL(Put_notify,
                 (const void* data, int count, MPI_Datatype type, int rank, MPI_Aint at,
                  int target_count, MPI_Datatype target_type, MPI_Win win, int tag),
                 win, {
                   put_and_notify(window_of(win), {data, count, type},
                                  {rank, at, target_count, target_type}, checked_tag(tag));
                 })

ISOMER_MPIX_CALL(Get_notify,
                 (void* into, int count, MPI_Datatype type, int rank, MPI_Aint at, int target_count,
                  MPI_Datatype target_type, MPI_Win win, int tag),
                 win, {
                   get(window_of(win), {into, count, type}, {rank, at, target_count, target_type},
                       checked_tag(tag));
                 })

ISOMER_MPIX_CALL(Notify_init, (MPI_Win win, int source, int tag, int count, MPI_Request* request),
                 win, {
                   Window& window = window_of(win);
                   MPI_Request& handle = required(request, "request");
                   if (source != MPI_ANY_SOURCE) window.checked_rank(source);
                   handle = (new NotificationRequest(window, source, checked_tag_or_any(tag),
                                                     checked_count(count)))
                                ->handle();
                 })

}  // namespace isomer::mpi
