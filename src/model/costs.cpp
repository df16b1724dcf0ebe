#include "model/costs.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "model/algorithms.hpp"
#include "model/network_costs.hpp"

namespace isomer::model {
namespace {

/// A member's data lies in the line of its flag up to this size.
constexpr double bytes_beside_a_flag = 56;

/// A longer put is lent to the network, so its signal cannot ride in the same batch.
constexpr double longest_batched_put = 32768;

/// A get is answered in pieces of 32 KiB, of which a batch holds three.
constexpr double bytes_in_a_batch = 3 * 32768;

/// Fitted: a lane's slot takes a little longer to cross than a lone flag.
constexpr double lines_for_a_slot = 1.15;

/// MPI_Send and its like run about four times the instructions of a put.
constexpr double calls_in_an_mpi_call = 4;

/// `formula_table` says the same in words.
class Costs {
 public:
  Costs(const Shape& shape, const Tuning& tuning) noexcept
      : tuning_(tuning),
        machine_(tuning.parameters),
        size_(shape.size),
        bytes_(static_cast<double>(shape.size)),
        ranks_(shape.ranks),
        nodes_(shape.nodes),
        members_((shape.ranks + shape.nodes - 1) / shape.nodes) {}

  double on_a_node(Operation operation) const noexcept {
    const double copy = bytes_ * machine_.copy_byte;
    switch (operation) {
      case Operation::put: return machine_.call + copy + machine_.line;
      case Operation::get: return machine_.call + copy;
      case Operation::atomic: return std::max(machine_.call, machine_.atomic);
      case Operation::flush: return machine_.call + copy + machine_.atomic;
      case Operation::lock: return 5 * machine_.call + 3 * machine_.atomic;
      case Operation::eager_send:
        // A longer payload lies apart from its slot, and is asked for once that has been seen.
        return mpi_call() + (lines_for_a_slot + (bytes_ > 32 ? 1 : 0)) * machine_.line +
               2 * staged(bytes_);
      case Operation::long_send: return staged_send();
      case Operation::fence:
      case Operation::barrier: return node_round();
      case Operation::broadcast: return node_broadcast();
      case Operation::reduce: return node_reduction();
    }
    return 0;
  }

  double between_nodes(Operation operation) const noexcept {
    switch (operation) {
      case Operation::put: return hop(bytes_) + (bytes_ > longest_batched_put ? machine_.gap : 0);
      case Operation::get: return hop(0) + batched_answer();
      case Operation::atomic:
      case Operation::flush: return hop(0) + hop(bytes_);
      case Operation::lock: return 4 * hop(0);
      case Operation::eager_send: return hop(bytes_);
      case Operation::long_send: return 2 * hop(0) + hop(bytes_);
      case Operation::fence:
      case Operation::barrier: return 2 * node_round() + among_leaders(Collective::barrier, 0);
      case Operation::broadcast:
        return among_leaders(Collective::broadcast, size_) + node_broadcast();
      case Operation::reduce:
        return node_reduction() + among_leaders(Collective::allreduce, size_) + node_broadcast();
    }
    return 0;
  }

 private:
  double mpi_call() const noexcept { return calls_in_an_mpi_call * machine_.call; }
  double staged(double bytes) const noexcept { return bytes * machine_.staged_byte; }

  double hop(double bytes) const noexcept { return one_way(machine_, bytes); }

  double batched_answer() const noexcept {
    return hop(bytes_) + bytes_ * machine_.copy_byte +
           std::floor(bytes_ / bytes_in_a_batch) * machine_.gap;
  }

  /// An offer and a request. Then each piece is copied out while the next is copied in.
  double staged_send() const noexcept {
    const double piece = std::min(bytes_, static_cast<double>(tuning_.staged_piece(size_)));
    // Beyond the cores' own caches, both copies draw on the one that they share.
    const bool spills = 3 * bytes_ > machine_.cache_size;  // a rank's two buffers, and the pieces
    return 2 * mpi_call() + 3 * machine_.line +
           std::max(staged(bytes_ + piece), spills ? 2 * bytes_ * machine_.spilled_byte : 0);
  }

