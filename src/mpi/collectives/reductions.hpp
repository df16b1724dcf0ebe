// The collectives that combine data, decoded as those in movements.hpp are.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <span>
#include <vector>

#include "mpi/collectives/parts.hpp"
#include "mpi/communicators/communicator.hpp"
#include "mpi/operations/combiner.hpp"

namespace isomer::mpi {

struct ReduceArguments {
  const void* terms;
  void* result;
  MPI_Count count;
  MPI_Datatype type;
  MPI_Op op;
};

/// The combiner keeps the buffers' layout alive.
struct Operands {
  std::span<const layout::Buffer> sources() const noexcept {
    return {&terms, terms.origin != result.origin ? 1U : 0U};
  }

  Combiner combiner;
  layout::Buffer terms;
  layout::Buffer result;  // the same as `terms` if in place; empty on a rank that gets none
};

struct Allreduce : Operands {};

struct Reduce : Operands {
  int root;
};

struct Scan : Operands {
  collectives::Scan kind;
};

/// In place, its result is the start of its terms.
struct ReduceScatter : Operands {
  std::vector<std::size_t> counts;  // by member of the local group
};

/// For a collective in which every rank gets a result.
Operands decode_allreduce(const Communicator& comm, const ReduceArguments& given);

/// Not for a bystander. The root of an intercommunicator has no terms.
Operands decode_reduce(const Communicator& comm, const ReduceArguments& given, int root);

Operands decode_exclusive_scan(const Communicator& comm, ReduceArguments given);

/// MPI_Reduce_local.
void reduce_locally(const ReduceArguments& given);

/// The first takes `given.count` for each member; the second ignores it.
ReduceScatter decode_reduce_scatter(const Communicator& comm, const ReduceArguments& given);
ReduceScatter decode_reduce_scatter(const Communicator& comm, const ReduceArguments& given,
                                    Numbers counts);

}  // namespace isomer::mpi
