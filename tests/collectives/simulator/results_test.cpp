// Every algorithm gives the right result, for every number of ranks up to 130 and however they lie.
#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>

#include "collectives/composition.hpp"
#include "collectives/simulator/cluster.hpp"

namespace isomer::collectives::simulator {
namespace {

using model::Collective;
using Elements = std::vector<Affine>;

constexpr int most_ranks = 130;
constexpr Affine untouched{0, 0xdead};

Affine summed(Affine left, Affine right) {
  return {left.scale + right.scale, left.shift + right.shift};
}

/// Neither associative nor commutative, like the rounding of floating-point sums but more so.
Affine mixed(Affine left, Affine right) {
  return {left.scale * 31 + right.scale * 17 + 1, (left.shift * 13) ^ (right.shift + 7)};
}

constexpr layout::Reduction sum{combine_each<summed>, sizeof(Affine), true};

Affine term(int rank, std::size_t at) {
  const auto number = static_cast<std::uint32_t>(rank);
  return {2 * number + 3, static_cast<std::uint32_t>(at) * 1009 + number * number};
}

/// One call's arguments.
struct Trial {
  std::size_t count;  // elements of the data, or of an average part
  int root;
  bool commutative;
  bool has_gaps;  // the buffers have every other element only
  bool is_in_place;
  bool parts_differ;
  Scan kind;
};

/// Runs one collective, and compares each rank's buffers with what they should hold.
class Check {
 public:
  Check(Cluster& cluster, const Trial& trial)
      : cluster_(cluster), trial_(trial), sources_(size()), results_(size()), expected_(size()) {}

  void run(Collective collective) {
    switch (collective) {
      case Collective::barrier:
        return run_with([](const Call& call, const Buffer&, const Buffer&) { barrier(call); });
      case Collective::broadcast: return check_broadcast();
      case Collective::gather:
      case Collective::allgather: return check_gather(collective == Collective::allgather);
      case Collective::scatter: return check_scatter();
      case Collective::alltoall: return check_alltoall();
      case Collective::reduce_scatter: return check_reduce_scatter();
      default: return check_reduction(collective);
    }
  }

 private:
  int size() const { return cluster_.size(); }
  std::size_t count_of(int part) const {
    return trial_.parts_differ ? trial_.count * (part % 3) : trial_.count;
  }

  static void append_terms(Elements& elements, int rank, std::size_t first, std::size_t count) {
    for (std::size_t at = first; at < first + count; ++at) elements.push_back(term(rank, at));
  }

  Elements with_gaps(const Elements& elements) const {
    if (!trial_.has_gaps) return elements;
    Elements spread(2 * elements.size(), untouched);
    for (std::size_t at = 0; at < elements.size(); ++at) spread[2 * at] = elements[at];
    return spread;
  }

  Buffer buffer_in(Elements& memory) const {
    static const layout::Strided every_other(sizeof(Affine), 2 * sizeof(Affine));
    const Buffer whole = Buffer::of(std::as_bytes(std::span(memory)));
    return trial_.has_gaps && whole.size != 0 ? Buffer{whole.origin, whole.size / 2, &every_other}
                                              : whole;
  }

  /// The list outlives the steps that are added with it.
  template <class CountOf>
  Parts parts_in(const Call& call, const Buffer& whole, std::vector<Buffer>& list,
                 CountOf count_of_part) const {
    if (!trial_.parts_differ) return {whole, trial_.count * sizeof(Affine)};
    for (std::size_t start = 0; whole.size != 0 && std::ssize(list) < size();
         start += list.back().size) {
      list.push_back(call.schedule.slice(
          whole, start, count_of_part(static_cast<int>(list.size())) * sizeof(Affine)));
    }
    list.resize(size());
    return Parts(list);
  }
  Parts parts_in(const Call& call, const Buffer& whole, std::vector<Buffer>& list) const {
    return parts_in(call, whole, list, [this](int part) { return count_of(part); });
  }

