#include "collectives/arena_cells.hpp"

#include "collectives/algorithms/algorithms.hpp"
#include "collectives/blocking_schedule.hpp"
#include "symmetric_heap/shared_place.hpp"
#include "util/immortal.hpp"

#include <array>

namespace isomer::collectives {
namespace {

/// As many as threads have used at once. Guarded by the progress lock.
Immortal<std::vector<arena::Block>> spare_stages;

arena::Block take_stage() {
  const ProgressGuard guard;
  if (spare_stages->empty()) {
    spare_stages->reserve(spare_stages->capacity() + 1);  // so that giving it back cannot fail
    return arena::Block(NodeCells::pieces_in_a_stage * NodeCells::piece_size, arena::Contents::any);
  }
  arena::Block stage = std::move(spare_stages->back());
  spare_stages->pop_back();
  return stage;
}

std::optional<symmetric::Place> place_of(const Buffer& buffer) noexcept {
  return buffer.is_contiguous() && buffer.size != 0 ? find_shared(buffer.origin, buffer.size)
                                                    : std::nullopt;
}

}  // namespace

std::span<const NodeCells::Buffers> ArenaCells::begin_staging(Schedule& schedule, std::size_t size,
                                                              const Buffer& terms,
                                                              const Buffer& result) {
  struct Places {
    std::size_t stage;
    std::size_t size;  // of the terms
    std::optional<symmetric::Place> terms;
    std::optional<symmetric::Place> result;
  };
  static_assert(sizeof(Places) <= sizeof Flag::data);
  if (stage_.offset() == 0) stage_ = take_stage();
  const Places own{stage_.offset(), terms.size, place_of(terms), place_of(result)};
  begin(schedule, sizeof own, size);
  copy_bytes(cell(local().own, sizeof own).origin, bytes_of(own));
  arrive(schedule);
  await_all(schedule);

  buffers_.clear();
  for (int member = 0; member < local().size(); ++member) {
    const auto theirs = load_unaligned<Places>(cell(member, sizeof own).origin);
    const ProcessId process = local()[member];
    const auto map = [&](const std::optional<symmetric::Place>& place) {
      return place ? map_shared(*place, theirs.size, process) : nullptr;
    };
    buffers_.push_back(
        {arena::base_of(process) + theirs.stage, map(theirs.terms), map(theirs.result)});
  }
  return buffers_;
}

void ArenaCells::end_staging() noexcept {
  if (stage_.offset() == 0) return;
  const ProgressGuard guard;
  spare_stages->push_back(std::move(stage_));
}

void ArenaCells::release_spare_stages() noexcept { spare_stages->clear(); }

void ArenaCells::provide(bool with_cells) {
  const std::size_t count = flags_each * static_cast<std::size_t>(local().size());
  const bool is_host = local().own == 0;
  if (!block_) {
    // Of an unlikely size, or a host that is in another call by mistake could pass its data for
    // this.
    std::array<std::byte, sizeof(std::size_t) + 3> place{};
    if (is_host)
      copy_bytes(place.data(),
                 bytes_of(arena::CommonBlock::make(count * sizeof(Flag), local().size())));
    BlockingSchedule schedule(envelope_);
    knomial_broadcast(schedule, local(), Buffer::of(ConstBytes(place)), 0);
    schedule.finish();
    flags_ = block_.emplace(local()[0], load_unaligned<std::size_t>(place.data())).data<Flag>();
  }
  if (!with_cells) return;
  StepsInSharedMemory steps{envelope_.context};
  begin(steps, sizeof(std::size_t), size_while_adding_cells);
  std::byte* const offset = cell(0, sizeof(std::size_t)).origin;
  if (is_host) copy_bytes(offset, bytes_of(block_->extend(count * cell_size)));
  arrive(steps);
  await_all(steps);
  cells_ = arena::base_of(local()[0]) + load_unaligned<std::size_t>(offset);
}

}  // namespace isomer::collectives
