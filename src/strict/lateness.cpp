#include "strict/lateness.hpp"

namespace isomer::strict {
namespace {

/// Longer than a time slice, so that it is enough for a rank that must wait for a core.
constexpr std::chrono::nanoseconds first_lateness = std::chrono::milliseconds(30);

/// A program with very many lines, such as a test suite, is slowed less at each.
constexpr std::int64_t sites_to_halve_it = 16;

}  // namespace

Lateness::Lateness(std::uint64_t seed, int rank)
    : random_(seed << 32U | static_cast<unsigned>(rank)) {}

Lateness::Draw Lateness::draw(std::uintptr_t site) {
  const std::int64_t visit = ++visits_[site];
  const auto sites = static_cast<std::int64_t>(visits_.size());
  const std::int64_t most = (first_lateness / visit / (1 + sites / sites_to_halve_it)).count();
  const std::int64_t time = std::uniform_int_distribution(most / 2, most)(random_);
  return {std::chrono::nanoseconds(time), visit == 1 || random_() % 2 == 0, random_()};
}

}  // namespace isomer::strict
