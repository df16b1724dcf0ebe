// Notified access.
#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/requests/persistent_request.hpp"
#include "mpi/windows/transfer.hpp"

namespace isomer::mpi {
namespace {

class NotificationRequest final : public PersistentRequest, rma::Completion {
 public:
  NotificationRequest(Window& window, int source, int tag, std::size_t count)
      : window_(window), count_(source == MPI_PROC_NULL ? 0 : count) {
    expectation_.key = {static_cast<std::uint32_t>(device::Notice::from_program), source, tag};
    expectation_.last = expectation_.key;
    expectation_.done = this;
  }

  void start() override {
    is_cancelled_ = false;
    if (count_ == 1 && mailbox().try_fulfil_now(expectation_)) return watch_nothing();
    expectation_.missing = count_;
    watch(&matched_.emplace());
    if (count_ == 0 || !mailbox().try_expect(expectation_)) expect_in_general();
  }

  void wait_and_finish(MPI_Request& /*handle*/, MPI_Status* status) override {
    if (!needs_no_wait()) return wait(status);
    watch(nullptr);
    report(status);
  }

  void report(MPI_Status* status) const override {
    set_status(status, expectation_.last.source, expectation_.last.tag);
    if (status != MPI_STATUS_IGNORE) status->MPI_internal[cancelled_field] = is_cancelled_;
  }

  void cancel() override {
    const ProgressGuard guard;
    if (!matched_ || matched_->is_complete()) return;
    mailbox().cancel(expectation_);
    // If this round has matched none, the status must not name the last round's.
    if (expectation_.missing == count_) expectation_.last = expectation_.key;
    is_cancelled_ = true;
    matched_->complete();
  }

 private:
  notify::Mailbox& mailbox() const noexcept { return window_->memory.own_side().mailbox(); }

  [[gnu::noinline]] void expect_in_general() {
    const ProgressGuard guard;
    mailbox().expect(expectation_);
  }

  [[gnu::noinline]] void wait(MPI_Status* status) {
    matching::Key last{};
    if (!mailbox().try_fulfil_soon(expectation_, last)) return wait_in_general(status);
    matched_->complete();
    watch(nullptr);
    set_status(status, last.source, last.tag);
  }

  [[gnu::noinline]] void wait_in_general(MPI_Status* status) {
    if (!is_active()) return finish_nothing(status);
    const auto describe = [this](Awaited& awaited) {
      const int member = std::max(expectation_.key.source, 0);
      expectation_.describe(window_->memory.group().rank_of(member), awaited);
    };
    rma::wait_watching_inbox([this] { return operation().is_complete(); }, describe);
    watch(nullptr);
    report(status);
  }

  void on_transferred() override { matched_->complete(); }

  Ref<Window> window_;
  std::size_t count_;
  notify::Expectation expectation_;
  std::optional<device::Operation> matched_;
  bool is_cancelled_ = false;
};

}  // namespace

ISOMER_MPIX_CALL(
    Put_notify,
    (const void* data, int count, MPI_Datatype type, int rank, MPI_Aint at, int target_count,
     MPI_Datatype target_type, MPI_Win win, int tag),
    win, {
      Window& window = window_of(win);
      checked_tag(tag);
      std::size_t size = 0;
      symmetric::Place place{};
      if (try_place_plain(window, {data, count, type}, {rank, at, target_count, target_type},
                          notify::longest_rider, size, place)) {
        window.memory.notify(rank, device::Notice::from_program, tag, place, bytes_at(data, size));
      } else {
        put_and_notify(window, {data, count, type}, {rank, at, target_count, target_type}, tag);
      }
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
