#include "strict/lateness.hpp"

namespace isomer::strict {
namespace {

/// Longer than a time slice, so that it is enough for a rank that must wait for a core.
constexpr std::chrono::nanoseconds first_lateness = std::chrono::milliseconds(30);

/// A program with very many lines, such as a test suite, is slowed less at each.
constexpr std::int64_t sites_to_halve_it = 16;

}  // namespace

Lateness::Draw Lateness::draw(std::uintptr_t site) {
  auto found = lines_.find(site);
  if (found == lines_.end()) {
    // Only a site's offset in its page is the same in every run.
    std::seed_seq seeds{seed_ >> 32U, seed_, std::uint64_t{site % 4096}};
    const auto share = 1 + std::ssize(lines_) / sites_to_halve_it;
    found = lines_.emplace(site, Line{std::minstd_rand(seeds), share}).first;
  }
  auto& [random, share, visits] = found->second;
  const std::int64_t most = (first_lateness / ++visits / share).count();
  const std::int64_t time = std::uniform_int_distribution(most / 2, most)(random);
  return {std::chrono::nanoseconds(time), visits == 1 || random() % 2 == 0, random()};
}

}  // namespace isomer::strict
