#include "mpi/collectives/perform.hpp"

#include "mpi/checks/collective_arguments.hpp"
#include "mpi/collectives/steps.hpp"

namespace isomer::mpi::perform {
namespace {

void carry_out(const CollectiveCall& call, const ReduceArguments& given, ReduceScatter decoded) {
  if (checks::enabled) announce::reduce_scatter(call.communicator(), given, decoded);
  call.carry_out(std::move(decoded));
}

}  // namespace

void barrier(const CollectiveCall& call) {
  if (checks::enabled) announce::call(call.communicator());
  call.carry_out(Barrier{});
}

void broadcast(const CollectiveCall& call, const Elements& data, int root) {
  Broadcast decoded = decode_broadcast(call.communicator(), data, root);
  if (checks::enabled) announce::broadcast(call.communicator(), data, root);
  call.carry_out(std::move(decoded));
}

void gather(const CollectiveCall& call, const Elements& own, const PartArguments& all, int root) {
  Gather decoded{decode_rooted(call.communicator(), own, all, root, true)};
  if (checks::enabled)
    announce::rooted(call.communicator(), own, all, root, announce::Towards::root);
  call.carry_out(std::move(decoded));
}

void scatter(const CollectiveCall& call, const PartArguments& all, const Elements& own, int root) {
  Scatter decoded{decode_rooted(call.communicator(), own, all, root, false)};
  if (checks::enabled)
    announce::rooted(call.communicator(), own, all, root, announce::Towards::members);
  call.carry_out(std::move(decoded));
}

void allgather(const CollectiveCall& call, const Elements& own, const PartArguments& all) {
  Allgather decoded = decode_allgather(call.communicator(), own, all);
  if (checks::enabled) announce::allgather(call.communicator(), own, all);
  call.carry_out(std::move(decoded));
}

void alltoall(const CollectiveCall& call, const PartArguments& send, const PartArguments& receive) {
  Alltoall decoded = decode_alltoall(call.communicator(), send, receive);
  if (checks::enabled) announce::alltoall(call.communicator(), send, receive);
  call.carry_out(std::move(decoded));
}

void allreduce(const CollectiveCall& call, const ReduceArguments& given) {
  Allreduce decoded{decode_allreduce(call.communicator(), given)};
  if (checks::enabled) announce::reduction(call.communicator(), given);
  call.carry_out(std::move(decoded));
}

void reduce(const CollectiveCall& call, const ReduceArguments& given, int root) {
  Communicator& comm = call.communicator();
  if (role_in(comm, root) == Role::bystander) {
    if (checks::enabled) announce::reduce(comm, given, root);
    return call.carry_out(NoSteps{});
  }
  Reduce decoded{decode_reduce(comm, given, root), root};
  if (checks::enabled) announce::reduce(comm, given, root);
  call.carry_out(std::move(decoded));
}

void scan(const CollectiveCall& call, const ReduceArguments& given, collectives::Scan kind) {
  Communicator& comm = call.communicator();
  if (comm.is_inter()) fail(MPI_ERR_COMM, "there is no scan on an intercommunicator");
  Scan decoded{kind == collectives::Scan::inclusive ? decode_allreduce(comm, given)
                                                    : decode_exclusive_scan(comm, given),
               kind};
  if (checks::enabled) announce::reduction(comm, given);
  call.carry_out(std::move(decoded));
}

void reduce_scatter(const CollectiveCall& call, const ReduceArguments& given) {
  carry_out(call, given, decode_reduce_scatter(call.communicator(), given));
}

void reduce_scatter(const CollectiveCall& call, const ReduceArguments& given, Numbers counts) {
  carry_out(call, given, decode_reduce_scatter(call.communicator(), given, counts));
}

}  // namespace isomer::mpi::perform
