#include "mpi/tools/event_types.hpp"

#include "mpi/tools/enumerations.hpp"
#include "mpi/tools/tool_call.hpp"

namespace isomer::mpi::tools {
namespace {

EventType event_type(std::string_view name, const std::vector<std::string_view>& elements,
                     std::string_view description, bool needs_counting = false) {
  return {name, description, count_of(elements), add_enumeration(name, elements), needs_counting};
}

}  // namespace

const std::vector<EventType>& event_types() {
  static const auto* const list = new std::vector<EventType>{
      event_type("message_sent", {"receiver", "tag", "bytes"},
                 "A point-to-point message, or the offer of a long one, has left. It needs "
                 "counting to be on.",
                 true),
      event_type("budget_exceeded", {"sender", "unexpected_bytes"},
                 "Unexpected messages have outgrown ISOMER_UNEXPECTED_BUDGET, so a sender is told "
                 "to keep its data."),
      event_type("lane_given", {"sender"}, "A sender gets a lane of its own at this process."),
      event_type("lane_recalled", {"sender", "heir"},
                 "An idle sender is asked to give its lane up for a busy one."),
  };
  return *list;
}

}  // namespace isomer::mpi::tools
