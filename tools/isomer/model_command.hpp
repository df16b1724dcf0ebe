// isomer model: measures the machine, and sets the model's predictions beside measurements.
#pragma once

#include "words.hpp"

namespace isomer {

void run_model_command(const Words& arguments);

}  // namespace isomer