  /// In place, a rank's result starts as its source, which is then the same buffer.
  template <class Add>
  void run_with(Add add, bool in_place = false) {
    std::vector<Elements> sources;
    for (int rank = 0; rank < size(); ++rank) {
      const bool shares = in_place && !expected_[rank].empty();
      results_[rank] =
          with_gaps(shares ? sources_[rank] : Elements(expected_[rank].size(), untouched));
      sources.push_back(with_gaps(sources_[rank]));
    }
    const std::string fault = run_on_data(cluster_, [&](const Call& call) {
      const int rank = call.topology.own();
      call.schedule.reduction = trial_.commutative ? sum : composition;
      Buffer result = buffer_in(results_[rank]);
      const Buffer source =
          in_place && !expected_[rank].empty() ? result : buffer_in(sources[rank]);
      result.size = expected_[rank].size() * sizeof(Affine);
      add(call, source, result);
    });
    ASSERT_EQ(fault, "");
    for (int rank = 0; rank < size(); ++rank) {
      const Elements expected = with_gaps(expected_[rank]);
      ASSERT_TRUE(std::equal(expected.begin(), expected.end(), results_[rank].begin()))
          << "the result of rank " << rank;
      ASSERT_TRUE(sources[rank] == with_gaps(sources_[rank])) << "the source of rank " << rank;
    }
  }

  void check_broadcast() {
    append_terms(sources_[trial_.root], trial_.root, 0, trial_.count);
    std::ranges::fill(expected_, sources_[trial_.root]);
    expected_[trial_.root].clear();
    run_with([&](const Call& call, const Buffer& source, const Buffer& result) {
      broadcast(call, source.size != 0 ? source : result, trial_.root);
    });
  }

  void check_gather(bool is_for_all) {
    for (int rank = 0; rank < size(); ++rank) {
      append_terms(sources_[rank], rank, 0, count_of(rank));
      append_terms(expected_[trial_.root], rank, 0, count_of(rank));
    }
    if (is_for_all) std::ranges::fill(expected_, Elements(expected_[trial_.root]));
    run_with([&](const Call& call, const Buffer& own, const Buffer& all) {
      std::vector<Buffer> list;
      is_for_all ? allgather(call, own, parts_in(call, all, list))
                 : gather(call, own, parts_in(call, all, list), trial_.root);
    });
  }

  void check_scatter() {
    for (int rank = 0; rank < size(); ++rank) {
      append_terms(sources_[trial_.root], rank, 0, count_of(rank));
      append_terms(expected_[rank], rank, 0, count_of(rank));
    }
    run_with([&](const Call& call, const Buffer& all, const Buffer& own) {
      std::vector<Buffer> list;
      scatter(call, parts_in(call, all, list), own, trial_.root);
    });
  }

  void check_alltoall() {
    for (int from = 0; from < size(); ++from) {
      for (int to = 0; to < size(); ++to) {
        append_terms(sources_[from], from, to * trial_.count, count_of(from + to));
        append_terms(expected_[to], from, to * trial_.count, count_of(from + to));
      }
    }
    run_with(
        [&](const Call& call, const Buffer& outgoing, const Buffer& incoming) {
          const auto count_for = [&](int other) { return count_of(call.topology.own() + other); };
          std::array<std::vector<Buffer>, 2> lists;
          alltoall(call, parts_in(call, outgoing, lists[0], count_for),
                   parts_in(call, incoming, lists[1], count_for), trial_.is_in_place);
        },
        trial_.is_in_place);
  }

  /// Gives every rank `count` terms. Calls `visit(rank, those of the ranks before it combined)`,
  /// also for one past the last.
  template <class Visit>
  void combine_in_order(std::size_t count, Visit visit) {
    Elements total;
    for (int rank = 0; rank < size(); ++rank) {
      visit(rank, total);
      append_terms(sources_[rank], rank, 0, count);
      if (rank == 0) total = sources_[0];
      if (rank != 0)
        std::ranges::transform(total, sources_[rank], total.begin(),
                               trial_.commutative ? summed : composed);
    }
    visit(size(), total);
  }

  void check_reduction(Collective collective) {
    combine_in_order(trial_.count, [&](int end, const Elements& total) {
      const int rank = trial_.kind == Scan::inclusive ? end - 1 : end;
      if (collective == Collective::scan && rank >= 0 && rank < size()) expected_[rank] = total;
      if (collective == Collective::reduce) expected_[trial_.root] = total;
      if (collective == Collective::allreduce && end == size()) std::ranges::fill(expected_, total);
    });
    run_with(
        [&](const Call& call, const Buffer& terms, const Buffer& result) {
          if (collective == Collective::scan) return scan(call, terms, result, trial_.kind);
          collective == Collective::reduce ? reduce(call, terms, result, trial_.root)
                                           : allreduce(call, terms, result);
        },
        trial_.is_in_place);
  }

