#include "wait_board.hpp"

#include <algorithm>
#include <cstring>
#include <optional>

namespace isomer::oshrun {
namespace {

template <std::size_t Size>
std::string text_of(const std::array<char, Size>& field) {
  std::string text(field.data(), strnlen(field.data(), Size));
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter < ' '; }, '?');
  return text;
}

/// A stray store may have spoilt it, so nothing in it is trusted.
std::optional<ThreadWait> read_note(const WaitNote& note, int ranks) {
  const std::optional<WaitNote::Reading> reading = note.read();
  if (!reading) return {};
  const WaitNote::Content& content = reading->content;
  ThreadWait wait{text_of(content.call), text_of(content.what), content.caller};
  std::copy_if(
      content.ranks.begin(),
      content.ranks.begin() + std::min<std::size_t>(content.rank_count, content.ranks.size()),
      std::back_inserter(wait.ranks), [&](int rank) { return rank >= 0 && rank < ranks; });
  wait.needs_all = content.needs_all;
  wait.is_polling = content.is_polling;
  wait.idle = reading->idle;
  wait.identity = reading->edition;
  wait.polls = reading->polls;
  return wait;
}

}  // namespace

WaitBoard::WaitBoard(int ranks) : notes_("isomer-waits", ranks, sizeof(RankNotes)) {}

RankState WaitBoard::read(int rank, int numbers) const {
  RankState state;
  if (notes_.data() == nullptr) return state;
  const RankNotes& notes = static_cast<const RankNotes*>(notes_.data())[rank];
  bool has_blocked_thread = false;
  bool is_whole = true;
  for (std::size_t thread = 0; thread < notes.threads.size(); ++thread) {
    std::optional<ThreadWait> wait = read_note(notes.threads[thread], numbers);
    if (!wait) {
      is_whole &= !notes.threads[thread].is_taken.load(std::memory_order_relaxed) ||
                  notes.threads[thread].content.is_polling;
      continue;
    }
    wait->identity = wait->identity * notes.threads.size() + thread;
    has_blocked_thread |= !wait->is_polling;
    state.waits.push_back(std::move(*wait));
  }
  // A thread that is blocked has left the loop in which it polled.
  if (has_blocked_thread && is_whole && notes.is_blocked.load(std::memory_order_relaxed)) {
    state.kind = RankState::Kind::blocked;
    std::erase_if(state.waits, [](const ThreadWait& wait) { return wait.is_polling; });
  }
  return state;
}

}  // namespace isomer::oshrun
