// What a rank runs oshrun for, since it has neither libdw nor the page's code.
// `diagnostics/last_words.hpp` and `diagnostics/statistics_packing.hpp` give the command lines.
#pragma once

#include "words.hpp"

namespace isomer::oshrun {

/// False if the words after the launcher's name are no such errand.
bool run_errand(const Words& words);

}  // namespace isomer::oshrun
