// The shared memory through which a group's members on one node do their blocking collectives.
//
// It goes in rounds. In each, a member may fill its own cell, and then *arrives*. Arrivals are
// gathered up the node's tree, and a release comes back down. Once released, a member may read
// anybody's cell, until it arrives again. A short reduction rides on the same flags: each member
// combines its children's terms with its own on the way up, and the result comes down.
//
//     member     fills its up cell --> sets its up flag --> its parent, or the others at the top
//     released   <-- its parent's down flag, or all the up flags at the top
//
// Every line has one writer, so there is no atomic instruction. Rounds take turns at two sets of
// flags and cells. A member begins a round only when it has been released from the one before, and
// by then everybody has finished reading the set that it is about to write.
#pragma once

#include <span>
#include <utility>

#include "collectives/schedule.hpp"
#include "collectives/topology.hpp"

namespace isomer::collectives {

/// `Steps` is a `Schedule`, or `StepsInSharedMemory`. Members are named by their positions on the
/// node.
class NodeCells {
 public:
  static constexpr std::size_t cell_size = 8 * kibibyte;

  /// Longer data goes piece by piece through each member's *stage*, which belongs to no group.
  static constexpr std::size_t piece_size = 64 * kibibyte;
  static constexpr std::size_t pieces_in_a_stage = 16;

  /// Marks the round that shares out the cells, so that no call's own round passes for it.
  static constexpr std::uint32_t size_while_adding_cells = UINT32_MAX;

  /// One member's, where they are mapped here. Terms and a result that are not mapped are null.
  struct Buffers {
    std::byte* stage;
    std::byte* terms;
    std::byte* result;
  };

  NodeCells(const NodeCells&) = delete;
  NodeCells& operator=(const NodeCells&) = delete;

  const NodeTree& tree() const noexcept { return tree_; }

  /// A whole round, which gives every member's buffers, for a call on `size` bytes. They hold until
  /// `end_staging`, which follows a round that has released this member.
  virtual std::span<const Buffers> begin_staging(Schedule& schedule, std::size_t size,
                                                 const Buffer& terms, const Buffer& result) = 0;
  virtual void end_staging() noexcept = 0;

  /// Begins a round in which no cell holds more than `longest` bytes. All members give the same,
  /// and the same `size`, which is that of the call's data.
  template <class Steps>
  [[gnu::always_inline]] void begin(Steps& steps, std::size_t longest, std::size_t size) {
    const bool needs_cells = longest > sizeof Flag::data;
    if (flags_ == nullptr || (needs_cells && cells_ == nullptr)) [[unlikely]] {
      provide(needs_cells);
    }
    if (!is_released_) await_release(steps, Fit::at_most);
    stamp_ = {static_cast<std::uint32_t>(size), stamp_.round + 1};
    uses_cells_ = needs_cells;
    is_released_ = false;
  }

  [[gnu::always_inline]] Buffer cell(int member, std::size_t size) const noexcept {
    return cell(member, up, size);
  }

  /// Where a piece of `size` bytes lies in this round. Long ones go round more memory than a core's
  /// own cache holds, so that a line has left its reader's before it is written again.
  Buffer piece(const Buffers& member, std::size_t size) const noexcept {
    return {
        member.stage + stamp_.round % (size > piece_size / 2 ? pieces_in_a_stage : 2) * piece_size,
        size};
  }

  /// A member that needs nothing from this round may go on after this, unless it has children.
  template <class Steps>
  [[gnu::always_inline]] void arrive(Steps& steps) {
    for (const int child : tree_.children) await(steps, child, up, Fit::exact);
    steps.signal(flag(local_.own, up), stamp_);
    if (!tree_.children.empty()) await_release(steps);
  }

  template <class Steps>
  [[gnu::always_inline]] void await_all(Steps& steps) {
    if (!is_released_) await_release(steps);
  }

  template <class Steps>
  [[gnu::always_inline]] void await_one(Steps& steps, int member) {
    tree_.is_flat ? await(steps, member, up, Fit::exact) : await_all(steps);
  }

  template <class Steps>
  [[gnu::always_inline]] void barrier(Steps& steps, std::size_t size = 0) {
    begin(steps, 0, size);
    arrive(steps);
    await_all(steps);
  }

  /// One round, for data that fits a cell.
  template <class Steps>
  [[gnu::always_inline]] void broadcast(Steps& steps, const Buffer& data, int root) {
    begin(steps, data.size, data.size);
    if (local_.own == root) steps.copy(cell(root, data.size), data);
    arrive(steps);
    if (local_.own == root) return;
    await_one(steps, root);
    steps.copy(data, cell(root, data.size));
  }

