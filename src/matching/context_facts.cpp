#include "matching/context_facts.hpp"

namespace isomer {

ContextFacts (*facts_of_context)(matching::ContextId, int) = [](matching::ContextId, int) {
  return ContextFacts{};
};

}  // namespace isomer
