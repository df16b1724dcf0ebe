#include "mpi_device/windows/window_check.hpp"

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "diagnostics/call_site.hpp"
#include "job/guests.hpp"
#include "mpi_device/windows/window.hpp"
#include "strict/enabled.hpp"
#include "transport/endpoint.hpp"
#include "util/immortal.hpp"

namespace isomer::device {

struct WindowCheck::Header {
  enum class Kind : std::uint32_t { writes, rewrite };

  Kind kind;
  std::uint32_t region;  // of the target's part
  std::uint64_t epoch;
};

/// Bytes that an origin has written twice, with only notifications in between. Its call's name
/// follows it.
struct WindowCheck::Rewrite {
  std::uint64_t begin;
  std::uint64_t end;
  Notifications between;
  std::int32_t member;  // the origin
  Write first;
  Write second;
};

struct WindowCheck::WrittenRange {
  std::uint64_t begin;
  std::uint64_t end;
  Write write;
};

namespace {

/// For each target. A range takes about 80 bytes.
constexpr std::size_t most_ranges_kept = std::size_t{1} << 18U;

/// Bounds the cost of each rewrite at a target that has fallen far behind.
constexpr std::size_t most_unmatched_searched = 4096;

/// By region. Guarded by the progress lock.
Immortal<std::map<std::uint32_t, WindowCheck*>> checked_windows;

const char* name_of_write(WindowCheck::Write write) noexcept {
  return write == WindowCheck::Write::put ? "put" : "accumulate";
}

bool may_overlap(WindowCheck::Write one, WindowCheck::Write other) noexcept {
  return one != WindowCheck::Write::put && other != WindowCheck::Write::put;
}

/// Calls `visit(begin, end)` for each block of a target, for as long as that returns true.
template <class Visit>
void for_each_block(const TargetBuffer& target, const Location& at, Visit visit) {
  constexpr std::size_t bytes_listed_at_once = 64 * kibibyte;
  const auto origin = static_cast<std::uint64_t>(at.offset);
  if (target.layout == nullptr) return void(visit(origin, origin + target.size));
  std::vector<layout::Run> runs;
  for (std::size_t position = 0; position < target.size; position += bytes_listed_at_once) {
    runs.clear();
    target.layout->list_runs(position, std::min(target.size - position, bytes_listed_at_once),
                             runs);
    for (const layout::Run& run : runs) {
      std::uint64_t begin = origin + static_cast<std::uint64_t>(run.offset);
      for (std::size_t left = run.count; left != 0 && run.block != 0; --left) {
        if (!visit(begin, begin + run.block)) return;
        begin += static_cast<std::uint64_t>(run.stride);
      }
    }
  }
}

}  // namespace

void WindowCheck::Notifications::add(int tag) noexcept {
  // Not linear, or tags 1 and 3 would have the sum of 2 and 2.
  const std::uint64_t spread = (static_cast<std::uint64_t>(tag) + 1) * 0x9e37'79b9'7f4a'7c15;
  tags += spread * (spread >> 32U | 1U);
  ++count;
}

WindowCheck::WindowCheck(Window& window)
    : window_(window),
      region_(window.own_side().describe().region),
      has_guests_(processes::has_guests(window.members().processes)) {
  const ProgressGuard guard;
  (*checked_windows)[region_] = this;
  transport::set_handler(transport::HandlerId::window_check, handle);
}

WindowCheck::~WindowCheck() {
  const ProgressGuard guard;
  checked_windows->erase(region_);
}

std::string WindowCheck::describe_bytes(std::uint64_t begin, std::uint64_t end, int member) const {
  const ProcessId owner = window_.process_of(member);
  return window_.is_dynamic()
             ? fmt::format("the bytes at {:#x} to {:#x} of rank {}'s window", begin, end - 1, owner)
             : fmt::format("bytes {} to {} of rank {}'s window", begin, end - 1, owner);
}

void WindowCheck::add_write(Write write, const TargetBuffer& target, const Location& at) {
  std::optional<Rewrite> found;  // that with the fewest notifications in between
  {
    const std::lock_guard guard(mutex_);
    Incomplete& own = incomplete_[target.member];
    const auto compare = [&](std::uint64_t begin, std::uint64_t end, const OwnWrite& first) {
      // Under a lock the program may have waited for the result, which shows that it is done.
      if (first.write == Write::fetching_accumulate && is_passive_) return;
      const Notifications between{own.sent.count - first.earlier.count,
                                  own.sent.tags - first.earlier.tags};
      if (may_overlap(first.write, write) || (found && found->between.count <= between.count))
        return;
      found = Rewrite{begin, end, between, window_.members().own, first.write, write};
    };
    for_each_block(target, at, [&](std::uint64_t begin, std::uint64_t end) {
      own.writes.for_each_within(begin, end, compare);
      if (own.writes.size() >= most_ranges_kept) return false;
      own.writes.assign(begin, end, {write, own.sent});
      return true;
    });
  }
  if (!found) return;
  if (found->between.count == 0) {
    die(current_call().name,
        fmt::format("this rank's {} and its earlier {} both write {}, and no flush, unlock, fence "
                    "or MPI_Win_complete lies between them",
                    name_of_write(write), name_of_write(found->first),
                    describe_bytes(found->begin, found->end, target.member)));
  }
  // The target's verdict holds only if no later notification can overtake this message, as one
  // from another thread's endpoint might. Under --strict a window has only one.
  if (has_guests_ || (calls_are_concurrent() && !strict::enabled)) return;
  const std::string message =
      std::string(reinterpret_cast<const char*>(&*found), sizeof *found) + current_call().name;
  window_.contexts().main().post(
      at.process, transport::HandlerId::window_check,
      Header{Header::Kind::rewrite, window_.member(target.member).region, 0},
      bytes_at(message.data(), message.size()));
}

void WindowCheck::add_notification(int member, int tag) {
  const std::lock_guard guard(mutex_);
  if (const auto own = incomplete_.find(member); own != incomplete_.end())
    own->second.sent.add(tag);
}

void WindowCheck::forget_writes(int member) {
  const std::lock_guard guard(mutex_);
  incomplete_.erase(member);
}

void WindowCheck::forget_all_writes() {
  const std::lock_guard guard(mutex_);
  incomplete_.clear();
}

void WindowCheck::send_writes(std::uint64_t epoch) {
  std::map<int, Incomplete> closed;
  {
    const std::lock_guard guard(mutex_);
    closed.swap(incomplete_);
  }
  if (has_guests_) return;
  for (const auto& [member, incomplete] : closed) {
    // A write that a notification follows may have been handed on to another origin.
    std::vector<WrittenRange> ranges;
    incomplete.writes.for_each_within(
        0, UINT64_MAX,
        [&ranges, sent = incomplete.sent](std::uint64_t begin, std::uint64_t end,
                                          const OwnWrite& own) {
          if (own.earlier == sent) ranges.push_back({begin, end, own.write});
        });
    const Header header{Header::Kind::writes, window_.member(member).region, epoch};
    for (std::span rest(ranges); !rest.empty();) {
      const std::size_t count = std::min(rest.size(), transport::max_payload / sizeof rest[0]);
      window_.contexts().main().post(window_.process_of(member), transport::HandlerId::window_check,
                                     header, std::as_bytes(rest.first(count)));
      rest = rest.subspan(count);
    }
  }
}

void WindowCheck::handle(transport::Address sender, ConstBytes message) {
  const auto header = transport::take_header<Header>(message);
  const auto found = checked_windows->find(header.region);
  if (found == checked_windows->end())
    isomer::fail("refused a check from rank {} of no window", sender.process);
  WindowCheck& self = *found->second;
  if (header.kind == Header::Kind::rewrite) return self.judge_rewrite(sender.process, message);
  self.take_writes(sender.process, self.epochs_[header.epoch], message);
}

/// One origin's ranges never overlap each other, so whatever a range meets is another origin's.
void WindowCheck::take_writes(ProcessId origin, Epoch& epoch, ConstBytes ranges) const {
  while (!ranges.empty() && epoch.finding.empty()) {
    const auto range = transport::take_header<WrittenRange>(ranges);
    const PeersWrite latest{range.write, origin};
    const auto compare = [&](std::uint64_t begin, std::uint64_t end, const PeersWrite& other) {
      if (may_overlap(other.write, latest.write) || !epoch.finding.empty()) return;
      const auto [low, high] = other.origin < origin ? std::pair(other, latest)  //
                                                     : std::pair(latest, other);
      epoch.finding = fmt::format(
          "rank {}'s {} and rank {}'s {} both write {} in the epoch that this call closes",
          low.origin, name_of_write(low.write), high.origin, name_of_write(high.write),
          describe_bytes(begin, end, window_.members().own));
    };
    epoch.writes.for_each_within(range.begin, range.end, compare);
    epoch.writes.assign(range.begin, range.end, latest);
  }
}

void WindowCheck::judge_epoch(std::uint64_t epoch) {
  std::string finding;
  {
    const ProgressGuard guard;
    if (auto closed = epochs_.extract(epoch)) finding = std::move(closed.mapped().finding);
  }
  if (!finding.empty()) die(current_call().name, finding);
}

/// Notifications of one source and tag are matched in order. So if the origin's newest unmatched
/// ones have the tags of those between its two writes, then none of those has been matched.
void WindowCheck::judge_rewrite(ProcessId origin, ConstBytes message) const {
  const auto rewrite = transport::take_header<Rewrite>(message);
  const matching::Key from_origin{static_cast<std::uint32_t>(Notice::from_program), rewrite.member,
                                  matching::any_tag};
  Notifications unmatched;
  const matching::Unexpected* next = window_.own_side().notifications().newest_unmatched();
  for (std::size_t left = most_unmatched_searched; next != nullptr && left != 0; --left) {
    const matching::Key& key = std::exchange(next, next->earlier)->envelope();
    if (!from_origin.matches(key)) continue;
    unmatched.add(key.tag);
    if (unmatched.count < rewrite.between.count) continue;
    if (unmatched != rewrite.between) return;
    die("check",
        fmt::format("rank {}'s {} in {} and its earlier {} both write {}, and the notification "
                    "with tag {} that lies between them has not been matched",
                    origin, name_of_write(rewrite.second),
                    std::string_view(reinterpret_cast<const char*>(message.data()), message.size()),
                    name_of_write(rewrite.first),
                    describe_bytes(rewrite.begin, rewrite.end, window_.members().own), key.tag));
  }
}

void WindowCheck::warn_of_unmatched() {
  const ProgressGuard guard;
  window_.own_side().notifications().warn_of_unmatched(&window_.members().processes);
}

void WindowCheck::warn_of_all_unmatched() {
  const ProgressGuard guard;
  for (const auto& [region, check] : *checked_windows) {
    Window& window = check->window_;
    window.own_side().notifications().warn_of_unmatched(&window.members().processes);
  }
}

}  // namespace isomer::device
