// The compiler's whole command line: where Isomer's flags go among the user's.
#pragma once

#include "installation.hpp"
#include "request.hpp"

namespace isomer::wrapper {

/// Whether the compiler would link, given these arguments. `mpicc -show` alone stands for a link.
bool links(const Request& request);

/// Isomer's folders are searched after the project's own, and before another MPI's or OpenSHMEM's.
Words compile_command(const Request& request, const Installation& installation);

/// The same, with the libraries last. Isomer's run path is the first.
Words link_command(const Request& request, const Installation& installation);

}  // namespace isomer::wrapper
