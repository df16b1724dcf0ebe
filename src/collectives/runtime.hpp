// Starts and stops all that lies below the faces.
#pragma once

#include "rma/runtime.hpp"

namespace isomer::collectives {

/// As those of rma/runtime.hpp. A face drops its groups before the second.
void attach(rma::Threading threading, rma::Start start = rma::Start::with_job);
void detach();

/// Gives back all that is kept for processes of other jobs that have left and are no longer named.
void forget_idle_guests();

}  // namespace isomer::collectives
