#include "diagnostics/long_wait.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "diagnostics/call_site.hpp"

namespace isomer {

WaitAudience wait_audience;

namespace {

std::atomic<long> blocked_threads{0};

/// Counting threads takes a system call.
constexpr std::uint64_t polls_between_counts = 32;

template <std::size_t Size>
void set_text(std::array<char, Size>& field, const std::string& text) noexcept {
  field = {};
  text.copy(field.data(), Size - 1);
}

}  // namespace

void LongWait::count_as_blocked(bool is_blocked) noexcept {
  if (std::exchange(is_counted_, is_blocked) == is_blocked) return;
  blocked_threads += is_blocked ? 1 : -1;
  if (!is_blocked) notes_->is_blocked.store(false, std::memory_order_relaxed);
}

void LongWait::set_awaited(WaitNote::Content& content, Awaited awaited) {
  wait_audience.translate(awaited);
  count_as_blocked(kind_ == Kind::blocked && !awaited.is_beyond_launcher);
  set_text(content.what, awaited.what);
  // Of too many ranks, some stand for all if all are needed, and otherwise any rank does.
  const bool fits = awaited.ranks.size() <= content.ranks.size();
  const std::size_t count = fits                ? awaited.ranks.size()
                            : awaited.needs_all ? content.ranks.size()
                                                : 0;
  std::copy_n(awaited.ranks.begin(), count, content.ranks.begin());
  content.rank_count = static_cast<std::uint32_t>(count);
  content.needs_all = awaited.needs_all;
}

LongWait::LongWait(const Awaited& awaited, Kind kind)
    : notes_(wait_audience.notes != nullptr ? wait_audience.notes() : nullptr), kind_(kind) {
  if (notes_ == nullptr) return;
  const CallSite site = current_call();
  // Acquire and release: each taker sees its predecessor's edition.
  const auto take = [](WaitNote& note) {
    return !note.is_taken.exchange(true, std::memory_order_acquire);
  };
  // A polling thread keeps its note when its loop has ended, so such threads get only half of them.
  const auto open =
      std::span(notes_->threads).first(notes_->threads.size() / (kind == Kind::polling ? 2 : 1));
  const auto free = std::ranges::find_if(open, take);
  if (free == open.end()) return;
  note_ = &*free;
  WaitNote::Content content{};
  set_text(content.call, site.name);
  content.caller = site.caller;
  content.is_polling = kind == Kind::polling;
  set_awaited(content, awaited);
  const auto now = WaitNote::Clock::now();
  note_->idle_since.store(now, std::memory_order_relaxed);
  note_->last_poll.store(now, std::memory_order_relaxed);
  write(content);
}

LongWait::~LongWait() {
  // A forked child ends its copy of a polling thread's note when it exits.
  if (note_ == nullptr || wait_audience.notes() != notes_) return;
  count_as_blocked(false);
  withdraw();
  note_->is_taken.store(false, std::memory_order_release);
}

/// Acquire as well: the even edition is seen before any change to the content.
void LongWait::withdraw() noexcept { note_->edition.fetch_add(1, std::memory_order_acq_rel); }

void LongWait::write(const WaitNote::Content& content) noexcept {
  note_->content = content;
  note_->edition.fetch_add(1, std::memory_order_release);
}

bool LongWait::is_of_current_call() const noexcept {
  return note_ != nullptr && note_->content.caller == current_call().caller;
}

void LongWait::update(const Awaited& awaited) {
  if (note_ == nullptr) return;
  WaitNote::Content content = note_->content;
  set_awaited(content, awaited);
  const WaitNote::Content& old = note_->content;
  if (content.what == old.what && content.ranks == old.ranks &&
      content.rank_count == old.rank_count) {
    return;
  }
  withdraw();
  write(content);
}

void LongWait::note_poll(WaitNote::Time idle_since, WaitNote::Time now) noexcept {
  if (note_ == nullptr) return;
  note_->idle_since.store(idle_since, std::memory_order_relaxed);
  note_->last_poll.store(now, std::memory_order_relaxed);
  if (note_->polls.fetch_add(1, std::memory_order_relaxed) % polls_between_counts != 0 ||
      !is_counted_) {
    return;
  }
  notes_->is_blocked.store(blocked_threads >= wait_audience.calling_threads(),
                           std::memory_order_relaxed);
}

}  // namespace isomer
