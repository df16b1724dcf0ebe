// Which delayed operations may go, and the most disorderly sequence for them.
#pragma once

#include <vector>

#include "strict/delayed.hpp"

namespace isomer::strict {

struct Release {
  std::vector<Delayed> operations;  // in the order to carry them out
  std::size_t newest = 0;           // the place of the one that was started last
};

/// Moves the selected operations out of `queue`, which has the oldest first, with all that they
/// must follow. The target of the newest comes first. At each target the newest comes first, as far
/// as `Order` allows.
Release take_release(std::vector<Delayed>& queue,
                     const std::function<bool(const Delayed&)>& selects);

}  // namespace isomer::strict
