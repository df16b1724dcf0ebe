#include "mpi/tools/performance_variables.hpp"

#include <fmt/core.h>

#include "diagnostics/statistics_totals.hpp"
#include "mpi/tools/tool_call.hpp"
#include "mpi_device/queue_lengths.hpp"

namespace isomer::mpi::tools {
namespace {

using statistics::Totals;
using VariableList = std::vector<PerformanceVariable>;

/// The stem of some variables' names, and what they count.
struct Subject {
  std::string_view stem;
  std::string_view things;
};

/// In the order of `statistics::Kind`.
constexpr auto kind_subjects = std::to_array<Subject>({
    {"message", "point-to-point messages sent"},
    {"window", "accesses to windows"},
    {"put", "OpenSHMEM puts"},
    {"get", "OpenSHMEM gets"},
    {"atomic", "OpenSHMEM atomics"},
    {"collective_message", "messages sent as parts of collectives"},
});
static_assert(kind_subjects.size() == statistics::kind_count);

/// In the order of `statistics::Path`.
constexpr auto path_subjects = std::to_array<Subject>({
    {"path_direct", "transfers by loads and stores"},
    {"path_lane", "transfers through a lane"},
    {"path_inbox", "transfers through an inbox"},
    {"path_self", "messages to this process itself"},
    {"path_segment", "long transfers copied from a peer's segment"},
    {"path_staged", "long transfers made in pieces"},
    {"path_kernel", "long transfers made by the kernel"},
    {"path_node_cells", "steps of collectives through the node's shared memory"},
    {"path_network", "transfers by messages between nodes"},
    {"path_rdma_lane", "transfers through a lane between nodes"},
    {"path_rdma", "transfers by RDMA"},
});
static_assert(path_subjects.size() == statistics::path_count);

Sample as_sample(std::uint64_t number) { return {number}; }

Sample as_sample(statistics::Clock::duration time) {
  return {static_cast<std::uint64_t>(std::chrono::nanoseconds(time).count())};
}

template <std::size_t Size>
Sample as_sample(const std::array<std::uint64_t, Size>& numbers) {
  return {numbers.begin(), numbers.end()};
}

/// `pick` takes a variable's numbers from the totals.
template <class Pick>
std::function<Sample(BoundContext)> from_totals(Pick pick) {
  return [pick](BoundContext /*none*/) {
    device::await_counts_of_sends();
    return as_sample(std::invoke(pick, statistics::totals()));
  };
}

template <class PickVolume>
void add_volume(VariableList& list, Category category, const Subject& subject, PickVolume pick) {
  list.push_back({fmt::format("{}_count", subject.stem),
                  fmt::format("The number of {}.", subject.things), category,
                  MPI_T_PVAR_CLASS_COUNTER,
                  from_totals([pick](const Totals& all) { return pick(all).operations; })});
  list.push_back({fmt::format("{}_bytes", subject.stem),
                  fmt::format("The bytes of {}.", subject.things), category,
                  MPI_T_PVAR_CLASS_AGGREGATE,
                  from_totals([pick](const Totals& all) { return pick(all).bytes; })});
}

void add_operations(VariableList& list) {
  for (std::size_t kind = 0; kind < kind_subjects.size(); ++kind) {
    const Subject& subject = kind_subjects[kind];
    add_volume(list, Category::operations, subject,
               [kind](const Totals& all) { return all.kinds[kind]; });
    list.push_back(
        {fmt::format("{}_count_by_size", subject.stem),
         fmt::format("The number of {}, by size: element 0 is for empty ones, and element N for "
                     "those from 4^(N-1) bytes on.",
                     subject.things),
         Category::operations, MPI_T_PVAR_CLASS_COUNTER,
         from_totals([kind](const Totals& all) { return all.operations_by_size[kind]; })});
    list.push_back({fmt::format("{}_bytes_by_peer", subject.stem),
                    fmt::format("The bytes of {}, by the peer's rank in the job. Above {} ranks, "
                                "neighbours share an element.",
                                subject.things, statistics::most_columns),
                    Category::operations, MPI_T_PVAR_CLASS_AGGREGATE,
                    from_totals([kind](const Totals& all) { return all.bytes_by_peer[kind]; })});
  }
  add_volume(list, Category::operations, {"collective", "collectives, the library's own included"},
             [](const Totals& all) { return all.collective_calls; });
}

void add_paths(VariableList& list) {
  for (std::size_t path = 0; path < path_subjects.size(); ++path) {
    add_volume(list, Category::paths, path_subjects[path],
               [path](const Totals& all) { return all.paths[path]; });
  }
}

void add_waiting(VariableList& list) {
  const auto add = [&](const char* name, const char* description, int variable_class, auto field) {
    list.push_back({name, description, Category::waiting, variable_class, from_totals(field)});
  };
  add("wait_count", "The number of waits inside the library.", MPI_T_PVAR_CLASS_COUNTER,
      &Totals::waits);
  add("wait_time", "The seconds for which any thread has waited.", MPI_T_PVAR_CLASS_TIMER,
      &Totals::waiting_time);
  add("idle_test_count", "The number of tests and probes that found nothing to do.",
      MPI_T_PVAR_CLASS_COUNTER, &Totals::idle_polls);
  add("idle_test_time", "The seconds in tests and probes that found nothing to do.",
      MPI_T_PVAR_CLASS_TIMER, &Totals::polling_time);
}

void add_files(VariableList& list) {
  constexpr std::array<Subject, 2> ways{
      {{"file_read", "reads from files"}, {"file_write", "writes to files"}}};
  for (std::size_t way = 0; way < ways.size(); ++way) {
    add_volume(list, Category::files, ways[way],
               [way](const Totals& all) { return all.files[way].volume; });
    list.push_back({fmt::format("{}_time", ways[way].stem),
                    fmt::format("The seconds in {}.", ways[way].things), Category::files,
                    MPI_T_PVAR_CLASS_TIMER,
                    from_totals([way](const Totals& all) { return all.files[way].nanoseconds; })});
  }
}

void add_queues(VariableList& list) {
  const auto add = [&](const char* name, const char* description,
                       std::size_t (*count)(BoundContext), int bind) {
    list.push_back({name, description, Category::messages, MPI_T_PVAR_CLASS_LEVEL,
                    [count](BoundContext context) { return as_sample(count(context)); }, bind});
  };
  add("posted_receives", "The program's receives that wait for a message.", device::count_posted,
      MPI_T_BIND_NO_OBJECT);
  add("unexpected_messages", "The program's messages that have arrived and wait for a receive.",
      device::count_unexpected, MPI_T_BIND_NO_OBJECT);
  add("comm_posted_receives", "The receives on a communicator that wait for a message.",
      device::count_posted, MPI_T_BIND_MPI_COMM);
  add("comm_unexpected_messages",
      "The messages on a communicator that have arrived and wait for a receive.",
      device::count_unexpected, MPI_T_BIND_MPI_COMM);
  add(
      "unexpected_bytes", "The bytes that count against ISOMER_UNEXPECTED_BUDGET.",
      [](BoundContext /*none*/) { return device::count_unexpected_bytes(); }, MPI_T_BIND_NO_OBJECT);
}

VariableList list_performance_variables() {
  VariableList list;
  for (const auto add : {add_operations, add_paths, add_waiting, add_files, add_queues}) add(list);
  return list;
}

}  // namespace

const std::vector<PerformanceVariable>& performance_variables() {
  static const auto* const list = new VariableList(list_performance_variables());
  return *list;
}

void require_counting() {
  if (statistics::is_settled_off()) refuse(MPI_T_ERR_NOT_SUPPORTED);
}

}  // namespace isomer::mpi::tools
