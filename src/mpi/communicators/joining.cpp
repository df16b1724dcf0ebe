#include "mpi/communicators/joining.hpp"

#include <algorithm>

#include "collectives/blocking.hpp"
#include "collectives/runtime.hpp"
#include "mpi/communicators/creation.hpp"
#include "mpi/errors/failure.hpp"
#include "transport/active_message.hpp"
#include "transport/introductions.hpp"

namespace isomer::mpi {
namespace {

using transport::take_header;

/// What the leaders say first. If the group is of one job that has met, its ranks follow.
struct Greeting {
  ContextId offer;
  std::uint64_t job_key;  // 0 for any other group
};

/// Collective. All get what `step` gives on the leader, or all fail.
job::Value through_leader(Communicator& local, int leader,
                          const std::function<job::Value()>& step) {
  struct {
    std::size_t size;
    std::int64_t error_class;
  } outcome{0, MPI_SUCCESS};
  job::Value value;  // or the error's text
  try {
    if (local.rank() == leader) value = step();
  } catch (const Error& error) {
    outcome.error_class = error_class_of(error);
    append(value, std::as_bytes(std::span(std::string_view(error.what()))));
  }
  outcome.size = value.size();
  collectives::broadcast(local.group(), writable_bytes_of(outcome), leader);
  value.resize(outcome.size);
  collectives::broadcast(local.group(), value, leader);
  if (outcome.error_class == MPI_SUCCESS) return value;
  const std::string_view text(reinterpret_cast<const char*>(value.data()), value.size());
  const auto error_class = static_cast<int>(outcome.error_class);
  if (local.rank() == leader) fail(error_class, "{}", text);
  fail(error_class, "the call failed on the local leader, rank {}: {}", leader, text);
}

/// Collective. Gives the length of the longest `own`, and then each one's length and padded bytes.
job::Value gather_values(collectives::Group& group, ConstBytes own) {
  std::size_t longest = own.size();
  collectives::allreduce(group, &longest, &longest, 1,
                         layout::reduction_for<std::uint64_t>(layout::Operation::maximum));
  job::Value padded;
  append(padded, bytes_of(own.size()));
  append(padded, own);
  padded.resize(sizeof longest + longest);
  job::Value all;
  append(all, bytes_of(longest));
  all.resize(sizeof longest + padded.size() * static_cast<std::size_t>(group.size()));
  collectives::allgather(group, padded, all.data() + sizeof longest);
  return all;
}

void unpack_values(ConstBytes all, std::vector<job::Value>& values) {
  for (const auto longest = take_header<std::size_t>(all); !all.empty();
       all = all.subspan(longest)) {
    const auto size = take_header<std::size_t>(all);
    values.emplace_back(all.data(), all.data() + size);
  }
}

job::Value greeting_of(Communicator& local) {
  const bool is_plain = local.group().has_met();
  job::Value greeting;
  append(greeting,
         bytes_of(Greeting{new_context(), is_plain ? processes::own_identity().job_key : 0}));
  const std::vector<int> ranks = is_plain ? local.local_ranks().expanded() : std::vector<int>();
  append(greeting, std::as_bytes(std::span(ranks)));
  return greeting;
}

RankList ranks_apart_from(const Communicator& local, ConstBytes listed) {
  std::vector<int> remote;
  while (!listed.empty()) {
    remote.push_back(take_header<int>(listed));
    if (local.local_ranks().contains(remote.back()))
      fail(MPI_ERR_COMM, "rank {} of the job is in both groups", remote.back());
  }
  return remote;
}

/// Collective over both groups. Gives the remote one's processes.
transport::Introduced introduce_groups(Communicator& local, int leader, const Bridge& bridge,
                                       bool comes_first) {
  collectives::forget_idle_guests();
  transport::Introduced met = transport::introduce([&](ConstBytes own) {
    const job::Value ours = gather_values(local.group(), own);
    const job::Value theirs = through_leader(local, leader, [&] { return bridge(ours); });
    std::vector<job::Value> values;
    unpack_values(comes_first ? ours : theirs, values);
    unpack_values(comes_first ? theirs : ours, values);
    return values;
  });
  met.processes = met.processes.select(
      RankList::range(comes_first ? local.size() : 0, met.processes.size() - local.size()));
  return met;
}

}  // namespace

Bridge bridge_by_messages(const Communicator& local, ProcessId remote_leader, Envelope envelope) {
  if (local.local_ranks().contains(remote_leader)) {
    fail(MPI_ERR_RANK, "the remote leader, {} of the job, is in the local group",
         processes::label_of(remote_leader));
  }
  return [=](ConstBytes own) {
    std::size_t size = 0;
    swap_with(remote_leader, envelope, bytes_of(own.size()), writable_bytes_of(size));
    job::Value theirs(size);
    swap_with(remote_leader, envelope, own, theirs);
    return theirs;
  };
}

Ref<Communicator> join_groups(Communicator& local, int leader,
                              const std::function<Bridge()>& find_bridge) {
  if (!local.has_peer(leader)) {
    fail(MPI_ERR_RANK, "local_leader {} is out of range: the local group has ranks 0 to {}", leader,
         local.size() - 1);
  }
  Bridge bridge;
  const job::Value greetings = through_leader(local, leader, [&] {
    bridge = find_bridge();
    job::Value both = greeting_of(local);
    const job::Value theirs = bridge(both);
    if (theirs.size() < sizeof(Greeting))
      fail(MPI_ERR_OTHER, "the other group's leader has not called Isomer");
    both.resize(sizeof(Greeting));
    append(both, theirs);
    return both;
  });
  ConstBytes rest = greetings;
  const auto ours = take_header<Greeting>(rest);
  const auto theirs = take_header<Greeting>(rest);
  const transport::Introduced remote =
      ours.job_key != 0 && ours.job_key == theirs.job_key
          ? transport::Introduced{ranks_apart_from(local, rest), {}}
          : introduce_groups(local, leader, bridge, ours.offer < theirs.offer);
  Ref<Communicator> joined = make_child(local, {local.local_ranks(), remote.processes});
  joined->identify(std::min(ours.offer, theirs.offer));
  return joined;
}

}  // namespace isomer::mpi
