#include "diagnostics/events.hpp"

namespace isomer::events {

std::atomic<Listener> listener{nullptr};

}  // namespace isomer::events
