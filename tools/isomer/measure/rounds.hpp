// A host may move virtual cores apart, or change their pace, from one moment to the next. So each
// short round samples everything, and only rounds in like conditions are compared.
#pragma once

#include <span>

#include "trials.hpp"

namespace isomer::measure {

struct Round {
  double hop_before = 0;
  double hop_after = 0;
  Figures figures;
  double pace = 0;  // the longest that a fixed loop took on either core, before or after
};

/// Each figure's median over the largest set of rounds whose conditions are alike, or over all
/// rounds if the conditions changed within every one. All rounds hold the same figures.
Figures medians_of_like_rounds(std::span<const Round> rounds);

}  // namespace isomer::measure
