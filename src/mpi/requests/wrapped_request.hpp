// The base of requests that stand in for another, to act at its starts and its completions.
#pragma once

#include "mpi/requests/request.hpp"

namespace isomer::mpi {

/// It is made with `new`, and ends with the real request.
class WrappedRequest : public Request {
 public:
  void start() final {
    before_start();
    real_.start();
    follow();
  }

  /// A buffered send that was complete may then have a verdict to wait for. Any other request may
  /// be gone at once, if another thread waits for it.
  void cancel() final {
    const bool was_complete = is_active() && watches(ready_send->operation());
    real_.cancel();
    if (was_complete) follow();
  }

  PartitionedRequest* partitioned() noexcept final { return real_.partitioned(); }

  void report(MPI_Status* status) const final {
    on_completion();
    real_.report(status);
  }

  void finish(MPI_Request& handle, MPI_Status* status) final {
    on_completion();
    MPI_Request real = real_.handle();
    const auto end_as_it_did = [&] {
      if (real != MPI_REQUEST_NULL) return watch(nullptr);
      handle = MPI_REQUEST_NULL;
      delete this;
    };
    try {
      real_.finish(real, status);
    } catch (...) {
      end_as_it_did();
      throw;
    }
    end_as_it_did();
  }

  void release() noexcept final {
    real_.release();
    delete this;
  }

 protected:
  explicit WrappedRequest(MPI_Request real) : Request(nullptr), real_(Request::of(real)) {
    if (real_.is_active()) follow();
  }
  virtual ~WrappedRequest() = default;

  Request& real() const noexcept { return real_; }

  virtual void before_start() = 0;

  /// Whenever the program is told of a completion, which MPI_Request_get_status may repeat.
  virtual void on_completion() const = 0;

 private:
  void follow() noexcept {
    // A wait takes whatever watches `PersistentRequest::settled` for a persistent request.
    watch(real_.operation().is_complete() ? &ready_send->operation() : &real_.operation());
  }

  Request& real_;
};

}  // namespace isomer::mpi
