#include "mpi/collectives/algorithms.hpp"
#include "mpi/collectives/scheduled.hpp"

namespace isomer::mpi {
namespace {

/// Visits the peers other than this rank. Each rank starts at another, so that none is swamped.
template <class Visit>
void for_other_peers(const Communicator& comm, Visit visit) {
  for (int step = comm.is_inter() ? 0 : 1; step < comm.peer_count(); ++step) {
    visit((comm.rank() + step) % comm.peer_count());
  }
}

void receive_parts(Schedule& schedule, const Parts& parts) {
  const Communicator& comm = schedule.communicator();
  schedule.keep(parts);
  if (parts.is_absent()) return;
  for_other_peers(comm, [&](int peer) {
    if (parts[peer].size == 0) return;
    schedule.receive(comm.process_of(peer), parts[peer], Schedule::Fit::at_most);
  });
}

/// The parts' old contents go out from copies, which are all made before anything is received.
void exchange_in_place(Schedule& schedule, const Parts& parts) {
  const Communicator& comm = schedule.communicator();
  for_other_peers(comm, [&](int peer) {
    if (parts[peer].size == 0) return;
    const layout::Buffer copy = schedule.temporary(parts[peer].size);
    schedule.copy(copy, parts[peer]);
    schedule.send(comm.process_of(peer), copy);
  });
  receive_parts(schedule, parts);
}

}  // namespace

Schedule schedule_barrier(Communicator& comm) {
  Schedule schedule(comm);
  algorithm::barrier(schedule);
  if (!comm.is_inter()) return schedule;
  if (comm.rank() == 0) {
    schedule.send(comm.process_of(0), {});
    schedule.receive(comm.process_of(0), {});
    schedule.end_round();
  }
  algorithm::broadcast(schedule, {}, 0);
  return schedule;
}

Schedule schedule_of(Communicator& comm, const Broadcast& broadcast) {
  Schedule schedule(comm);
  const layout::Buffer& data = broadcast.data.buffer;
  schedule.keep(broadcast.data);
  if (!comm.is_inter()) {
    algorithm::broadcast(schedule, data, broadcast.root);
  } else if (broadcast.root == MPI_ROOT) {
    schedule.send(comm.process_of(0), data);
  } else if (broadcast.root != MPI_PROC_NULL) {
    if (comm.rank() == 0) schedule.receive(comm.process_of(broadcast.root), data);
    schedule.end_round();
    algorithm::broadcast(schedule, data, 0);
  }
  return schedule;
}

Schedule schedule_of(Communicator& comm, const VaryingAllgather& allgather) {
  Schedule schedule(comm);
  schedule.keep(allgather.own);
  receive_parts(schedule, allgather.all);
  const layout::Buffer& own =
      allgather.in_place ? allgather.all[comm.rank()] : allgather.own.buffer;
  if (own.size == 0) return schedule;
  for_other_peers(comm, [&](int peer) { schedule.send(comm.process_of(peer), own); });
  if (!comm.is_inter()) schedule.copy(allgather.all[comm.rank()], own);
  return schedule;
}

Schedule schedule_of(Communicator& comm, const Exchange& exchange) {
  Schedule schedule(comm);
  if (exchange.in_place) {
    exchange_in_place(schedule, exchange.incoming);
    return schedule;
  }
  receive_parts(schedule, exchange.incoming);
  const Parts& outgoing = exchange.outgoing;
  if (outgoing.is_absent()) return schedule;
  schedule.keep(outgoing);
  for_other_peers(comm, [&](int peer) {
    if (outgoing[peer].size != 0) schedule.send(comm.process_of(peer), outgoing[peer]);
  });
  if (!comm.is_inter() && !exchange.incoming.is_absent()) {
    schedule.copy(exchange.incoming[comm.rank()], outgoing[comm.rank()]);
  }
  return schedule;
}

}  // namespace isomer::mpi
