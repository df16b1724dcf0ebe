#include "checks/collectives.hpp"

#include <chrono>
#include <map>
#include <set>
#include <utility>

#include "diagnostics/call_site.hpp"
#include "job/job.hpp"
#include "progress/wait.hpp"
#include "settings/settings.hpp"
#include "transport/endpoint.hpp"
#include "util/error.hpp"

namespace isomer::checks {

bool enabled = false;

namespace {

constexpr std::chrono::seconds patience_for_verdict{1};

struct Note {
  enum class Kind : std::uint8_t { account, part, question, answer };

  Kind kind;
  int members = 0;
  Occasion occasion{};
};

struct OpenCase {
  CallComparison comparison;
  int members;
};

/// Guarded by the progress lock.
struct Docket {
  std::map<Occasion, OpenCase> open_cases;  // that this rank referees
  std::set<int> referees;                   // who have this rank's accounts or parts
  int unanswered = 0;
  PartPairing parts{job::rank()};
};

/// Never destroyed, since a face may end during `exit`.
Docket& docket() {
  static auto* const only = new Docket;
  return *only;
}

/// The finding names its own lines. The call that the referee happens to be in is beside the point.
[[noreturn]] void end_with(const std::string& finding) noexcept {
  report("check", finding);
  end_job(1);
}

void judge(int rank, const Note& note, const CallSummary& account) {
  auto& cases = docket().open_cases;
  const auto entry =
      cases.try_emplace(note.occasion, OpenCase{CallComparison(note.occasion.number), note.members})
          .first;
  CallComparison& comparison = entry->second.comparison;
  if (const auto finding = comparison.add(rank, account)) end_with(*finding);
  if (comparison.accounts() == note.members) cases.erase(entry);
}

void on_note(transport::Address from, ConstBytes message) {
  const ProcessId sender = from.process;
  if (message.size() < sizeof(Note)) fail("rank {} sent a check that is cut short", sender);
  const auto note = load_unaligned<Note>(message.data());
  if (note.kind == Note::Kind::account) {
    judge(sender, note, CallSummary::decode(message.subspan(sizeof note)));
  } else if (note.kind == Note::Kind::part) {
    const PartEnd end = PartEnd::decode(message.subspan(sizeof note));
    if (const auto finding = docket().parts.add_peers(note.occasion, sender, end))
      die("check", *finding);
  } else if (note.kind == Note::Kind::question) {
    // Active messages keep their order, so the sender's accounts have been compared.
    transport::post({sender}, transport::HandlerId::check, bytes_of(Note{Note::Kind::answer}));
  } else {
    --docket().unanswered;
  }
}

}  // namespace

void start() {
  if (!settings().check) return;
  enabled = true;
  const ProgressGuard guard;
  transport::set_handler(transport::HandlerId::check, on_note);
}

void submit(const Occasion& occasion, int referee, int members, CallSummary account) {
  if (const CallSite site = current_call(); !site.name.empty())
    account.code = code_of_call(site.caller);
  const Note note{Note::Kind::account, members, occasion};
  {
    const ProgressGuard guard;
    if (referee == job::rank()) return judge(referee, note, account);
    docket().referees.insert(referee);
    const std::string encoded = account.encode();
    transport::post({referee}, transport::HandlerId::check, bytes_of(note),
                    bytes_at(encoded.data(), encoded.size()));
  }
  send_held_messages();
}

void submit_parts(const Occasion& occasion, const std::vector<PartEnd>& ends) {
  const Note note{Note::Kind::part, 0, occasion};
  {
    const ProgressGuard guard;
    if (const auto finding = docket().parts.add_own(occasion, ends)) die("check", *finding);
    for (const PartEnd& end : ends) {
      docket().referees.insert(end.numbers.peer);
      const std::string encoded = end.encode();
      transport::post({end.numbers.peer}, transport::HandlerId::check, bytes_of(note),
                      bytes_at(encoded.data(), encoded.size()));
    }
  }
  send_held_messages();
}

void await_verdict() {
  if (!enabled) return;
  const auto deadline = std::chrono::steady_clock::now() + patience_for_verdict;
  wait_until([deadline] { return std::chrono::steady_clock::now() >= deadline; });
}

void settle_accounts() {
  {
    const ProgressGuard guard;
    for (const int referee : std::exchange(docket().referees, {})) {
      ++docket().unanswered;
      transport::post({referee}, transport::HandlerId::check, bytes_of(Note{Note::Kind::question}));
    }
  }
  wait_until([] {
    const ProgressGuard guard;
    return docket().unanswered == 0;
  });
}

void close_accounts(const Occasion& last) {
  // A member that took the barrier for another has not settled, but its account is on the way.
  wait_until([&] {
    const ProgressGuard guard;
    return !docket().open_cases.contains(last);
  });
  const ProgressGuard guard;
  for (const auto& [occasion, open] : docket().open_cases) {
    if (occasion.face == last.face) end_with(open.comparison.describe_absence(open.members));
  }
}

}  // namespace isomer::checks
