#include "matching/context_facts.hpp"

namespace isomer {

ContextFacts (*facts_of_communicator)(matching::ContextId, int) = [](matching::ContextId, int) {
  return ContextFacts{};
};

ContextFacts facts_of_context(matching::ContextId context, int source) {
  // The source of any message but the program's own is its sender's process id.
  switch (traffic_of(context)) {
    case Traffic::program: return facts_of_communicator(context, source);
    case Traffic::window: return {"a window", {source}};
    case Traffic::team: return {"a team", {source}};
    case Traffic::active_set: return {"an active set", {source}};
    default: return {facts_of_communicator(context - context % kinds_of_traffic, 0).name, {source}};
  }
}

}  // namespace isomer
