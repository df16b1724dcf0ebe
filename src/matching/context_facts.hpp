// What reports say of a context. Only the layer that has made it knows.
#pragma once

#include <string>
#include <vector>

#include "matching/key.hpp"

namespace isomer {

struct ContextFacts {
  std::string name = "a communicator";
  bool is_internal = false;
  std::vector<int> senders{};  // the processes that a source stands for
};

/// MPI sets this.
extern ContextFacts (*facts_of_context)(matching::ContextId context, int source);

}  // namespace isomer
