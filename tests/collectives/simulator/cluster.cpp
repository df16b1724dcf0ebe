#include "collectives/simulator/cluster.hpp"

#include <algorithm>

namespace isomer::collectives::simulator {
namespace {

constexpr std::size_t flags_for_each = 4;
constexpr std::size_t stage_size = NodeCells::pieces_in_a_stage * NodeCells::piece_size;

class PlainCells final : public NodeCells {
 public:
  PlainCells(const Topology& topology, Cluster::NodeMemory& memory, bool maps_buffers)
      : NodeCells(topology), memory_(memory), maps_buffers_(maps_buffers) {
    static_assert(flags_for_each == flags_each);
  }

  /// A rank sees the buffers of those whose schedules have been built, so mapping takes a second
  /// pass.
  std::span<const Buffers> begin_staging(Schedule& schedule, std::size_t size, const Buffer& terms,
                                         const Buffer& result) override {
    const auto mapped = [this](const Buffer& buffer) {
      return maps_buffers_ && buffer.is_contiguous() && buffer.size != 0 ? buffer.origin : nullptr;
    };
    memory_.buffers[local().own].terms = mapped(terms);
    memory_.buffers[local().own].result = mapped(result);
    barrier(schedule, size);
    return memory_.buffers;
  }
  void end_staging() noexcept override {}

 private:
  void provide(bool /*with_cells*/) override {
    flags_ = memory_.flags.data();
    cells_ = memory_.bytes.get();
  }

  Cluster::NodeMemory& memory_;
  bool maps_buffers_;
};

}  // namespace

Cluster::NodeMemory::NodeMemory(std::size_t members)
    : flags(flags_for_each * members),
      bytes(std::make_unique_for_overwrite<std::byte[]>(flags.size() * NodeCells::cell_size +
                                                        members * stage_size)) {
  std::byte* const stages = bytes.get() + flags.size() * NodeCells::cell_size;
  for (std::size_t member = 0; member < members; ++member)
    buffers.push_back({stages + member * stage_size, nullptr, nullptr});
}

Cluster::Cluster(const std::vector<int>& node_of_each, NodeSteps steps, bool scattered)
    : ranks_(RankList::range(0, static_cast<int>(node_of_each.size()))),
      hierarchy_(
          std::make_shared<Hierarchy>(ranks_, [&](ProcessId rank) { return node_of_each[rank]; })),
      steps_(steps),
      is_scattered_(scattered),
      memories_(hierarchy_->node_count()) {}

std::unique_ptr<StoredSchedule> Cluster::schedule_of(int rank, const AddSteps& add_steps) {
  const RankList& here = hierarchy_->members_on(node_of(rank));
  const auto domain_of = [&](ProcessId other) {
    const int cache = is_scattered_ ? here.find(other) % 5 : here.find(other) / 8;
    return CacheDomain{cache / 2, cache};
  };
  const Topology topology(ranks_, rank, hierarchy_, domain_of, {false});
  auto schedule = std::make_unique<StoredSchedule>();
  if (steps_ == NodeSteps::messages || here.size() == 1) {
    add_steps({*schedule, topology, nullptr});
    return schedule;
  }
  std::unique_ptr<NodeMemory>& memory = memories_[has_one_memory_ ? 0 : node_of(rank)];
  if (!memory)
    memory =
        std::make_unique<NodeMemory>(has_one_memory_ ? hierarchy_->most_on_a_node() : here.size());
  PlainCells cells(topology, *memory, maps_buffers());
  add_steps({*schedule, topology, &cells});
  return schedule;
}

void Cluster::reset() {
  for (const auto& memory : memories_) {
    if (!memory) continue;
    for (Flag& flag : memory->flags) flag.set({});
  }
}

}  // namespace isomer::collectives::simulator
