// Non-blocking transfers. The file's thread moves the bytes, and the program's converts them.
#include <sched.h>

#include "collectives/execution.hpp"
#include "mpi/files/file_transfer.hpp"
#include "mpi/requests/status.hpp"
#include "mpi/requests/task_request.hpp"

namespace isomer::mpi {
namespace {

class FileRequest final : public TaskRequest {
 public:
  FileRequest(File& file, const TransferArguments& given, bool is_collective)
      : file_(file), outcome_(file.new_outcome()) {
    if (is_collective) plan_agreement();
    outcome_.attempt([&] {
      transfer_.emplace(file, given);
      moved_ = file.io_thread.submit(
          io::IoThread::Job([this, tuning = file.independent_tuning()] { return move(tuning); }));
    });
  }

  const Outcome& outcome() const noexcept { return outcome_; }

  void report(MPI_Status* status) const override {
    if (std::exchange(is_failure_unseen_, false)) --file_->unseen_failures;
    TaskRequest::report(status);
    set_status(status, MPI_ANY_SOURCE, MPI_ANY_TAG, size_);
  }

 private:
  /// On the file's thread. The future publishes the flag.
  std::size_t move(const io::IndependentTuning& tuning) {
    try {
      return transfer_->move_and_count(tuning);
    } catch (const std::exception&) {
      is_failure_unseen_ = transfer_->access().is_write();
      if (is_failure_unseen_) ++file_->unseen_failures;
      throw;
    }
  }

  /// Now, since ranks start their collectives in one order, but end their transfers in any.
  void plan_agreement() {
    collectives::Group& group = file_->group();
    collectives::Schedule& schedule = agreement_.emplace(group.take_envelope()).schedule();
    schedule.reduction = layout::reduction_for<std::int64_t>(layout::Operation::maximum);
    const layout::Buffer word = layout::Buffer::of(bytes_of(greatest_));
    collectives::allreduce({schedule, group.topology(), nullptr}, word, word);
  }

  Step advance() override {
    if (moved_.valid()) {
      if (moved_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
        // The thread may share our core. And a slow disk must not be taken for a deadlock.
        sched_yield();
        return Step::advanced;
      }
      outcome_.attempt([&] { size_ = transfer_->finish(moved_.get()); });
    }
    if (agreement_ && agreed_ == nullptr) {
      greatest_ = outcome_.word();
      agreed_ = &agreement_->start();
    }
    if (agreed_ != nullptr && !agreed_->is_complete()) return Step::stalled;
    outcome_.raise(greatest_);
    return Step::done;
  }

  Ref<File> file_;
  Outcome outcome_;
  std::optional<FileTransfer> transfer_;
  std::future<std::size_t> moved_;
  std::size_t size_ = 0;
  mutable bool is_failure_unseen_ = false;
  std::optional<collectives::Execution> agreement_;
  const device::Operation* agreed_ = nullptr;
  std::int64_t greatest_ = 0;
};

}  // namespace

MPI_Request start_transfer(File& file, const TransferArguments& given, bool is_collective) {
  auto* const request = new FileRequest(file, given, is_collective);
  const Outcome of_arguments = request->outcome();
  MPI_Request handle = request->launch();
  if (of_arguments.has_failed()) request->abandon();  // it still tells the other ranks
  of_arguments.raise(0);
  return handle;
}

}  // namespace isomer::mpi
