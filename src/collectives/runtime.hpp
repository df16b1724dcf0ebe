// Starts and stops all that lies below the faces.
#pragma once

#include "rma/runtime.hpp"

namespace isomer::collectives {

/// A face calls this when it is initialised. The first call is collective over the job.
void attach(rma::Threading threading);

/// A face calls this after its last barrier, once its groups are dropped. The last call stops the
/// runtime, which a later `attach` starts again.
void detach();

}  // namespace isomer::collectives
