#include "model/tuning.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "model/network_costs.hpp"
#include "util/bytes.hpp"

namespace isomer::model {
namespace {

/// A staged piece costs each side a message, a line for its slot, and its copy's start.
constexpr double lines_for_a_piece = 3;

std::size_t within(double bytes, std::size_t least, std::size_t most) noexcept {
  if (!(bytes > static_cast<double>(least))) return least;
  if (bytes >= static_cast<double>(most)) return most;
  return round_down(static_cast<std::size_t>(bytes), kibibyte);
}

}  // namespace

Tuning job_tuning{Parameters{}};

Tuning::Tuning(const Parameters& machine) noexcept
    // A round trip, against the two copies more that an unexpected message takes. Programs may
    // count on 32 KiB, and a batch holds little more than 126.
    : network_eager_limit(
          within(2 * one_way(machine) / (2 * machine.copy_byte), 32 * kibibyte, 126 * kibibyte)),
      // The same trade. What is shorter is one message.
      shortest_rdma_with_round_trip(
          within(2 * one_way(machine) / (2 * machine.copy_byte), kibibyte, 32 * kibibyte)),
      // The system call, against the second copy. If that is the cheaper, only a target that may be
      // computing makes the kernel worth while.
      shortest_kernel_copy(within(
          machine.kernel_call / std::max(2 * machine.staged_byte - machine.kernel_byte, 1e-9),
          4 * kibibyte, 256 * kibibyte)),
      longest_piece(std::bit_floor(within(machine.cache_size / 16, 4 * kibibyte, 32 * kibibyte))),
      // A shared cache is some thirty times a core's own, and must hold the source too.
      shortest_uncached(within(24 * machine.cache_size, mebibyte, gibibyte)),
      // A second round of flags and its barrier, against reading every member's terms.
      longest_whole_reduction(
          within(12 * machine.line / machine.staged_byte, 4 * kibibyte, 64 * kibibyte)),
      parameters(machine) {}

/// With pieces of p bytes a transfer takes (size + p) * staged_byte + size / p * piece_cost, which
/// is least at this p.
std::size_t Tuning::staged_piece(std::size_t size) const noexcept {
  const double piece_cost = lines_for_a_piece * parameters.line;
  const double best = std::sqrt(static_cast<double>(size) * piece_cost / parameters.staged_byte);
  return std::bit_floor(within(best * std::sqrt(2.0), 4 * kibibyte, longest_piece));
}

int Tuning::broadcast_radix(std::size_t size, int nodes) const noexcept {
  constexpr int widest = 64;
  int best = 2;
  double least = HUGE_VAL;
  for (int radix = 2; radix <= std::min(nodes, widest); ++radix) {
    const auto bytes = static_cast<double>(size);
    const double time =
        through_tree(nodes, radix, between_sends(parameters, bytes), one_way(parameters, bytes));
    if (time < least) {
      least = time;
      best = radix;
    }
  }
  return best;
}

void adopt(const Parameters& machine) noexcept { job_tuning = Tuning(machine); }

}  // namespace isomer::model
