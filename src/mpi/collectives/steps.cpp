#include "mpi/collectives/steps.hpp"

#include <vector>

#include "collectives/algorithms/algorithms.hpp"

namespace isomer::mpi {
namespace {

using collectives::Call;
using collectives::Fit;
using layout::Buffer;

/// One rank's messages to and from each member of the other group.
void with_remote_group(const Call& call, const Communicator& comm,
                       const collectives::Parts& outgoing, const collectives::Parts& incoming) {
  pairwise(call.schedule, {&comm.remote_ranks(), 0}, 1, outgoing, incoming,
           collectives::OwnPart::sent);
}

constexpr collectives::Parts no_parts(Buffer(), 0);

/// The first members swap their groups' data.
void swap_across(const Call& call, const Communicator& comm, const Buffer& ours,
                 const Buffer& theirs) {
  if (comm.rank() != 0) return;
  call.schedule.send(comm.process_of(0), ours);
  call.schedule.receive(comm.process_of(0), theirs);
  call.schedule.end_round();
}

/// Gives the group's terms combined, on its first member.
Buffer reduce_own_group(const Call& call, const Communicator& comm, const Buffer& terms) {
  const Buffer total = call.schedule.temporary(comm.rank() == 0 ? terms.size : 0);
  collectives::reduce(call, terms, total, 0);
  return total;
}

}  // namespace

void add_steps(const Call& call, const Communicator& comm, const Barrier& /*barrier*/) {
  collectives::barrier(call);
  if (!comm.is_inter()) return;
  swap_across(call, comm, {}, {});
  collectives::barrier(call);
}

void add_steps(const Call& call, const Communicator& comm, const Broadcast& broadcast) {
  const Buffer& data = broadcast.data.buffer;
  if (!comm.is_inter()) return collectives::broadcast(call, data, broadcast.root);
  if (broadcast.role == Role::root) call.schedule.send(comm.process_of(0), data);
  if (broadcast.role != Role::member) return;
  if (comm.rank() == 0) call.schedule.receive(comm.process_of(broadcast.root), data);
  call.schedule.end_round();
  collectives::broadcast(call, data, 0);
}

void add_steps(const Call& call, const Communicator& comm, const Gather& gather) {
  const Buffer& own = gather.own.buffer;
  if (!comm.is_inter()) return collectives::gather(call, own, gather.all.view(), gather.root);
  if (gather.role == Role::root) with_remote_group(call, comm, no_parts, gather.all.view());
  if (own.size != 0) call.schedule.send(comm.process_of(gather.root), own);
}

void add_steps(const Call& call, const Communicator& comm, const Scatter& scatter) {
  const Buffer& own = scatter.own.buffer;
  if (!comm.is_inter()) return collectives::scatter(call, scatter.all.view(), own, scatter.root);
  if (scatter.role == Role::root) with_remote_group(call, comm, scatter.all.view(), no_parts);
  if (own.size != 0) call.schedule.receive(comm.process_of(scatter.root), own, Fit::at_most);
}

void add_steps(const Call& call, const Communicator& comm, const Allgather& allgather) {
  const Buffer& own = allgather.own.buffer;
  const collectives::Parts all = allgather.all.view();
  if (!comm.is_inter()) return collectives::allgather(call, own, all);
  if (own.size != 0) call.schedule.send(comm.process_of(0), own);
  if (comm.rank() == 0) with_remote_group(call, comm, no_parts, all);
  layout::Joined whole;
  all.append_to(whole, 0, comm.peer_count());
  collectives::broadcast(call, call.schedule.keep(std::move(whole)), 0);
}

void add_steps(const Call& call, const Communicator& comm, const Alltoall& alltoall) {
  const collectives::Parts incoming = alltoall.incoming.view();
  const collectives::Parts outgoing = alltoall.in_place ? incoming : alltoall.outgoing.view();
  if (!comm.is_inter()) return collectives::alltoall(call, outgoing, incoming, alltoall.in_place);
  pairwise(call.schedule, {&comm.remote_ranks(), comm.rank()}, comm.size(), outgoing, incoming,
           collectives::OwnPart::sent);
}

void add_steps(const Call& call, const Communicator& comm, const Allreduce& allreduce) {
  call.schedule.reduction = allreduce.combiner.reduction();
  if (!comm.is_inter()) return collectives::allreduce(call, allreduce.terms, allreduce.result);
  swap_across(call, comm, reduce_own_group(call, comm, allreduce.terms), allreduce.result);
  collectives::broadcast(call, allreduce.result, 0);
}

void add_steps(const Call& call, const Communicator& comm, const Reduce& reduce) {
  call.schedule.reduction = reduce.combiner.reduction();
  if (!comm.is_inter()) return collectives::reduce(call, reduce.terms, reduce.result, reduce.root);
  if (reduce.root == MPI_ROOT) return call.schedule.receive(comm.process_of(0), reduce.result);
  const Buffer total = reduce_own_group(call, comm, reduce.terms);
  if (comm.rank() == 0) call.schedule.send(comm.process_of(reduce.root), total);
}

void add_steps(const Call& call, const Communicator& /*comm*/, const Scan& scan) {
  call.schedule.reduction = scan.combiner.reduction();
  collectives::scan(call, scan.terms, scan.result, scan.kind);
}

void add_steps(const Call& call, const Communicator& comm, const ReduceScatter& reduce) {
  call.schedule.reduction = reduce.combiner.reduction();
  if (!comm.is_inter())
    return collectives::reduce_scatter(call, reduce.terms, reduce.result, reduce.counts);
  const Buffer ours = reduce_own_group(call, comm, reduce.terms);
  const Buffer theirs = call.schedule.temporary(ours.size);
  swap_across(call, comm, ours, theirs);
  std::vector<Buffer> shares;
  for (std::size_t start = 0; const std::size_t count : reduce.counts) {
    shares.push_back(collectives::part(
        theirs, {start, comm.rank() == 0 ? count * call.schedule.reduction.element_size : 0}));
    start += shares.back().size;
  }
  collectives::scatter(call, collectives::Parts(shares), reduce.result, 0);
}

}  // namespace isomer::mpi
