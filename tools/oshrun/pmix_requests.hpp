// The launcher's answers to what ranks ask of their PMIx server.
#pragma once

#include <pmix_server.h>

#include "jobs.hpp"

namespace isomer::oshrun {

/// PMIx calls these on its own thread, one at a time.
pmix_server_module_t request_handlers(Jobs& jobs);

}  // namespace isomer::oshrun
