#include "mpi/sessions/session.hpp"

#include <strings.h>

#include <algorithm>

#include "job/job.hpp"
#include "job/processes.hpp"
#include "job/services.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/errors/boundary.hpp"

namespace isomer::mpi {

Session::Session()
    : HandlerOwner(kind, nullptr),
      sets_{{"mpi://WORLD", RankList::range(processes::of_rank(0), job::size())},
            {"mpi://SELF", RankList::range(processes::self(), 1)}} {}

std::vector<Session::ProcessSet> Session::process_sets() {
  const std::lock_guard lock(sets_mutex_);
  for (const job::ProcessSet& set : job::process_sets()) {
    if (std::ranges::count(sets_, set.name, &ProcessSet::name) == 0)
      sets_.push_back({set.name, set.ranks});
  }
  return sets_;
}

std::optional<RankList> Session::find_process_set(std::string_view name) {
  // The standard itself spells its two in either case.
  for (const ProcessSet& set : process_sets()) {
    const bool ignores_case = set.name.starts_with("mpi://");
    if (ignores_case ? strcasecmp(set.name.c_str(), std::string(name).c_str()) == 0
                     : set.name == name)
      return set.processes;
  }
  return std::nullopt;
}

Session& session_of(MPI_Session handle) {
  if (auto* const session = Object::behind<Session>(handle)) return *session;
  fail_handle({MPI_ERR_SESSION, "session", "MPI_SESSION_NULL"}, handle, MPI_SESSION_NULL);
}

int handle_error(const char* call, MPI_Session session, const std::exception& error) {
  return deliver(call, current_phase == Phase::running ? Object::behind<Session>(session) : nullptr,
                 error);
}

}  // namespace isomer::mpi
