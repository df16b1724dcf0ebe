// What the requests of MPI_Psend_init and MPI_Precv_init have in common.
#pragma once

#include <utility>

#include "mpi/communicators/communicator.hpp"
#include "mpi/datatypes/datatype.hpp"
#include "mpi/errors/failure.hpp"
#include "mpi/requests/persistent_request.hpp"

namespace isomer::mpi {

class PartitionedRequest : public PersistentRequest {
 public:
  enum class Side : bool { send, receive };

  Side side() const noexcept { return side_; }
  const Communicator& communicator() const noexcept { return *communicator_; }

  PartitionedRequest* partitioned() noexcept final { return this; }

  void cancel() final { refuse_if_under_way("cancelled"); }

  void refuse_if_under_way(const char* what) const {
    if (!is_active() || operation().is_complete()) return;
    fail_on(communicator(), MPI_ERR_REQUEST,
            "a partitioned request cannot be {} between its start and its completion", what);
  }

  int checked_partition(int partition) const {
    if (partition < 0 || partition >= partitions_) {
      fail_on(communicator(), MPI_ERR_ARG,
              "partition {} is out of range: the request has partitions 0 to {}", partition,
              partitions_ - 1);
    }
    return partition;
  }

 protected:
  PartitionedRequest(Side side, int partitions, const Communicator& communicator,
                     Ref<const Datatype> layout_owner) noexcept
      : side_(side),
        partitions_(partitions),
        communicator_(communicator),
        layout_owner_(std::move(layout_owner)) {}

 private:
  Side side_;
  int partitions_;
  Ref<const Communicator> communicator_;
  Ref<const Datatype> layout_owner_;
};

}  // namespace isomer::mpi