  void check_reduce_scatter() {
    std::vector<std::size_t> counts;
    while (std::ssize(counts) < size()) counts.push_back(count_of(static_cast<int>(counts.size())));
    combine_in_order(std::accumulate(counts.begin(), counts.end(), std::size_t{0}),
                     [&](int end, const Elements& total) {
                       for (std::size_t rank = 0, start = 0; end == size() && rank < counts.size();
                            start += counts[rank++]) {
                         expected_[rank].assign(total.data() + start,
                                                total.data() + start + counts[rank]);
                       }
                     });
    run_with([&](const Call& call, const Buffer& terms,
                 const Buffer& result) { reduce_scatter(call, terms, result, counts); },
             trial_.is_in_place);
  }

  Cluster& cluster_;
  Trial trial_;
  std::vector<Elements> sources_;
  std::vector<Elements> results_;
  std::vector<Elements> expected_;
};

enum class Placement { one_each, uneven_blocks, shuffled, one_node };

std::vector<int> nodes_for(int ranks, Placement placement, std::mt19937& random) {
  std::vector<int> nodes;
  for (int node = 0; std::ssize(nodes) < ranks; ++node) {
    const std::size_t members = placement == Placement::one_each ? 1
                                : placement == Placement::one_node
                                    ? ranks
                                    : std::array{2, 1, 5, 19, 3}[node % 5];
    nodes.insert(nodes.end(), members, node);
  }
  nodes.resize(ranks);
  if (placement == Placement::shuffled) std::ranges::shuffle(nodes, random);
  return nodes;
}

/// The model's choices change with the machine. One whose network has next to no latency has wide
/// trees and many segments.
class Simulation : public testing::TestWithParam<model::Candidate> {
 protected:
  void TearDown() override {
    model::forced_algorithms = {};
    model::adopt({});
  }

  void check(int ranks, Placement placement, std::size_t count) {
    const auto chance = [this] { return random() % 2 == 0; };
    const model::Candidate& candidate = GetParam();
    model::forced_algorithms.at(static_cast<std::size_t>(candidate.collective)) =
        candidate.algorithm;
    model::adopt(chance() ? model::Parameters{}
                          : model::Parameters{.latency = 2, .overhead = 0.1, .gap = 0.2});
    const bool may_differ = candidate.algorithm != model::Algorithm::binomial &&
                            candidate.algorithm != model::Algorithm::by_node &&
                            (candidate.algorithm != model::Algorithm::bruck ||
                             candidate.collective == Collective::allgather);
    const Trial trial{count,
                      static_cast<int>(random() % ranks),
                      candidate.needs_commutative || random() % 4 == 0,
                      chance(),
                      chance(),
                      may_differ && chance(),
                      chance() ? Scan::inclusive : Scan::exclusive};
    const NodeSteps steps = chance() ? NodeSteps::messages
                            : placement == Placement::one_node && !trial.has_gaps && chance()
                                ? NodeSteps::cells_and_mapped_buffers
                                : NodeSteps::cells;
    SCOPED_TRACE(testing::Message()
                 << ranks << " ranks, placement " << static_cast<int>(placement) << ", steps "
                 << static_cast<int>(steps) << ", " << count << " elements");
    Cluster cluster(nodes_for(ranks, placement, random), steps, chance());
    Check(cluster, trial).run(candidate.collective);
  }

  static bool has_parts() {
    const Collective collective = GetParam().collective;
    return collective >= Collective::gather && collective != Collective::scan;
  }

