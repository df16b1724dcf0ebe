// What an MPI_Request stands for.
#pragma once

#include <mpi.h>

#include <atomic>
#include <cstdint>

#include "mpi/calls/handle_number.hpp"
#include "mpi/requests/status.hpp"
#include "mpi_device/operation.hpp"
#include "util/bytes.hpp"
#include "util/immortal.hpp"

namespace isomer::mpi {

class PartitionedRequest;

/// A wait for a request that is null or inactive.
void finish_nothing(MPI_Status* status);

/// A kind of request names the operation whose flag says that it is complete, which any thread may
/// set. Its virtual functions run only on the program's threads and outside the progress lock, so
/// they may call a user's code.
class Request {
 public:
  Request(const Request&) = delete;
  Request& operator=(const Request&) = delete;

  MPI_Request handle() noexcept { return reinterpret_cast<MPI_Request>(this); }
  int number() { return number_.value_for(this); }

  /// A persistent request is inactive between its completion and its next start.
  bool is_active() const noexcept { return operation_ != nullptr; }

  bool watches(const device::Operation& operation) const noexcept {
    return operation_ == &operation;
  }

  /// For an active request.
  const device::Operation& operation() const noexcept { return *operation_; }

  /// Fills the status of a complete request, and then fails if the operation did.
  virtual void report(MPI_Status* status) const = 0;

  /// Reports, and ends the request even if that fails. Unless it is persistent, `handle` becomes
  /// null and the request is gone.
  virtual void finish(MPI_Request& handle, MPI_Status* status);

  /// For a request that may be inactive. A kind of request may know a quicker way.
  virtual void wait_and_finish(MPI_Request& handle, MPI_Status* status);

  /// Destroys a request that is complete or inactive.
  virtual void release() noexcept = 0;

  /// MPI_Request_free. An operation that is under way goes on, and its request is released some
  /// time after it ends.
  virtual void abandon();

  /// MPI_Start, on an inactive request. Only a persistent one is ever that.
  virtual void start() {}

  virtual void cancel() {}

  /// Null unless it is a partitioned request, or stands in for one.
  virtual PartitionedRequest* partitioned() noexcept { return nullptr; }

  /// For checks: the receive of the program's that it has started, if any.
  virtual const device::Receive* reception() const noexcept { return nullptr; }

  /// Fails for a null handle, and for a freed one until its memory is reused.
  [[gnu::always_inline]] static Request& of(MPI_Request handle) {
    auto* const request = reinterpret_cast<Request*>(handle);
    if (address_of(handle) < first_address || address_of(handle) % alignof(Request) != 0 ||
        request->seal_.load(std::memory_order_relaxed) != valid) {
      fail_request(handle);
    }
    return *request;
  }

 protected:
  explicit Request(const device::Operation* operation) noexcept : operation_(operation) {}
  ~Request() { disown(); }

  /// Null makes the request inactive.
  void watch(const device::Operation* operation) noexcept { operation_ = operation; }

  /// Reports, and then calls `end` even if that has failed.
  template <class Self, class End>
  [[gnu::always_inline]] static void report_and(const Self& self, MPI_Status* status, End end) {
    try {
      self.report(status);
    } catch (...) {
      end();
      throw;
    }
    end();
  }

 private:
  void await_and_finish(MPI_Request& handle, MPI_Status* status);
  void disown() noexcept { seal_.store(0, std::memory_order_relaxed); }

  static constexpr std::uintptr_t first_address = HandleNumber::first;
  static constexpr std::uint32_t valid = 0x1504e90e;

  [[noreturn, gnu::cold]] static void fail_request(MPI_Request handle);

  const device::Operation* operation_;
  std::atomic<std::uint32_t> seal_{valid};  // atomic so that the destructor's store is kept
  HandleNumber number_;
};

struct CompleteOperation : device::Operation {
  CompleteOperation() noexcept { complete(); }
};

/// A request that is complete from the start. One object serves any number of handles.
class ReadyRequest final : public Request {
 public:
  explicit ReadyRequest(int source) noexcept : Request(&done_), source_(source) {}

  void report(MPI_Status* status) const override;
  void finish(MPI_Request& handle, MPI_Status* status) override;
  void release() noexcept override {}

 private:
  CompleteOperation done_;
  int source_;
};

/// For a send that has left at once, and for a receive from MPI_PROC_NULL.
[[gnu::visibility("hidden")]] extern Immortal<ReadyRequest> ready_send;
[[gnu::visibility("hidden")]] extern Immortal<ReadyRequest> ready_null_receive;

/// Once the device has stopped: releases the requests that were freed while under way.
void release_freed_requests() noexcept;

}  // namespace isomer::mpi
