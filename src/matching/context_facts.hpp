// What a context id stands for.
#pragma once

#include <string>
#include <vector>

#include "matching/key.hpp"

namespace isomer {

/// The lowest bits of a context id. A communicator has a run of contexts, one for each of the first
/// five: the program's tags span all of `int`, and some constructors take one, so no tag could tell
/// them apart. The others carry the collectives of groups that are no communicators.
enum class Traffic : std::uint8_t {
  program,
  collective,
  create_group,
  intercomm_create,
  from_group,
  window,  // or a file
  team,
  active_set,
};
constexpr matching::ContextId kinds_of_traffic = 8;

constexpr Traffic traffic_of(matching::ContextId context) noexcept {
  return static_cast<Traffic>(context % kinds_of_traffic);
}

/// For reports.
struct ContextFacts {
  std::string name = "a communicator";
  std::vector<int> senders{};  // the processes that a source stands for
};
ContextFacts facts_of_context(matching::ContextId context, int source = 0);

/// For a context of `Traffic::window` that is not a window's. An empty name ends that.
void name_context(matching::ContextId context, std::string name);

/// While it lives, this thread's collectives in that context go by `name`. A window has no context
/// of its own where it can use its communicator's.
class BorrowedContext {
 public:
  BorrowedContext(matching::ContextId borrowed, const std::string& borrower) noexcept;
  ~BorrowedContext();
  BorrowedContext(const BorrowedContext&) = delete;
  BorrowedContext& operator=(const BorrowedContext&) = delete;

  const matching::ContextId context;
  const std::string& name;
};

/// Only MPI knows those of a communicator, and sets this.
extern ContextFacts (*facts_of_communicator)(matching::ContextId context, int source);

}  // namespace isomer
