// The base of requests that are made at a high rate and used once.
#pragma once

#include "mpi/requests/request.hpp"
#include "progress/engine.hpp"
#include "util/object_pool.hpp"

namespace isomer::mpi {

/// `Final` is the derived class, which defines `report`.
template <class Final>
class PooledRequest : public Request {
 public:
  /// Under the progress lock: room for placement new.
  static void* room() { return pool.take(); }

  void finish(MPI_Request& handle, MPI_Status* status) final {
    handle = MPI_REQUEST_NULL;
    report_and(
        *static_cast<Final*>(this), status, [this]() __attribute__((always_inline)) { release(); });
  }

  [[gnu::always_inline]] void release() noexcept final {
    auto* const self = static_cast<Final*>(this);
    self->~Final();
    const ProgressGuard guard;
    pool.give_back(self);
  }

 protected:
  using Request::Request;
  ~PooledRequest() = default;

 private:
  [[gnu::visibility("hidden")]] static inline ObjectPool<Final> pool;
};

}  // namespace isomer::mpi
