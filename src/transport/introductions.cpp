#include "transport/introductions.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "transport/endpoints.hpp"

namespace isomer::transport {
namespace {

constexpr const char* introduction_key = "introduction";

/// What a process says first of itself.
struct Introduction {
  processes::Identity identity;
  Invitation door;
  std::uint64_t is_simulated;
};

/// A job, and the id that its rank 0 has at some process.
struct FirstId {
  std::uint64_t job_key;
  std::int64_t id;
};

Introduction own_introduction() {
  return {processes::own_identity(), open_door().invitation(), job::nodes_are_simulated()};
}

/// Gives what `step` has given on each process. A failure travels in its place.
template <class Step>
std::vector<job::Value> round_of(const Allgather& allgather, Step step) {
  job::Value own;
  bool has_failed = false;
  try {
    step(own);
  } catch (const Error& error) {
    has_failed = true;
    own.clear();
    append(own, std::as_bytes(std::span(std::string_view(error.what()))));
  }
  append(own, bytes_of(has_failed));
  std::vector<job::Value> all = allgather(own);
  for (job::Value& each : all) {
    const bool is_failure = load_unaligned<bool>(&each.back());
    each.pop_back();
    if (is_failure)
      fail("{}", std::string_view(reinterpret_cast<const char*>(each.data()), each.size()));
  }
  return all;
}

bool is_stranger(ProcessId process) {
  return process != processes::self() && (processes::is_guest(process) || !job::has_met());
}

/// The ids that we have given to the jobs of `introductions`, and then how the network reaches us.
void describe_ways_here(std::span<const Introduction> introductions, const RankList& members,
                        job::Value& ways) {
  std::map<std::uint64_t, std::int64_t> first_ids;
  bool needs_network = false;
  bool is_simulated = false;
  for (int index = 0; const Introduction& introduction : introductions) {
    const ProcessId process = members[index++];
    first_ids[introduction.identity.job_key] = process - introduction.identity.name.rank;
    needs_network |= is_stranger(process) && !processes::is_local(process);
    is_simulated |= introduction.is_simulated != 0;
  }
  append(ways, bytes_of(first_ids.size()));
  for (const auto& [key, id] : first_ids) append(ways, bytes_of(FirstId{key, id}));
  if (needs_network) append(ways, ensure_network(is_simulated).contact());
}

/// Leaves the network's part of `ways`.
void take_own_id(ProcessId process, std::uint64_t own_job, ConstBytes& ways) {
  for (auto count = take_header<std::size_t>(ways); count != 0; --count) {
    const auto [key, id] = take_header<FirstId>(ways);
    if (key == own_job)
      processes::note_own_id_at(process, static_cast<ProcessId>(id) + job::rank());
  }
}

/// When a process dies its launcher ends its whole job, so it is enough to watch one of each.
void watch_other_jobs(const RankList& members) {
  std::map<std::uint32_t, std::vector<ProcessId>> by_job;
  for (const ProcessId process : members) {
    if (processes::is_guest(process) && !processes::is_local(process))
      by_job[processes::name_of(process).job].push_back(process);
  }
  for (const auto& [name, guests] : by_job)
    network()->watch(guests[static_cast<std::size_t>(job::rank()) % guests.size()]);
}

}  // namespace

void publish_introduction() {
  // First, since whoever has found the introduction counts on it.
  if (job::node_count() > 1 && !job::has_met())
    job::publish(processes::network_key, network()->contact());
  job::publish(introduction_key, bytes_of(own_introduction()));
}

void reach_ranks(const RankList& members) {
  std::vector<Network::Peer> remote;
  for (const ProcessId process : members) {
    if (processes::is_guest(process) || process == processes::self()) continue;
    const bool is_local = processes::is_local(process);
    if (is_local ? arena::base_of(process) != nullptr : processes::host_of(process).has_value())
      continue;
    const auto introduction =
        load_unaligned<Introduction>(job::await_published(introduction_key, process).data());
    if (!is_local && !job::has_met())
      remote.push_back({process, job::await_published(processes::network_key, process)});
    processes::admit(introduction.identity);
    if (is_local) open_door().call_at(process, introduction.door);
  }
  if (!remote.empty()) network()->admit(remote);
}

Introduced introduce(const Allgather& allgather) {
  std::vector<Introduction> introductions;
  for (const job::Value& introduction : round_of(allgather, [](job::Value& own) {
         static std::atomic<int> published_in{-1};  // for `reach_ranks` among these, later
         if (job::has_met() && published_in.exchange(job::times_parted()) != job::times_parted())
           publish_introduction();
         append(own, bytes_of(own_introduction()));
       })) {
    introductions.push_back(load_unaligned<Introduction>(introduction.data()));
  }

  Introduced met;
  const std::vector<job::Value> ways = round_of(allgather, [&](job::Value& own) {
    const std::lock_guard lock(processes::admissions);
    std::vector<ProcessId> admitted;
    admitted.reserve(introductions.size());
    for (const Introduction& introduction : introductions)
      admitted.push_back(processes::admit(introduction.identity));
    if (std::set(admitted.begin(), admitted.end()).size() != admitted.size())
      fail("a process is in both groups");
    met.processes = admitted;
    met.hold = processes::Hold(met.processes, processes::Hold::Kind::connection);
    describe_ways_here(introductions, met.processes, own);
  });

  // Nobody sends before this round has ended, and so before everybody can receive.
  round_of(allgather, [&](job::Value& /*nothing*/) {
    const processes::Identity own = processes::own_identity();
    std::vector<Network::Peer> remote;
    for (std::size_t index = 0; index < introductions.size(); ++index) {
      const ProcessId process = met.processes[static_cast<int>(index)];
      if (!is_stranger(process)) continue;
      ConstBytes theirs = ways[index];
      take_own_id(process, own.job_key, theirs);
      if (!processes::is_local(process)) {
        remote.push_back({process, {theirs.begin(), theirs.end()}});
      } else if (own.name < introductions[index].identity.name) {
        open_door().call_at(process, introductions[index].door);
      }
    }
    if (!remote.empty()) network()->admit(remote);
  });
  const auto is_elsewhere = [&](const Introduction& introduction) {
    return introduction.identity.host != introductions[0].identity.host;
  };
  if (std::ranges::any_of(introductions, is_elsewhere))
    round_of(allgather, [&](job::Value& /*nothing*/) { watch_other_jobs(met.processes); });
  return met;
}

}  // namespace isomer::transport
