// Puts a stack into words.
#pragma once

#include <string>

#include "process_code.hpp"

namespace isomer::oshrun {

/// A line for each frame up to `main`. Each starts with a line end.
std::string describe_stack(const Stack& stack);

/// The innermost frame of the program's own, such as "in relax at heat.c:12", or "in main at
/// heat.c:40, inside fread". Empty for an empty stack.
std::string describe_position(const Stack& stack);

}  // namespace isomer::oshrun
