#include "mpi/communicators/agreement.hpp"

#include "collectives/blocking.hpp"
#include "mpi/checks/collective_arguments.hpp"

namespace isomer::mpi {

void swap_with(ProcessId peer, Envelope envelope, ConstBytes own, Bytes theirs) {
  collectives::BlockingSchedule schedule(envelope);
  schedule.send(peer, layout::Buffer::of(own));
  schedule.receive(peer, layout::Buffer::of(theirs));
  schedule.finish();
}

RankList all_ranks(const Communicator::Members& members) {
  if (members.remote.empty()) return members.local;
  const bool remote_leads = processes::precedes(members.remote.front(), members.local.front());
  return remote_leads ? members.remote.followed_by(members.local)
                      : members.local.followed_by(members.remote);
}

void add_agreement(const collectives::Call& call, const Communicator& among, ContextId& context) {
  const layout::Buffer data = layout::Buffer::of(bytes_of(context));
  const bool is_told =
      among.is_inter() && processes::precedes(among.process_of(0), among.local_ranks().front());
  if (among.rank() == 0 && is_told) {
    call.schedule.receive(among.process_of(0), data);
    call.schedule.end_round();
  } else if (among.rank() == 0) {
    context = new_context();
    if (among.is_inter()) call.schedule.send(among.process_of(0), data);
  }
  collectives::broadcast(call, data, 0);
}

void agree_on_context(Envelope envelope, Communicator& child) {
  ContextId context = 0;
  collectives::BlockingSchedule schedule(envelope);
  add_agreement({schedule, child.group().topology(), nullptr}, child, context);
  count_collective(envelope, schedule.contribution);
  schedule.finish();
  child.identify(context);
}

void gather_from_both_groups(Communicator& among, ConstBytes own, Bytes all) {
  if (checks::enabled) announce::call(among);
  collectives::allgather(among.group(), own, all.data());
  if (!among.is_inter()) return;
  const std::size_t local_size = own.size() * static_cast<std::size_t>(among.size());
  if (among.rank() == 0)
    swap_with(among.process_of(0), among.group().name(), all.first(local_size),
              all.subspan(local_size));
  collectives::broadcast(among.group(), all.subspan(local_size), 0);
}

}  // namespace isomer::mpi
