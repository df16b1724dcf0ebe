// The base of requests that are started again and again.
#pragma once

#include "mpi/requests/request.hpp"

namespace isomer::mpi {

/// It is made with `new`. The derived class defines a `start` that calls `watch` or `settle`.
class PersistentRequest : public Request {
 public:
  void finish(MPI_Request& /*handle*/, MPI_Status* status) final {
    report_and(*this, status, [this] { watch(nullptr); });
  }

  void release() noexcept final { delete this; }

  /// The fast path of a wait, for any request: it is persistent, and its start has settled it.
  [[gnu::always_inline]] static bool try_finish_settled(Request& request,
                                                        MPI_Status* status) noexcept {
    if (!request.watches(settled) || holds_messages()) [[unlikely]] {
      return false;
    }
    auto& self = static_cast<PersistentRequest&>(request);
    self.watch(nullptr);
    set_status(status, self.label_);
    return true;
  }

  void report(MPI_Status* status) const final {
    watches(settled) ? set_status(status, label_) : report_operation(status);
  }

 protected:
  PersistentRequest() noexcept : Request(nullptr) {}
  virtual ~PersistentRequest() = default;

  virtual void report_operation(MPI_Status* status) const = 0;

  /// For a start that has left nothing to wait for. The status will name `label`, and no bytes.
  void settle(matching::Label label = {MPI_ANY_SOURCE, MPI_ANY_TAG}) noexcept {
    label_ = label;
    watch(&settled);
  }

 private:
  [[gnu::visibility("hidden")]] static const CompleteOperation settled;

  matching::Label label_{};
};

}  // namespace isomer::mpi
