#include "mpi/collectives/perform.hpp"

#include "mpi/checks/collective_arguments.hpp"
#include "mpi/collectives/blocking.hpp"
#include "mpi/collectives/scheduled.hpp"

namespace isomer::mpi::perform {
namespace {

using Sources = std::span<const layout::Buffer>;

Sources source_if(bool is_only_read, const layout::Buffer& buffer) noexcept {
  return {&buffer, is_only_read ? 1U : 0U};
}

template <class Decoded>
Sources terms_of(const Decoded& decoded, const ReduceArguments& given) noexcept {
  return source_if(given.terms != MPI_IN_PLACE, decoded.terms);
}

template <class Decoded>
void run_or_schedule(const CollectiveCall& call, const Decoded& decoded, Sources sources) {
  if (call.is_direct()) return run(call.communicator(), decoded);
  call.carry_out(schedule_of(call.communicator(), decoded), sources);
}

void run_reduce_scatter(const CollectiveCall& call, const ReduceArguments& given,
                        const ReduceScatter& decoded) {
  if (checks::enabled) announce::reduce_scatter(call.communicator(), given, decoded);
  run_or_schedule(call, decoded, terms_of(decoded, given));
}

}  // namespace

void barrier(const CollectiveCall& call) {
  Communicator& comm = call.communicator();
  if (checks::enabled) announce::call(comm);
  if (call.is_direct()) return collectives::barrier(comm.group());
  call.carry_out(schedule_barrier(comm));
}

void broadcast(const CollectiveCall& call, const Elements& data, int root) {
  Communicator& comm = call.communicator();
  const Broadcast decoded = decode_broadcast(comm, data, root);
  if (checks::enabled) announce::broadcast(comm, data, root);
  run_or_schedule(call, decoded, source_if(role_in(comm, root) == Role::root, decoded.data.buffer));
}

void gather(const CollectiveCall& call, const Elements& own, const PartArguments& all, int root) {
  const Exchange decoded = decode_gather(call.communicator(), own, all, root);
  if (checks::enabled) announce::rooted(call.communicator(), own, all, root);
  run_or_schedule(call, decoded, decoded.outgoing.buffers());
}

void scatter(const CollectiveCall& call, const PartArguments& all, const Elements& own, int root) {
  const Exchange decoded = decode_scatter(call.communicator(), all, own, root);
  if (checks::enabled) announce::rooted(call.communicator(), own, all, root);
  run_or_schedule(call, decoded, decoded.outgoing.buffers());
}

void allgather(const CollectiveCall& call, const Elements& own, const Elements& each) {
  if (!call.is_direct()) return allgatherv(call, own, PartArguments(each));
  const Allgather decoded = decode_allgather(call.communicator(), own, each);
  if (checks::enabled) announce::allgather(call.communicator(), own, PartArguments(each));
  run(call.communicator(), decoded);
}

void allgatherv(const CollectiveCall& call, const Elements& own, const PartArguments& all) {
  const VaryingAllgather decoded = decode_allgather(call.communicator(), own, all);
  if (checks::enabled) announce::allgather(call.communicator(), own, all);
  run_or_schedule(call, decoded, {&decoded.own.buffer, 1});
}

void alltoall(const CollectiveCall& call, const PartArguments& send, const PartArguments& receive) {
  const Exchange decoded = decode_alltoall(call.communicator(), send, receive);
  if (checks::enabled) announce::alltoall(call.communicator(), send, receive);
  run_or_schedule(call, decoded, decoded.outgoing.buffers());
}

void allreduce(const CollectiveCall& call, const ReduceArguments& given) {
  Communicator& comm = call.communicator();
  const Reduce decoded = decode_allreduce(comm, given);
  if (checks::enabled) announce::reduction(comm, given);
  if (call.is_direct()) return run_allreduce(comm, decoded);
  call.carry_out(schedule_allreduce(comm, decoded), terms_of(decoded, given));
}

void reduce(const CollectiveCall& call, const ReduceArguments& given, int root) {
  Communicator& comm = call.communicator();
  if (role_in(comm, root) == Role::bystander) {
    if (checks::enabled) announce::reduce(comm, given, root);
    return call.carry_out(Schedule(comm));
  }
  const Reduce decoded = decode_reduce(comm, given, root);
  if (checks::enabled) announce::reduce(comm, given, root);
  if (call.is_direct()) return run_reduce(comm, decoded, root);
  call.carry_out(schedule_reduce(comm, decoded, root), terms_of(decoded, given));
}

void scan(const CollectiveCall& call, const ReduceArguments& given, collectives::Scan kind) {
  Communicator& comm = call.communicator();
  if (comm.is_inter()) fail(MPI_ERR_COMM, "there is no scan on an intercommunicator");
  const Reduce decoded = kind == collectives::Scan::inclusive ? decode_allreduce(comm, given)
                                                              : decode_exclusive_scan(comm, given);
  if (checks::enabled) announce::reduction(comm, given);
  if (call.is_direct()) return run_scan(comm, decoded, kind);
  call.carry_out(schedule_scan(comm, decoded, kind), terms_of(decoded, given));
}

void reduce_scatter(const CollectiveCall& call, const ReduceArguments& given) {
  run_reduce_scatter(call, given, decode_reduce_scatter(call.communicator(), given));
}

void reduce_scatter(const CollectiveCall& call, const ReduceArguments& given, Numbers counts) {
  run_reduce_scatter(call, given, decode_reduce_scatter(call.communicator(), given, counts));
}

}  // namespace isomer::mpi::perform
