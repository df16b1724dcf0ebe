#include <vector>

#include "mpi/collectives/algorithms.hpp"
#include "mpi/collectives/scheduled.hpp"

namespace isomer::mpi {
namespace {

Schedule combining(Communicator& comm, const Combiner& combiner) {
  Schedule schedule(comm);
  schedule.keep(combiner);
  return schedule;
}

/// Each group reduces its terms, and its first member gets the other group's result in `theirs`.
void swap_group_results(Schedule& schedule, const layout::Buffer& terms,
                        const layout::Buffer& theirs) {
  const Communicator& comm = schedule.communicator();
  const layout::Buffer ours = algorithm::reduce(schedule, terms, {}, 0);
  if (comm.rank() != 0) return;
  schedule.receive(comm.process_of(0), theirs);
  schedule.send(comm.process_of(0), ours);
  schedule.end_round();
}

/// Each member's share of a contiguous buffer.
std::vector<layout::Buffer> shares_of(const ReduceScatter& reduce, const layout::Buffer& whole) {
  const std::size_t element_size = reduce.combiner.reduction().element_size;
  std::vector<layout::Buffer> shares;
  shares.reserve(reduce.counts.size());
  for (std::size_t start = 0; const std::size_t count : reduce.counts) {
    shares.push_back(algorithm::slice(whole, start, count * element_size));
    start += shares.back().size;
  }
  return shares;
}

/// The first member gets the whole result, and hands out the shares.
void reduce_then_scatter(Schedule& schedule, const ReduceScatter& reduce) {
  const Communicator& comm = schedule.communicator();
  const layout::Buffer whole = schedule.temporary(comm.rank() == 0 ? reduce.terms.size : 0);
  if (comm.is_inter()) {
    swap_group_results(schedule, reduce.terms, whole);
  } else {
    const layout::Buffer reduced = algorithm::reduce(schedule, reduce.terms, whole, 0);
    if (comm.rank() == 0) schedule.copy(whole, reduced);
  }
  if (comm.rank() != 0) {
    if (reduce.result.size != 0) schedule.receive(algorithm::member(schedule, 0), reduce.result);
    return;
  }
  for (int index = 0; const layout::Buffer& share : shares_of(reduce, whole)) {
    if (index == 0) {
      schedule.copy(reduce.result, share);
    } else if (share.size != 0) {
      schedule.send(algorithm::member(schedule, index), share);
    }
    ++index;
  }
}

/// Each member takes in everybody's terms for its share, and combines them in rank order.
void scatter_then_reduce(Schedule& schedule, const ReduceScatter& reduce) {
  const int size = schedule.communicator().size();
  const int rank = schedule.communicator().rank();
  const auto shares = shares_of(reduce, algorithm::packed(schedule, reduce.terms));
  const std::size_t share = reduce.result.size;
  const layout::Buffer received = schedule.temporary(shares.size() * share);
  const auto terms_from = [&](int index) {
    return algorithm::slice(received, static_cast<std::size_t>(index) * share, share);
  };
  for (int step = 1; step < size; ++step) {
    const int index = (rank + step) % size;
    schedule.receive(algorithm::member(schedule, index), terms_from(index));
    schedule.send(algorithm::member(schedule, index), shares[static_cast<std::size_t>(index)]);
  }
  schedule.copy(terms_from(rank), shares[static_cast<std::size_t>(rank)]);
  schedule.end_round();
  const layout::Buffer total = terms_from(size - 1);
  for (int index = size - 2; index >= 0; --index) schedule.combine(terms_from(index), total, total);
  schedule.copy(reduce.result, total);
}

}  // namespace

Schedule schedule_of(Communicator& comm, const ReduceScatter& reduce) {
  Schedule schedule = combining(comm, reduce.combiner);
  if (reduce.terms.size == 0) return schedule;
  if (!comm.is_inter() && reduce.terms.size > algorithm::short_reduction && reduce.is_balanced()) {
    scatter_then_reduce(schedule, reduce);
  } else {
    reduce_then_scatter(schedule, reduce);
  }
  return schedule;
}

Schedule schedule_allreduce(Communicator& comm, const Reduce& reduce) {
  Schedule schedule = combining(comm, reduce.combiner);
  if (reduce.terms.size == 0) return schedule;
  if (comm.is_inter()) {
    swap_group_results(schedule, reduce.terms, reduce.result);
    algorithm::broadcast(schedule, reduce.result, 0);
  } else {
    algorithm::allreduce(schedule, reduce.terms, reduce.result,
                         reduce.combiner.reduction().element_size);
  }
  return schedule;
}

Schedule schedule_reduce(Communicator& comm, const Reduce& reduce, int root) {
  Schedule schedule = combining(comm, reduce.combiner);
  if (reduce.terms.size == 0 && reduce.result.size == 0) return schedule;
  if (!comm.is_inter()) {
    const layout::Buffer reduced = algorithm::reduce(schedule, reduce.terms, reduce.result, root);
    if (comm.rank() == root) schedule.copy(reduce.result, reduced);
  } else if (root == MPI_ROOT) {
    schedule.receive(comm.process_of(0), reduce.result);
  } else {
    const layout::Buffer reduced = algorithm::reduce(schedule, reduce.terms, {}, 0);
    if (comm.rank() == 0) schedule.send(comm.process_of(root), reduced);
  }
  return schedule;
}

Schedule schedule_scan(Communicator& comm, const Reduce& reduce, collectives::Scan kind) {
  Schedule schedule = combining(comm, reduce.combiner);
  if (reduce.terms.size != 0) algorithm::scan(schedule, reduce.terms, reduce.result, kind);
  return schedule;
}

}  // namespace isomer::mpi
