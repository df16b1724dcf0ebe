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
      : window_(window),
        count_(source == MPI_PROC_NULL ? 0 : count),
        filter_(mailbox().filter_for(pattern_for(source, tag))) {
    expectation_.key = pattern_for(source, tag);
    expectation_.last = {source, tag};
    expectation_.done = this;
  }

  void start() override {
    const auto keep = [this](matching::Label label) { settle(label); };
    if (count_ != 1 || !mailbox().try_take_now(filter_, keep)) [[unlikely]] {
      expect();
    }
  }

  void wait_and_finish(MPI_Request& /*handle*/, MPI_Status* status) override {
    const auto keep = [status](matching::Label label) { set_status(status, label); };
    if (!mailbox().try_fulfil_soon(expectation_, filter_, keep)) return wait_in_general(status);
    matched_->complete();
    watch(nullptr);
  }

  void cancel() override {
    const ProgressGuard guard;
    if (!matched_ || matched_->is_complete()) return;
    mailbox().cancel(expectation_);
    // If this round has matched none, the status must not name the last round's.
    if (expectation_.missing == count_) expectation_.last = expectation_.key.label();
    is_cancelled_ = true;
    matched_->complete();
  }

 private:
  static matching::Key pattern_for(int source, int tag) noexcept {
    return {static_cast<std::uint32_t>(device::Notice::from_program), source, tag};
  }

  notify::Mailbox& mailbox() const noexcept { return window_->memory.own_side().mailbox(); }

  [[gnu::noinline]] void expect() {
    is_cancelled_ = false;
    expectation_.missing = count_;
    watch(&matched_.emplace());
    if (count_ == 0 || !mailbox().try_expect(expectation_)) expect_in_general();
  }

  [[gnu::noinline]] void expect_in_general() {
    const ProgressGuard guard;
    mailbox().expect(expectation_);
  }

  [[gnu::noinline]] void wait_in_general(MPI_Status* status) {
    if (!is_active()) return finish_nothing(status);
    const auto describe = [this](Awaited& awaited) {
      const int member = std::max(expectation_.key.source, 0);
      expectation_.describe(window_->memory.group().rank_of(member), awaited);
    };
    rma::wait_watching_inbox([this] { return operation().is_complete(); }, describe);
    report(status);
    watch(nullptr);
  }

  void report_operation(MPI_Status* status) const override {
    set_status(status, expectation_.last);
    if (status != MPI_STATUS_IGNORE) status->MPI_internal[cancelled_field] = is_cancelled_;
  }

  void on_transferred() override { matched_->complete(); }

  Ref<Window> window_;
  std::size_t count_;
  notify::Filter filter_;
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
      const Precedent* const last = window.repeated_puts.find(rank, count, type);
      if (last == nullptr || target_count != count || target_type != type) [[unlikely]] {
        put_and_notify(window, {data, count, type}, {rank, at, target_count, target_type}, tag);
      } else {
        last->repeat(data, at, tag);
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