  static constexpr std::array placements{Placement::one_each, Placement::uneven_blocks,
                                         Placement::shuffled, Placement::one_node};
  std::mt19937 random{1};  // NOLINT(cert-msc51-cpp)
};

TEST_P(Simulation, IsRightForEveryNumberOfRanks) {
  for (int ranks = 1; ranks <= most_ranks; ++ranks) {
    for (const Placement placement : placements) {
      ASSERT_NO_FATAL_FAILURE(check(ranks, placement,
                                    1 + random() % (has_parts()      ? 3
                                                    : ranks % 2 == 0 ? 7
                                                                     : 1500)));
    }
  }
}

TEST_P(Simulation, IsRightForDataOfSeveralPieces) {
  for (const int ranks : {1, 2, 3, 4, 5, 7, 11}) {
    for (const Placement placement : placements) {
      for (int turn = 0; turn < (has_parts() ? 1 : 4); ++turn)
        ASSERT_NO_FATAL_FAILURE(check(ranks, placement, 17'001));
    }
  }
}

TEST_P(Simulation, IsRightForDataOfSeveralSegments) {
  const std::size_t count = has_parts() ? 400'001 : 1'100'001;
  ASSERT_NO_FATAL_FAILURE(check(3, Placement::uneven_blocks, count));
}

INSTANTIATE_TEST_SUITE_P(Every, Simulation,
                         testing::ValuesIn(model::candidates().begin(), model::candidates().end()),
                         [](const auto& each) {
                           std::string name = std::string(name_of(each.param.collective)) + "_" +
                                              std::string(name_of(each.param.algorithm));
                           std::ranges::replace(name, '-', '_');
                           return name;
                         });

/// Every rank's result of an allreduce and a reduce, under an operation that shows the order of its
/// terms.
std::vector<Elements> bits_of(Cluster cluster, std::size_t count, bool is_said_to_commute) {
  std::vector<Elements> terms(cluster.size());
  std::vector<Elements> results(cluster.size() + 1, Elements(count));
  const auto buffer_in = [](Elements& elements) {
    return Buffer::of(std::as_bytes(std::span(elements)));
  };
  for (const bool is_for_all : {true, false}) {
    const std::string fault = run_on_data(cluster, [&](const Call& call) {
      const int rank = call.topology.own();
      while (terms[rank].size() < count) terms[rank].push_back(term(rank, terms[rank].size()));
      call.schedule.reduction = {combine_each<mixed>, sizeof(Affine), is_said_to_commute};
      if (is_for_all) return allreduce(call, buffer_in(terms[rank]), buffer_in(results[rank]));
      const int root = cluster.size() / 2;
      reduce(call, buffer_in(terms[rank]), rank == root ? buffer_in(results.back()) : Buffer(),
             root);
    });
    EXPECT_EQ(fault, "");
  }
  return results;
}

TEST(Reductions, GiveEveryRankTheSameBitsInEveryForm) {
  std::mt19937 random(2);  // NOLINT(cert-msc51-cpp)
  for (const int ranks : {2, 3, 4, 8, 9, 17, 40, 128}) {
    for (const Placement placement :
         {Placement::one_node, Placement::uneven_blocks, Placement::shuffled}) {
      for (const std::size_t count : {1, 200, 1000, 9000}) {
        SCOPED_TRACE(testing::Message()
                     << ranks << " ranks, placement " << static_cast<int>(placement) << ", "
                     << count << " elements");
        const std::vector nodes = nodes_for(ranks, placement, random);
        const bool scattered = random() % 2 == 0;
        const bool commutes = random() % 2 == 0;
        const std::vector blocking =
            bits_of(Cluster(nodes, NodeSteps::cells, scattered), count, commutes);
        ASSERT_EQ(std::count(blocking.begin(), blocking.end() - 1, blocking[0]), ranks);
        ASSERT_TRUE(bits_of(Cluster(nodes, NodeSteps::messages, scattered), count, commutes) ==
                    blocking);
        if (placement != Placement::one_node) continue;
        ASSERT_TRUE(bits_of(Cluster(nodes, NodeSteps::cells_and_mapped_buffers, scattered), count,
                            commutes) == blocking);
      }
    }
  }
}

/// Rounds of every kind follow each other, while the ranks that need nothing from one run ahead.
TEST(Cells, AreNotWrittenAgainUntilTheyHaveBeenRead) {
  constexpr int rounds = 12;
  for (const int ranks : {2, 7, 9, 70}) {
    for (const std::size_t count : {1, 100}) {
      Cluster cluster(std::vector(ranks, 0));
      std::vector data(ranks, std::vector(2 * rounds, Elements(count)));
      const auto root_in = [&](int round) { return round < rounds / 2 ? 0 : ranks - 1; };
      const std::string fault = run_on_data(cluster, [&](const Call& call) {
        const int rank = call.topology.own();
        call.schedule.reduction = sum;
        for (int turn = 0; turn < 2 * rounds; ++turn) {
          std::ranges::fill(data[rank][turn], term(rank, turn));
          const Buffer own = Buffer::of(std::as_bytes(std::span(data[rank][turn])));
          const int root = root_in(turn % rounds);
          turn < rounds ? broadcast(call, own, root)
                        : reduce(call, own, rank == root ? own : Buffer(), root);
        }
      });
      ASSERT_EQ(fault, "");
      for (int round = 0; round < rounds; ++round) {
        Affine total{0, 0};
        for (int rank = 0; rank < ranks; ++rank) {
          ASSERT_TRUE(data[rank][round].back() == term(root_in(round), round)) << rank;
          total = summed(total, term(rank, rounds + round));
        }
        ASSERT_TRUE(data[root_in(round)][rounds + round].back() == total) << round;
      }
    }
  }
}

}  // namespace
}  // namespace isomer::collectives::simulator