  /// Up and down a tree of flags, but for its top, whose members each read all the others'.
  double node_round() const noexcept {
    if (members_ == 1) return 0;
    double time = mpi_call();
    int top = members_;
    for (; top > widest_node_level; top = (top + widest_node_level - 1) / widest_node_level) {
      time += 2 * (machine_.line + (widest_node_level - 2) * machine_.contention);
    }
    return time + machine_.line + (top - 2) * machine_.contention;
  }

  /// Longer data lies apart, and its first line is asked for only once the round has been seen.
  double round_with_data() const noexcept {
    return node_round() + mpi_call() + (bytes_ > bytes_beside_a_flag ? machine_.line : 0);
  }

  double node_broadcast() const noexcept {
    if (members_ == 1) return 0;
    return round_with_data() + 2 * staged(bytes_);
  }

  double node_reduction() const noexcept {
    if (members_ == 1) return 0;
    const double combine = bytes_ * machine_.combine_byte;
    if (members_ > 3 &&
        size_ * std::min(members_, widest_node_level) > tuning_.longest_whole_reduction) {
      return node_round() + 2 * round_with_data() + 3 * staged(bytes_) + combine;
    }
    // Another member's terms are combined as they come from its cache.
    return round_with_data() + staged(bytes_) +
           (std::min(members_, widest_node_level) - 1) * std::max(staged(bytes_), combine);
  }

  /// Nodes beyond a power of two hand their terms in first, and get the result last.
  double doubling_steps() const noexcept {
    const auto nodes = static_cast<unsigned>(nodes_);
    return std::bit_width(nodes) - 1 + (std::has_single_bit(nodes) ? 0 : 2);
  }

  /// The part between the nodes' leaders.
  double among_leaders(Collective collective, std::size_t size) const noexcept {
    const Decision choice = choose_algorithm(collective, {size, ranks_, nodes_, members_}, tuning_);
    // Messages that cross take longer than one alone: over TCP, by about one overhead.
    const bool crosses = collective != Collective::broadcast;
    return choice.time + (crosses ? doubling_steps() * machine_.overhead : 0);
  }

  const Tuning& tuning_;
  const Parameters& machine_;
  std::size_t size_;
  double bytes_;
  int ranks_;
  int nodes_;
  int members_;  // ranks on the fullest node
};

constexpr auto formula_table = std::to_array<Formulas>({
    {"call + s*copy_byte + line", "H(s), + g above 32KiB"},
    {"call + s*copy_byte", "H(0) + H(s) + s*copy_byte + floor(s/96KiB)*g"},
    {"max(call, atomic)", "H(0) + H(s)"},
    {"call + s*copy_byte + atomic", "H(0) + H(s)"},
    {"R", "2*R + A + D*o"},
    {"5*call + 3*atomic", "4*H(0)"},
    {"4*call + 1.15*line + 2*s*staged_byte, + line above 32 bytes", "H(s)"},
    {"8*call + 3*line + (s + piece)*staged_byte, at least 2*s*spilled_byte above cache_size/3",
     "2*H(0) + H(s)"},
    {"R", "2*R + A + D*o"},
    {"P + 2*s*staged_byte", "A + a node's broadcast"},
    {"P + s*(staged_byte + (p - 1)*max(staged_byte, combine_byte))",
     "A + D*o + a node's reduce and broadcast"},
});
static_assert(formula_table.size() == operation_names.size());

}  // namespace

double cost(Operation operation, const Shape& shape, const Tuning& tuning) noexcept {
  const Costs costs(shape, tuning);
  return shape.nodes == 1 ? costs.on_a_node(operation) : costs.between_nodes(operation);
}

Formulas formulas_of(Operation operation) noexcept {
  return formula_table[static_cast<std::size_t>(operation)];
}

std::string_view formula_legend() noexcept {
  return "s     bytes, among p ranks on each of n nodes\n"
         "H(s)  L + 2*o + s*G: one message between nodes\n"
         "R     4*call + line + (p - 2)*contention: one round on a node, for p from 2 to 8\n"
         "P     R + 4*call, and a line more above 56 bytes: a round that carries data\n"
         "D     floor(log2 n) steps of doubling, and 2 more unless n is a power of two\n"
         "A     the time of the algorithm between nodes: see isomer model --ranks\n"
         "Reductions beyond the thresholds above are split into slices, and cost less.\n";
}

}  // namespace isomer::model
