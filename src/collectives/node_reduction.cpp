// Reduction on a node. Short terms go up the node's tree. Longer ones are split: each member
// combines one slice of everybody's, so all cores work, and none reads more than three times its
// own terms. Where every buffer is mapped they are read and written in place. Each way has a twin
// that goes by messages, and combines in the same order.
#include <algorithm>
#include <numeric>
#include <vector>

#include "collectives/algorithms/algorithms.hpp"
#include "collectives/node_steps.hpp"
#include "diagnostics/statistics.hpp"

namespace isomer::collectives {
namespace {

/// With so few members, to read all of each other's terms costs no more than slices, and saves a
/// round.
constexpr int most_who_combine_all = 3;

/// What is combined in place stays in the first-level cache until it is stored.
constexpr std::size_t longest_batch = 8 * kibibyte;

class NodeReduction {
 public:
  NodeReduction(const Call& call, const Buffer& terms, const Buffer& result, int root)
      : schedule_(call.schedule),
        cells_(call.cells),
        tree_(call.topology.tree()),
        local_(call.topology.local()),
        terms_(terms),
        result_(result),
        root_(root) {}

  void long_in_shared_memory() {
    buffers_ = cells_->begin_staging(schedule_, terms_.size, terms_, result_);
    bool is_mapped = true;
    for (int member = 0; member < local_.size(); ++member) {
      is_mapped &= buffers_[member].terms != nullptr &&
                   (!is_for(member) || buffers_[member].result != nullptr);
    }
    if (is_mapped) {
      combine_in_place();
    } else {
      for_each_piece({0, terms_.size}, NodeCells::piece_size, [this](Slice piece) {
        local_.size() <= most_who_combine_all ? combine_all_of(piece) : combine_slice_of(piece);
      });
    }
    cells_->barrier(schedule_, terms_.size);
    cells_->end_staging();
  }

  void short_by_messages() {
    if (tree_.is_flat && root_ == everyone && local_.size() <= most_who_combine_all) {
      for (const int member : tree_.top) {
        if (member != local_.own) schedule_.send(local_[member], terms_);
      }
      return receive_and_combine(tree_.top, terms_, result_);
    }
    const int collector = tree_.is_flat && root_ != everyone ? root_ : 0;
    const Buffer so_far = gather_subtree();
    if (local_.own != collector) {
      schedule_.send(local_[tree_.parent != NodeTree::nobody ? tree_.parent : collector], so_far);
      schedule_.end_round();
    }
    const bool needs_room = local_.own == collector && !is_for(collector);
    const Buffer total = needs_room ? schedule_.temporary(terms_.size) : result_;
    if (local_.own == collector) receive_and_combine(tree_.top, so_far, total);
    if (root_ == everyone) return knomial_broadcast(schedule_, local_, total, collector);
    if (needs_room) schedule_.send(local_[root_], total);
    if (local_.own == root_ && root_ != collector) schedule_.receive(local_[collector], total);
    schedule_.end_round();
  }

  void long_by_messages() {
    std::vector<int> members(static_cast<std::size_t>(local_.size()));
    std::iota(members.begin(), members.end(), 0);
    // So that no inbox is everybody's first.
    std::rotate(members.begin(), members.begin() + local_.own, members.end());
    const std::vector<int> others(members.begin() + 1, members.end());
    std::ranges::sort(members);

    for (const int member : others)
      schedule_.send(local_[member], part(terms_, slice_for(member, terms_.size)));
    const Slice own = slice_for(local_.own, terms_.size);
    const Buffer total = is_for(local_.own) ? part(result_, own) : schedule_.temporary(own.size);
    receive_and_combine(members, part(terms_, own), total);
    for (const int member : others) {
      if (is_for(local_.own))
        schedule_.receive(local_[member], part(result_, slice_for(member, terms_.size)));
      if (is_for(member)) schedule_.send(local_[member], total);
    }
    schedule_.end_round();
  }

 private:
  bool is_for(int member) const noexcept { return root_ == everyone || root_ == member; }
  std::size_t element_size() const noexcept { return schedule_.reduction.element_size; }
  Slice slice_for(int member, std::size_t size) const noexcept {
    return slice_of(member, local_.size(), size, element_size());
  }

  template <class Visit>
  void for_each_piece(Slice whole, std::size_t longest, Visit visit) const {
    const std::size_t step = std::max(longest / element_size(), std::size_t{1}) * element_size();
    for (std::size_t done = 0; done < whole.size; done += step)
      visit(Slice{whole.start + done, std::min(step, whole.size - done)});
  }

