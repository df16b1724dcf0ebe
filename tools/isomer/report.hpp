// A survey, for people to read.
#pragma once

#include <string>

#include "survey.hpp"

namespace isomer {

std::string survey_as_text(const Survey& survey);
std::string survey_as_svg(const Survey& survey);

/// Such as "put 128KiB" and "7.31 us".
std::string label_of(const Trial& trial);
std::string format_time(double nanoseconds);

}  // namespace isomer
