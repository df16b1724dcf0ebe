#include "collectives/announce.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <utility>

#include "checks/collectives.hpp"
#include "collectives/blocking.hpp"
#include "diagnostics/call_site.hpp"
#include "rma/runtime.hpp"
#include "strict/enabled.hpp"

namespace isomer::collectives {
namespace {

checks::Occasion submit_account(Group& group, checks::Arguments arguments, std::string_view kind,
                                const RankList& others) {
  const Envelope& name = group.name();
  const bool is_shmem = traffic_of(name.context) >= Traffic::team;
  const checks::Occasion occasion{is_shmem ? checks::Face::shmem : checks::Face::mpi, name.context,
                                  name.tag, group.count_announcement()};

  std::string call = current_call().name;
  if (call.empty()) call = "exit";  // which finalizes OpenSHMEM
  if (kind.empty()) kind = plain_form_of(call);
  const int referee = others.empty() ? group.rank_of(0) : std::min(group.rank_of(0), others[0]);
  checks::submit(
      occasion, referee, group.size() + others.size(),
      {facts_of_context(name.context).name, call, std::string(kind), std::move(arguments)});
  return occasion;
}

/// Not a plain barrier: a rank that finalized early would pair that with an ordinary one of the
/// others, which would run on without it. Collectives report calls of unlike sizes, and the size
/// here is an unlikely one.
void meet_for_the_last_time(Group& world) {
  constexpr std::array<unsigned char, 6> farewell{'l', 'e', 'a', 'v', 'e', 's'};
  std::array<unsigned char, 7> agreed{};
  std::ranges::copy(farewell, agreed.begin());
  agreed.back() = rma::never_stops() ? 0 : 1;
  allreduce(world, agreed.data(), agreed.data(), agreed.size(),
            layout::reduction_for<unsigned char>(layout::Operation::bit_and));
  if (agreed.back() == 0) rma::never_stop();
  if (std::ranges::equal(farewell, std::span(agreed).first(farewell.size()))) return;
  checks::await_verdict();
  fail("another rank is in a different collective call");
}

}  // namespace

void announce(Group& group, checks::Arguments arguments, std::string_view kind,
              const RankList& others) {
  // Another job may run without checks, or leave before its accounts are settled.
  if (group.has_guests() || processes::has_guests(others)) return;
  const checks::Occasion occasion = submit_account(group, std::move(arguments), kind, others);
  // MPI's may not block here, and so take their barrier as their first steps.
  if (strict::enabled && occasion.face == checks::Face::shmem) barrier(group);
}

void meet_at_end(Group& world, void (*flush)()) {
  std::optional<checks::Occasion> last;
  if (checks::enabled) {
    last = submit_account(world, {}, "finalize", {});
    checks::settle_accounts();
  }
  flush();
  meet_for_the_last_time(world);
  if (last && !rma::never_stops()) checks::close_accounts(*last);  // sessions may go on
}

}  // namespace isomer::collectives
