#include "mpi/topologies/distributed_graph.hpp"

#include <algorithm>
#include <utility>

#include "collectives/blocking.hpp"

namespace isomer::mpi {
namespace {

struct Edge {
  int from;
  int to;
  int weight;
};

using EdgesByRank = std::vector<std::vector<Edge>>;

/// An all-to-all of the lists' lengths, and then one of the lists.
EdgesByRank exchange_edges(collectives::Group& group, const EdgesByRank& sent) {
  const std::size_t members = sent.size();
  std::vector<std::size_t> sent_lengths(members);
  std::vector<std::size_t> lengths(members);
  std::ranges::transform(sent, sent_lengths.begin(), &std::vector<Edge>::size);
  const auto buffer_in = [](const auto& list) {
    return layout::Buffer::of(std::as_bytes(std::span(list)));
  };
  run_blocking(group, [&](const collectives::Call& call) {
    alltoall(call, {buffer_in(sent_lengths), sizeof(std::size_t)},
             {buffer_in(lengths), sizeof(std::size_t)});
  });
  EdgesByRank received(members);
  std::vector<layout::Buffer> outgoing;
  std::vector<layout::Buffer> incoming;
  for (std::size_t member = 0; member < members; ++member) {
    received[member].resize(lengths[member]);
    outgoing.push_back(buffer_in(sent[member]));
    incoming.push_back(buffer_in(received[member]));
  }
  run_blocking(group, [&](const collectives::Call& call) {
    alltoall(call, collectives::Parts(outgoing), collectives::Parts(incoming));
  });
  return received;
}

}  // namespace

EdgeEnds EdgeEnds::checked(const Communicator& comm, std::span<const int> ranks, const int* weights,
                           const char* role) {
  EdgeEnds ends{{ranks.begin(), ranks.end()}, std::vector(ranks.size(), 1)};
  for (const int rank : ranks) checked_node(rank, comm.size(), role);
  if (weights == MPI_UNWEIGHTED || ranks.empty()) return ends;
  if (weights == MPI_WEIGHTS_EMPTY) {
    fail(MPI_ERR_ARG, "the weights of {} edges are MPI_WEIGHTS_EMPTY", ranks.size());
  }
  required(weights, "the array of weights");
  for (int& weight : ends.weights) weight = checked_length(*weights++, "weight");
  return ends;
}

DistributedGraph::DistributedGraph(EdgeEnds sources, EdgeEnds destinations, bool weighted) noexcept
    : Topology(own_kind),
      source_weights_(std::move(sources.weights)),
      destination_weights_(std::move(destinations.weights)),
      weighted_(weighted) {
  set_neighbours(std::move(sources.ranks), std::move(destinations.ranks));
}

std::shared_ptr<const DistributedGraph> DistributedGraph::assemble(Communicator& comm,
                                                                   std::span<const int> starts,
                                                                   std::span<const int> degrees,
                                                                   const EdgeEnds& ends,
                                                                   bool weighted) {
  EdgesByRank named(static_cast<std::size_t>(comm.size()));
  std::size_t next = 0;
  for (std::size_t start = 0; start < starts.size(); ++start) {
    const int from = checked_node(starts[start], comm.size(), "source");
    for (int left = degrees[start]; left != 0; --left, ++next) {
      const Edge edge{from, ends.ranks[next], ends.weights[next]};
      named[static_cast<std::size_t>(edge.from)].push_back(edge);
      if (edge.to != edge.from) named[static_cast<std::size_t>(edge.to)].push_back(edge);
    }
  }
  EdgeEnds sources;
  EdgeEnds destinations;
  const auto add = [](EdgeEnds& list, int rank, int weight) {
    list.ranks.push_back(rank);
    list.weights.push_back(weight);
  };
  for (const std::vector<Edge>& edges : exchange_edges(comm.group(), named)) {
    for (const Edge& edge : edges) {
      if (edge.to == comm.rank()) add(sources, edge.from, edge.weight);
      if (edge.from == comm.rank()) add(destinations, edge.to, edge.weight);
    }
  }
  return std::make_shared<DistributedGraph>(std::move(sources), std::move(destinations), weighted);
}

}  // namespace isomer::mpi
