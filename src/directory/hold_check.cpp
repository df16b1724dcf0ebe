#include "directory/hold_check.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <utility>

#include "progress/wait.hpp"
#include "transport/endpoint.hpp"
#include "util/immortal.hpp"

namespace isomer::directory::detail {
namespace {

struct Holder {
  ProcessId rank;
  Span span;
};

/// The holds of one kind on one allocation.
class Holders {
 public:
  bool empty() const noexcept { return by_begin_.empty(); }

  void add(const Holder& holder) {
    by_begin_.emplace(holder.span.begin, holder);
    longest_ = std::max(longest_, holder.span.size());
  }

  void remove(const Holder& holder) {
    const auto [first, last] = by_begin_.equal_range(holder.span.begin);
    const auto found = std::find_if(first, last, [&](const auto& entry) {
      return entry.second.rank == holder.rank && entry.second.span.end == holder.span.end;
    });
    if (found != last) by_begin_.erase(found);
  }

  /// One that has any of those bytes, or null.
  const Holder* find(Span span) const {
    for (auto next = by_begin_.lower_bound(span.begin - std::min(span.begin, longest_));
         next != by_begin_.end() && next->first < span.end; ++next) {
      if (next->second.span.end > span.begin) return &next->second;
    }
    return nullptr;
  }

 private:
  std::multimap<std::size_t, Holder> by_begin_;
  std::size_t longest_ = 0;  // it bounds a search
};

struct HeldAllocation {
  Holders readers;
  Holders writers;
};

struct HoldNote {
  enum class Kind : std::int32_t { claim, release, granted, conflict };

  Kind kind;
  ProcessId other;         // in a conflict: who has the other hold,
  HoldCheck::Claim claim;  // and what that is
  std::uint64_t question;
};

struct HoldQuestion {
  std::size_t unanswered;
  std::optional<HoldNote> conflict{};
};

/// Guarded by the progress lock.
struct HoldBooks {
  std::map<std::pair<std::uint64_t, std::uint64_t>, HeldAllocation> at_home;
  std::map<std::uint64_t, HoldQuestion> questions;  // this rank's, by number
  std::uint64_t questions_asked = 0;
};
Immortal<HoldBooks> hold_books;

/// Returns the answer.
HoldNote keep_books(ProcessId rank, HoldNote note) {
  const HoldCheck::Claim claim = note.claim;
  const auto entry = hold_books->at_home.try_emplace({claim.directory, claim.allocation}).first;
  HeldAllocation& held = entry->second;
  Holders& alike = claim.is_mutable != 0 ? held.writers : held.readers;
  if (std::exchange(note.kind, HoldNote::Kind::granted) == HoldNote::Kind::release) {
    alike.remove({rank, claim.span});
    if (held.readers.empty() && held.writers.empty()) hold_books->at_home.erase(entry);
    return note;
  }
  const Holder* other = held.writers.find(claim.span);
  note.claim.is_mutable = other != nullptr ? 1 : 0;
  if (other == nullptr && claim.is_mutable != 0) other = held.readers.find(claim.span);
  if (other == nullptr) {
    alike.add({rank, claim.span});
  } else {
    note.kind = HoldNote::Kind::conflict;
    note.other = other->rank;
    note.claim.span = other->span;
  }
  return note;
}

void on_hold_note(transport::Address from, ConstBytes message) {
  const auto note = transport::take_header<HoldNote>(message);
  if (note.kind == HoldNote::Kind::claim || note.kind == HoldNote::Kind::release) {
    return transport::post({from.process}, transport::HandlerId::hold_check,
                           bytes_of(keep_books(from.process, note)));
  }
  HoldQuestion& question = hold_books->questions.at(note.question);
  if (note.kind == HoldNote::Kind::conflict) question.conflict = note;
  --question.unanswered;
}

/// Returns a conflict that one of them has found.
std::optional<HoldNote> ask_homes(HoldNote::Kind kind, const HoldCheck::Claim& claim,
                                  const std::vector<int>& homes) {
  HoldNote note{kind, 0, claim, 0};
  {
    const ProgressGuard guard;
    note.question = ++hold_books->questions_asked;
    hold_books->questions.emplace(note.question, HoldQuestion{homes.size()});
    for (const ProcessId home : homes)
      transport::post({home}, transport::HandlerId::hold_check, bytes_of(note));
  }
  wait_until([&] {
    const ProgressGuard guard;
    return hold_books->questions.at(note.question).unanswered == 0;
  });
  const ProgressGuard guard;
  return hold_books->questions.extract(note.question).mapped().conflict;
}

std::string describe_claim(const HoldCheck::Claim& claim) {
  return fmt::format("a {} hold on bytes {} to {}", claim.is_mutable != 0 ? "mutable" : "constant",
                     claim.span.begin, claim.span.end - 1);
}

}  // namespace

void start_hold_checks() {
  const ProgressGuard guard;
  transport::set_handler(transport::HandlerId::hold_check, on_hold_note);
}

HoldCheck::HoldCheck(const char* call, const Claim& claim, std::vector<int> homes)
    : claim_(claim), homes_(std::move(homes)) {
  std::ranges::sort(homes_);
  homes_.erase(std::unique(homes_.begin(), homes_.end()), homes_.end());
  if (const auto conflict = ask_homes(HoldNote::Kind::claim, claim_, homes_)) {
    die(fmt::format("directory::{}", call),
        fmt::format("this call takes {} of allocation {}, while rank {} has {}",
                    describe_claim(claim_), claim_.allocation, conflict->other,
                    describe_claim(conflict->claim)));
  }
}

void HoldCheck::release() { ask_homes(HoldNote::Kind::release, claim_, homes_); }

}  // namespace isomer::directory::detail
