// The types of event that a tool may register for. Every element of an event is an MPI_COUNT.
#pragma once

#include <mpi.h>

#include <string_view>
#include <vector>

#include "mpi/tools/category.hpp"

namespace isomer::mpi::tools {

struct EventType {
  static constexpr Category category = Category::messages;

  std::string_view name;
  std::string_view description;
  int element_count;
  MPI_T_enum elements;
  bool needs_counting;
};

/// In the order of `events::Type`.
const std::vector<EventType>& event_types();

}  // namespace isomer::mpi::tools
