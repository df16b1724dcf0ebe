// The request of a collective that does not block.
#pragma once

#include "collectives/execution.hpp"
#include "mpi/communicators/communicator.hpp"
#include "mpi/requests/request.hpp"

namespace isomer::mpi {

/// It is made with `new`, and then given its steps.
class CollectiveRequest : public Request {
 public:
  enum class Life : bool { once, persistent };

  /// It takes the communicator's next envelope, so all members make theirs in the same order.
  CollectiveRequest(Communicator& comm, Life life)
      : Request(nullptr), comm_(comm), execution_(comm.group().take_envelope()), life_(life) {}
  virtual ~CollectiveRequest() = default;

  collectives::Call call() { return {execution_.schedule(), comm_->group().topology(), nullptr}; }

  void start() final { watch(&execution_.start()); }
  void report(MPI_Status* status) const override;
  void finish(MPI_Request& handle, MPI_Status* status) final;
  void release() noexcept final { delete this; }
  void cancel() final;

 private:
  Ref<Communicator> comm_;
  collectives::Execution execution_;
  Life life_;
};

}  // namespace isomer::mpi