  /// One round, for contiguous terms that fit a cell. `result` is empty on a member that gets none.
  template <class Steps>
  [[gnu::always_inline]] void reduce(Steps& steps, const Buffer& terms, const Buffer& result) {
    const std::size_t size = terms.size;
    begin(steps, size, size);
    const Buffer own = cell(local_.own, up, size);
    if (tree_.children.empty()) {
      steps.copy(own, terms);
      steps.signal(flag(local_.own, up), stamp_);
      // Our own cell is in its readers' caches by now, so the original is closer.
      const bool terms_survive = terms.origin != result.origin || local_.own <= tree_.top[1];
      if (result.size != 0) await_result(steps, terms_survive ? terms : own, result);
      return;
    }
    for (Buffer so_far = terms; const int child : tree_.children) {
      await(steps, child, up, Fit::exact);
      steps.combine(std::exchange(so_far, own), cell(child, up, size), own);
    }
    steps.signal(flag(local_.own, up), stamp_);
    await_result(steps, own, cell(local_.own, down, size));
    steps.signal(flag(local_.own, down), stamp_);
    if (result.size != 0) steps.copy(result, cell(local_.own, down, size));
  }

 protected:
  /// For each member: up and down, in each of the two sets.
  static constexpr std::size_t flags_each = 4;

  /// The node has at least two members. `topology` outlives this object.
  explicit NodeCells(const Topology& topology) noexcept
      : local_(topology.local()), tree_(topology.tree()) {}
  ~NodeCells() = default;

  /// Collective over the node: sets `flags_`, to zeroed memory, and if asked `cells_` too.
  virtual void provide(bool with_cells) = 0;

  const Peers& local() const noexcept { return local_; }

  Flag* flags_ = nullptr;
  std::byte* cells_ = nullptr;  // one for each flag

 private:
  enum Direction : std::size_t { up = 0, down = 2 };

  [[gnu::always_inline]] std::size_t index_of(int member, Direction direction) const noexcept {
    return flags_each * static_cast<std::size_t>(member) + direction + stamp_.round % 2;
  }
  [[gnu::always_inline]] Flag& flag(int member, Direction direction) const noexcept {
    return flags_[index_of(member, direction)];
  }
  [[gnu::always_inline]] Buffer cell(int member, Direction direction,
                                     std::size_t size) const noexcept {
    return {uses_cells_ ? cells_ + index_of(member, direction) * cell_size
                        : flag(member, direction).data.data(),
            size};
  }

  template <class Steps>
  [[gnu::always_inline]] void await(Steps& steps, int member, Direction direction, Fit fit) {
    steps.await((*local_.processes)[member], flag(member, direction), stamp_, fit);
  }

  template <class Steps>
  [[gnu::always_inline]] void await_those_above(Steps& steps, Fit fit) {
    if (tree_.parent != NodeTree::nobody) {
      await(steps, tree_.parent, down, fit);
    } else {
      for (const int member : tree_.top) {
        if (member != local_.own) await(steps, member, up, fit);
      }
    }
    is_released_ = true;
  }

  template <class Steps>
  [[gnu::always_inline]] void await_release(Steps& steps, Fit fit = Fit::exact) {
    await_those_above(steps, fit);
    if (!tree_.children.empty()) steps.signal(flag(local_.own, down), stamp_);
  }

  /// Those at the top all combine the same terms from left to right, and so get the same bits.
  template <class Steps>
  [[gnu::always_inline]] void await_result(Steps& steps, const Buffer& own, const Buffer& result) {
    await_those_above(steps, Fit::exact);
    if (tree_.parent != NodeTree::nobody)
      return steps.copy(result, cell(tree_.parent, down, result.size));
    const auto terms_of = [&](int member) {
      return member == local_.own ? own : cell(member, up, result.size);
    };
    for (Buffer so_far = terms_of(tree_.top[0]);
         const int member : std::span(tree_.top).subspan(1)) {
      steps.combine(std::exchange(so_far, result), terms_of(member), result);
    }
  }

  Peers local_;
  const NodeTree& tree_;
  Stamp stamp_{};
  bool is_released_ = true;  // from the current round
  bool uses_cells_ = false;  // in that round, and not just the flags' own lines
};

}  // namespace isomer::collectives
