// The common case of the shortest blocking collectives: an intracommunicator and valid, contiguous
// buffers of predefined types, which go straight to src/collectives. One that returns false has
// done nothing, and leaves every error to the decoding. Both ways make the same call below, so
// ranks need not agree on the way.
#pragma once

#include "collectives/blocking.hpp"
#include "mpi/collectives/movements.hpp"
#include "mpi/collectives/reductions.hpp"

namespace isomer::mpi::plain {

[[gnu::always_inline]] inline bool is_plain_root(const Communicator& comm, int root) noexcept {
  return comm.has_peer(root) && !comm.is_inter();
}

[[gnu::always_inline]] inline bool barrier(Communicator& comm) {
  if (comm.is_inter()) return false;
  collectives::barrier(comm.group());
  return true;
}

/// Its kernel is null unless the operation and the buffer at `address` are plain, and not empty.
[[gnu::always_inline]] inline layout::Reduction plain_reduction(const ReduceArguments& given,
                                                                const void* address) noexcept {
  const auto operation = builtin_of(given.op);
  std::size_t size = 0;
  if (!operation || !is_plain_buffer(address, given.count, given.type, size) || given.count == 0)
    return {};
  const PredefinedType& type = *predefined_types[slot_of(given.type)];
  return {type.kernel(*operation), type.size()};
}

/// On a rank that gets a result: where its terms are, or null if that is in error.
inline const void* terms_of(const ReduceArguments& given) noexcept {
  if (given.terms == given.result) return nullptr;
  return given.terms == MPI_IN_PLACE ? given.result : given.terms;
}

[[gnu::always_inline]] inline bool allreduce(Communicator& comm, const ReduceArguments& given) {
  const layout::Reduction reduction = plain_reduction(given, given.result);
  const void* const terms = terms_of(given);
  if (reduction.kernel == nullptr || terms == nullptr || comm.is_inter()) return false;
  collectives::allreduce(comm.group(), terms, given.result, static_cast<std::size_t>(given.count),
                         reduction);
  return true;
}

[[gnu::always_inline]] inline bool reduce(Communicator& comm, const ReduceArguments& given,
                                          int root) {
  const bool is_root = comm.rank() == root;
  const layout::Reduction reduction = plain_reduction(given, is_root ? given.result : given.terms);
  const void* const terms = is_root ? terms_of(given) : given.terms;
  if (reduction.kernel == nullptr || terms == nullptr || !is_plain_root(comm, root)) return false;
  collectives::reduce(comm.group(), terms, is_root ? given.result : nullptr,
                      static_cast<std::size_t>(given.count), reduction, root);
  return true;
}

[[gnu::always_inline]] inline bool broadcast(Communicator& comm, void* data, MPI_Count count,
                                             MPI_Datatype type, int root) {
  std::size_t size = 0;
  if (!is_plain_buffer(data, count, type, size) || !is_plain_root(comm, root)) return false;
  collectives::broadcast(comm.group(), bytes_at(data, size), root);
  return true;
}

}  // namespace isomer::mpi::plain
