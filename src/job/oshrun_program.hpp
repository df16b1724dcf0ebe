// The oshrun that is installed with this library, as a program that a rank runs.
#pragma once

#include <sys/types.h>

#include <string>
#include <vector>

#include "platform/descriptor.hpp"

namespace isomer::job {

std::string oshrun_path();

/// Starts it as a child, with `input` for its standard input.
pid_t start_oshrun(std::vector<std::string> arguments, const Descriptor& input);

}  // namespace isomer::job
