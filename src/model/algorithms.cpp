#include "model/algorithms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>
#include <vector>

#include "model/network_costs.hpp"
#include "settings/values.hpp"
#include "util/bytes.hpp"
#include "util/error.hpp"

namespace isomer::model {

/// `algorithm_legend` explains them.
struct Symbols {
  double hop(double bytes = 0) const noexcept { return latency + bytes * byte; }
  double send(double bytes) const noexcept { return gap + bytes * byte; }

  double s;
  double ranks;
  double nodes;
  double sharing;  // p: the ranks that share one link
  double latency;
  double gap;
  double byte;
  double combine;
  double copy;
  double radix;
  double segments;
};

namespace {

/// An algorithm that would need more temporary memory than this is left to be forced.
constexpr double most_temporary_bytes = 32 * mebibyte;

double rounds_for(double members) noexcept {
  return std::bit_width(static_cast<unsigned>(members) - 1);
}
double dimensions_of(double members) noexcept {
  return std::bit_width(static_cast<unsigned>(members)) - 1;
}

/// 1 if some members must be folded into a power of two, and otherwise 0.
double folding_of(double members) noexcept { return rounds_for(members) - dimensions_of(members); }

/// The share of a hypercube's data that is not a corner's own.
double others_share(double members) noexcept { return 1 - std::exp2(-dimensions_of(members)); }

double unless_larger(double temporary_bytes, double time) noexcept {
  return temporary_bytes <= most_temporary_bytes ? time : HUGE_VAL;
}

double knomial(const Symbols& x) noexcept {
  return through_tree(static_cast<int>(x.nodes), static_cast<int>(x.radix), x.send(x.s),
                      x.hop(x.s));
}

double scatter_allgather(const Symbols& x) noexcept {
  return 2 * (rounds_for(x.nodes) * x.hop() + x.s * (1 - 1 / x.nodes) * x.byte);
}

template <bool Combines>
double pipelined_trees(const Symbols& x) noexcept {
  const auto step = [&](double bytes) { return x.hop(bytes) + (Combines ? bytes * x.combine : 0); };
  return (x.segments + dimensions_of(x.nodes) - 1) * step(x.s / x.segments) +
         folding_of(x.nodes) * step(x.s);
}

double binomial_reduce(const Symbols& x) noexcept {
  return rounds_for(x.nodes) * (x.hop(x.s) + x.s * x.combine);
}

double recursive_doubling(const Symbols& x) noexcept {
  return binomial_reduce(x) + folding_of(x.nodes) * x.hop(x.s);
}

template <int FoldingHops>
double rabenseifner(const Symbols& x) noexcept {
  return 2 * dimensions_of(x.nodes) * x.hop() +
         x.s * others_share(x.nodes) * (2 * x.byte + x.combine) +
         folding_of(x.nodes) * (FoldingHops * x.hop(x.s) + x.s * x.combine);
}

double ring_allreduce(const Symbols& x) noexcept {
  return (x.nodes - 1) * (2 * x.hop(x.s / x.nodes) + x.s / x.nodes * x.combine);
}

double binomial_gather(const Symbols& x) noexcept {
  return unless_larger(x.s * x.ranks / 2, rounds_for(x.nodes) * x.hop() +
                                              x.s * (x.ranks - x.sharing) * x.byte +
                                              x.s * x.ranks * x.copy);
}

double direct_gather(const Symbols& x) noexcept {
  return (x.ranks - x.sharing - 1) * x.send(x.s) + x.hop(x.s);
}

double bruck_allgather(const Symbols& x) noexcept {
  return rounds_for(x.nodes) * x.hop() + x.s * (x.ranks - x.sharing) * (x.byte + x.copy);
}

double ring_allgather(const Symbols& x) noexcept { return (x.nodes - 1) * x.hop(x.s * x.sharing); }

double bruck_alltoall(const Symbols& x) noexcept {
  const double all = x.s * x.ranks;
  return unless_larger(2 * all, rounds_for(x.ranks) * (x.hop(x.sharing * all / 2) +
                                                       (x.sharing - 1) * x.gap + all * x.copy) +
                                    2 * all * x.copy);
}

double alltoall_by_node(const Symbols& x) noexcept {
  if (x.sharing == 1) return HUGE_VAL;  // it would be Bruck's
  const double all = x.s * x.sharing * x.sharing * x.nodes;
  return unless_larger(3 * all,
                       rounds_for(x.nodes) * (x.hop(all / 2) + all * x.copy) + 6 * all * x.copy);
}

double pairwise(const Symbols& x) noexcept {
  return (x.sharing * (x.ranks - x.sharing) - 1) * x.send(x.s) + x.s * x.byte +
         std::ceil(x.ranks / exchange_window) * x.hop();
}

/// A scan goes among the leaders, or among the ranks of one node.
double scanners(const Symbols& x) noexcept { return x.nodes > 1 ? x.nodes : x.ranks; }

double doubling_scan(const Symbols& x) noexcept {
  return rounds_for(scanners(x)) * (x.hop(x.s) + x.s * x.combine);
}

double halving_among(const Symbols& x, double members, double sharing) noexcept {
  return (dimensions_of(members) + 2 * folding_of(members)) * x.hop() +
         x.s * (others_share(members) + folding_of(members)) * (sharing * x.byte + x.combine);
}

double halving_scan(const Symbols& x) noexcept { return 2 * halving_among(x, scanners(x), 1); }
double halving_reduce_scatter(const Symbols& x) noexcept {
  return halving_among(x, x.ranks, x.sharing);
}

/// Of two that cost the same, the earlier is chosen.
constexpr auto candidate_table = [] {
  using enum Collective;
  using A = Algorithm;
  return std::to_array<Candidate>({
      {barrier, A::recursive_doubling, "(d + 2f)*H(0)", recursive_doubling},
      {broadcast, A::knomial, "ceil(log_k n)*((k - 2)*(g + s*G) + H(s))", knomial},
      {broadcast, A::scatter_allgather, "2*((d + f)*H(0) + s*(1 - 1/n)*G)", scatter_allgather},
      {broadcast, A::pipelined_trees, "(m + d - 1)*H(s/m) + f*H(s)", pipelined_trees<false>},
      {reduce, A::binomial, "(d + f)*(H(s) + s*c)", binomial_reduce},
      {reduce, A::rabenseifner, "2d*H(0) + s*(1 - 2^-d)*(2G + c) + f*(H(s) + s*c)",
       rabenseifner<1>},
      {reduce, A::pipelined_trees, "(m + d - 1)*(H(s/m) + s*c/m) + f*(H(s) + s*c)",
       pipelined_trees<true>, true},
      {allreduce, A::recursive_doubling, "(d + f)*(H(s) + s*c) + f*H(s)", recursive_doubling},
      {allreduce, A::rabenseifner, "2d*H(0) + s*(1 - 2^-d)*(2G + c) + f*(2*H(s) + s*c)",
       rabenseifner<2>},
      {allreduce, A::ring, "(n - 1)*(2*H(s/n) + s*c/n)", ring_allreduce, true},
      {gather, A::direct, "(P - p - 1)*(g + s*G) + H(s)", direct_gather},
      {gather, A::binomial, "(d + f)*H(0) + s*(P - p)*G + s*P*y", binomial_gather},
      {scatter, A::direct, "(P - p - 1)*(g + s*G) + H(s)", direct_gather},
      {scatter, A::binomial, "(d + f)*H(0) + s*(P - p)*G + s*P*y", binomial_gather},
      {allgather, A::ring, "(n - 1)*H(s*p)", ring_allgather},
      {allgather, A::bruck, "(d + f)*H(0) + s*(P - p)*(G + y)", bruck_allgather},
      {alltoall, A::pairwise, "(p*(P - p) - 1)*(g + s*G) + s*G + ceil(P/32)*H(0)", pairwise},
      {alltoall, A::bruck, "(D + F)*(H(p*s*P/2) + (p - 1)*g + s*P*y) + 2*s*P*y", bruck_alltoall},
      {alltoall, A::by_node, "(d + f)*(H(s*p*p*n/2) + s*p*p*n*y) + 6*s*p*p*n*y", alltoall_by_node},
      {scan, A::recursive_doubling, "(d + f)*(H(s) + s*c)", doubling_scan},
      {scan, A::recursive_halving, "2*((d + 2f)*H(0) + s*(1 - 2^-d + f)*(G + c))", halving_scan},
      {reduce_scatter, A::recursive_halving, "(D + 2F)*H(0) + s*(1 - 2^-D + F)*(p*G + c)",
       halving_reduce_scatter},
  });
}();

Symbols symbols_for(const Problem& problem, const Tuning& tuning) noexcept {
  const Parameters& machine = tuning.parameters;
  Symbols x{.s = static_cast<double>(problem.size),
            .ranks = static_cast<double>(problem.ranks),
            .nodes = static_cast<double>(problem.nodes),
            .sharing = static_cast<double>(problem.ranks_on_fullest_node),
            .latency = one_way(machine),
            .gap = between_sends(machine, 0),
            .byte = machine.gap_byte,
            .combine = machine.combine_byte,
            .copy = machine.spilled_byte,
            .radix = static_cast<double>(tuning.broadcast_radix(problem.size, problem.nodes)),
            .segments = 1};
  if (problem.nodes == 1) {  // each rank has a link of its own, which is shared memory
    x.sharing = 1;
    x.latency = 16 * machine.call + 2 * machine.line;
    x.gap = 8 * machine.call;
    x.byte = 2 * machine.staged_byte;
  }
  // A pipeline's time is least where its filling costs as much as its extra messages.
  const double best =
      std::sqrt(std::max(dimensions_of(x.nodes) - 1, 0.0) * x.s * x.byte / x.latency);
  x.segments = std::round(std::clamp(best, 1.0, 1024.0));
  return x;
}

std::string_view take_until(std::string_view& rest, char separator) noexcept {
  const std::string_view item = rest.substr(0, rest.find(separator));
  rest.remove_prefix(std::min(item.size() + 1, rest.size()));
  return trimmed(item);
}

Algorithm algorithm_named(Collective collective, std::string_view name) {
  std::vector<std::string_view> choices;
  for (const Candidate& candidate : candidate_table) {
    if (candidate.collective != collective) continue;
    if (name_of(candidate.algorithm) == name) return candidate.algorithm;
    choices.push_back(name_of(candidate.algorithm));
  }
  fail("ISOMER_COLLECTIVES has '{}' for {}, but the choices are {}", name, name_of(collective),
       fmt::join(choices, ", "));
}

}  // namespace

ForcedAlgorithms forced_algorithms{};
bool ranks_share_cores = false;

std::span<const Candidate> candidates() noexcept { return candidate_table; }

std::string_view algorithm_legend() noexcept {
  return "s     bytes of data, or of one part; P ranks lie on n nodes, at most p on each\n"
         "H(s)  L + 2*o + s*G: one message between nodes\n"
         "d, f  floor(log2 n), and 1 unless n is a power of two; D and F are the same for P\n"
         "c, y  combine_byte and spilled_byte\n"
         "k, m  the radix and the number of segments that cost least\n";
}

ForcedAlgorithms parse_forced_algorithms(std::string_view text) {
  ForcedAlgorithms forced{};
  while (!text.empty()) {
    std::string_view item = take_until(text, ',');
    if (item.empty()) continue;
    const std::string_view name = take_until(item, '=');
    const auto index = static_cast<std::size_t>(std::ranges::find(collective_names, name) -
                                                collective_names.begin());
    if (index == collective_names.size()) {
      fail("ISOMER_COLLECTIVES names '{}', but takes pairs such as allreduce=ring, for {}", name,
           fmt::join(collective_names, ", "));
    }
    forced[index] = algorithm_named(static_cast<Collective>(index), trimmed(item));
  }
  return forced;
}

Decision choose_algorithm(Collective collective, const Problem& problem, const Tuning& tuning,
                          const ForcedAlgorithms& forcing) noexcept {
  const Symbols symbols = symbols_for(problem, tuning);
  const std::optional<Algorithm> forced = forcing[static_cast<std::size_t>(collective)];
  std::optional<Decision> best;
  for (const Candidate& candidate : candidate_table) {
    if (candidate.collective != collective || (candidate.needs_commutative && !problem.commutative))
      continue;
    const double degree =
        candidate.algorithm == Algorithm::knomial ? symbols.radix : symbols.segments;
    const Decision choice{candidate.algorithm, static_cast<int>(degree), candidate.time(symbols)};
    if (candidate.algorithm == forced) return choice;
    if (!best || choice.time < best->time) best = choice;
  }
  return best.value_or(Decision{});
}

}  // namespace isomer::model
