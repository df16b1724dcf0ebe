// The job of two ranks that `isomer model` runs, once on one node and once on two. With the
// argument "network" it is no job, and prints a line for `isomer info`.
#include <shmem.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <vector>

#include "job/job.hpp"
#include "measure/gauge.hpp"
#include "measure/operations.hpp"
#include "measure/rounds.hpp"
#include "transport/network.hpp"
#include "util/error.hpp"

namespace isomer::measure {
namespace {

constexpr double ns_for_all_rounds = 1.5e9;
constexpr double ns_for_a_batch_on_a_node = 1e5;
constexpr double ns_for_a_batch_between_nodes = 3e5;

bool rank_zero_says(bool answer) {
  MPI_Bcast(&answer, 1, MPI_CXX_BOOL, 0, MPI_COMM_WORLD);
  return answer;
}

/// Collective. Independent additions fill a core, so they slow down when a tenant shares it.
double slowest_pace() {
  std::array<unsigned, 4> sums{};
  const double start = now_in_ns();
#pragma GCC unroll 8
  for (unsigned step = 0; step < 50'000; ++step) {
    for (unsigned& sum : sums) ++sum;
    __asm__ volatile("" : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3]));
  }
  double time = now_in_ns() - start;
  MPI_Allreduce(MPI_IN_PLACE, &time, 1, MPI_DOUBLE, MPI_MAX, MPI_COMM_WORLD);
  return time;
}

double ns_on_cores() { return 1e9 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

/// Collective. The ranks never rest while they measure, so their cores' other time was a
/// stranger's.
double share_lost_since(double start, double on_cores_at_start) {
  double used = (ns_on_cores() - on_cores_at_start) / (now_in_ns() - start);
  MPI_Allreduce(MPI_IN_PLACE, &used, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
  return 1 - used / (job::ranks_outnumber_cores() ? 1 : 2);
}

Figures measure_in_rounds(Gauge& gauge, Operations& operations) {
  std::vector<Round> rounds;
  const double start = now_in_ns();
  const double on_cores_at_start = ns_on_cores();
  do {
    Round& round = rounds.emplace_back();
    round.pace = slowest_pace();
    round.hop_before = gauge.hop();
    gauge.sample(round.hop_before, round.figures);
    for (const Trial& trial : trials) round.figures[trial.key()] = operations.time(trial);
    round.hop_after = gauge.hop();
    round.pace = std::max(round.pace, slowest_pace());
  } while (rank_zero_says(now_in_ns() < start + ns_for_all_rounds));
  Figures figures = medians_of_like_rounds(rounds);
  figures["share_lost"] = share_lost_since(start, on_cores_at_start);
  return figures;
}

void measure_and_print() {
  if (job::size() != 2) die("measure", "it needs a job of two ranks; run `isomer model`");
  const bool is_one_node = job::node_count() == 1;
  Timer timer(is_one_node ? ns_for_a_batch_on_a_node : ns_for_a_batch_between_nodes);
  const auto gauge = is_one_node ? make_node_gauge(timer) : make_network_gauge(timer);
  Operations operations(timer);
  // An error ends the job here, since the destructors would wait for the other rank.
  const Figures figures = or_die("measure", [&] { return measure_in_rounds(*gauge, operations); });
  if (job::rank() != 0) return;
  fmt::print("nodes {}\n", job::node_count());
  for (const auto& [name, value] : figures) fmt::print("{} {}\n", name, value);
}

void print_network() try {
  fmt::print("{}\n", transport::describe_network());
} catch (const Error& error) {
  fmt::print("nothing: {}\n", error.what());
}

}  // namespace
}  // namespace isomer::measure

int main(int argc, char** argv) {
  if (argc == 2 && argv[1] == std::string_view("network")) {
    isomer::measure::print_network();
    return 0;
  }
  MPI_Init(&argc, &argv);
  shmem_init();
  isomer::measure::measure_and_print();
  shmem_finalize();
  MPI_Finalize();
}
