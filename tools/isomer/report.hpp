// A survey, for people to read.
#pragma once

#include <string>

#include "survey.hpp"

namespace isomer {

/// The algorithm that each collective takes at several sizes, and the formulas that choose it.
std::string algorithms_as_text(int ranks, int nodes, const model::Tuning& tuning);

std::string survey_as_text(const Survey& survey);
std::string survey_as_svg(const Survey& survey);

/// Such as "put 128KiB" and "7.31 us".
std::string label_of(const Trial& trial);
std::string format_time(double nanoseconds);

}  // namespace isomer