  /// Only the first two of the terms may be `out` itself.
  template <class TermsOf>
  void combine_from_left(int count, TermsOf terms_of, const Buffer& out) {
    for (int next = 1; next < count; ++next)
      schedule_.combine(next == 1 ? terms_of(0) : out, terms_of(next), out);
  }

  void combine_in_place() {
    const Buffer batch = schedule_.temporary(std::max(longest_batch, element_size()));
    for_each_piece(slice_for(local_.own, terms_.size), longest_batch, [&](Slice piece) {
      const Buffer total{batch.origin, piece.size};
      combine_from_left(
          local_.size(), [&](int member) { return part({buffers_[member].terms}, piece); }, total);
      for (int member = 0; member < local_.size(); ++member) {
        if (is_for(member)) schedule_.copy(part({buffers_[member].result}, piece), total);
      }
    });
  }

  Buffer staged(int member, std::size_t size) const noexcept {
    return cells_->piece(buffers_[member], size);
  }

  void stage(Slice piece) {
    cells_->begin(schedule_, 0, terms_.size);
    schedule_.copy(staged(local_.own, piece.size), part(terms_, piece));
    cells_->arrive(schedule_);
  }

  void combine_all_of(Slice piece) {
    stage(piece);
    if (!is_for(local_.own)) return;
    cells_->await_all(schedule_);
    // Our own stage is in its readers' caches by now, so the original is closer.
    const bool terms_survive = terms_.origin != result_.origin || local_.own < 2;
    const auto terms_of = [&](int member) {
      return member == local_.own && terms_survive ? part(terms_, piece)
                                                   : staged(member, piece.size);
    };
    combine_from_left(local_.size(), terms_of, part(result_, piece));
  }

  void combine_slice_of(Slice piece) {
    stage(piece);
    cells_->await_all(schedule_);
    const Slice own = slice_for(local_.own, piece.size);
    const std::ptrdiff_t slot = staged(0, piece.size).origin - buffers_[0].stage;
    cells_->begin(schedule_, 0, terms_.size);
    combine_from_left(local_.size(),
                      [&](int member) { return part({buffers_[member].stage + slot}, own); },
                      {staged(local_.own, piece.size).origin, own.size});
    cells_->arrive(schedule_);
    if (!is_for(local_.own)) return;
    cells_->await_all(schedule_);
    for (int member = 0; member < local_.size(); ++member) {
      schedule_.copy(part(part(result_, piece), slice_for(member, piece.size)),
                     staged(member, piece.size));
    }
  }

  /// Ends the round. `members` are in the order of their terms, and this one is among them.
  void receive_and_combine(std::span<const int> members, const Buffer& own, const Buffer& out) {
    const auto position =
        static_cast<std::size_t>(std::ranges::find(members, local_.own) - members.begin());
    const bool own_survives = own.origin != out.origin || position < 2;
    const Buffer all = schedule_.temporary((members.size() - (own_survives ? 1 : 0)) * own.size);
    const auto terms_of = [&](std::size_t index) {
      if (index == position && own_survives) return own;
      return part(all,
                  {(index > position && own_survives ? index - 1 : index) * own.size, own.size});
    };
    for (std::size_t index = 0; index < members.size(); ++index) {
      index == position ? schedule_.copy(terms_of(index), own)
                        : schedule_.receive(local_[members[index]], terms_of(index));
    }
    schedule_.end_round();
    combine_from_left(static_cast<int>(members.size()), terms_of, out);
  }

  Buffer gather_subtree() {
    if (tree_.children.empty()) return terms_;
    std::vector<int> family{local_.own};
    family.insert(family.end(), tree_.children.begin(), tree_.children.end());
    const Buffer total = schedule_.temporary(terms_.size);
    receive_and_combine(family, terms_, total);
    return total;
  }

  Schedule& schedule_;
  NodeCells* cells_;
  const NodeTree& tree_;
  Peers local_;
  Buffer terms_;
  Buffer result_;
  int root_;
  std::span<const NodeCells::Buffers> buffers_;
};

}  // namespace

void node_reduce(const Call& call, const Buffer& terms, const Buffer& result, int root) {
  auto& [schedule, topology, cells] = call;
  if (topology.local().size() == 1) return schedule.copy(result, terms);
  const bool is_short = is_short_reduction(topology.tree(), terms.size, schedule.reduction);
  NodeReduction reduction(call, terms, result, root);
  if (cells == nullptr || schedule.reduction.element_size > NodeCells::piece_size) {
    return is_short ? reduction.short_by_messages() : reduction.long_by_messages();
  }
  if (statistics::is_on()) statistics::count(statistics::Path::node_cells, terms.size);
  is_short ? cells->reduce(schedule, terms, result) : reduction.long_in_shared_memory();
}

}  // namespace isomer::collectives
