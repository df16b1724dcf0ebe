#include "measure/rounds.hpp"

#include <algorithm>
#include <vector>

namespace isomer::measure {
namespace {

constexpr double widest_like_ratio = 1.25;
constexpr double widest_like_pace = 1.2;

/// Those whose conditions are like `best`'s, and no better.
std::vector<const Round*> rounds_from(const Round& best, std::span<const Round> rounds) {
  const double least_hop = std::min(best.hop_before, best.hop_after);
  std::vector<const Round*> like;
  for (const Round& round : rounds) {
    if (round.pace < best.pace || round.pace > best.pace * widest_like_pace) continue;
    const auto [least, most] = std::minmax(round.hop_before, round.hop_after);
    if (least >= least_hop && most <= least_hop * widest_like_ratio) like.push_back(&round);
  }
  return like;
}

}  // namespace

Figures medians_of_like_rounds(std::span<const Round> rounds) {
  std::vector<const Round*> chosen;
  for (const Round& round : rounds) {
    auto like = rounds_from(round, rounds);
    if (like.size() > chosen.size()) chosen = std::move(like);
  }
  if (chosen.empty()) {
    for (const Round& round : rounds) chosen.push_back(&round);
  }

  std::map<std::string, std::vector<double>> samples;
  for (const Round* const round : chosen) {
    for (const auto& [name, value] : round->figures) samples[name].push_back(value);
  }
  Figures medians;
  for (auto& [name, values] : samples) {
    std::ranges::sort(values);
    medians[name] = (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
  }
  return medians;
}

}  // namespace isomer::measure
