#include "progress/neighbours.hpp"

namespace isomer {
namespace {

constexpr unsigned bits_in_a_word = 64;
constexpr std::size_t watcher_words = std::tuple_size_v<decltype(Doorbell::watchers)>;

// Ranks that share a bit are woken together, which does no harm.
std::size_t watcher_word_of(unsigned process) noexcept {
  return process / bits_in_a_word % watcher_words;
}
std::uint64_t watcher_bit_of(unsigned process) noexcept {
  return std::uint64_t{1} << process % bits_in_a_word;
}

}  // namespace

constinit Neighbours neighbours;

// Sequentially consistent: whoever clears `is_watched` then finds the bit that was set before it.

void watch_neighbours(std::span<const int> processes) noexcept {
  for (const int process : processes) {
    Doorbell* const theirs = neighbours.doorbell_of(process);
    if (theirs == nullptr || process == neighbours.self) continue;
    theirs->watchers[watcher_word_of(neighbours.self)] |= watcher_bit_of(neighbours.self);
    theirs->is_watched = true;
  }
}

void wake_watchers_now() noexcept {
  Doorbell& own = own_doorbell();
  own.is_watched = false;
  std::array<std::uint64_t, watcher_words> watchers{};
  for (std::size_t word = 0; word < watcher_words; ++word) {
    if (own.watchers[word] != 0) watchers[word] = own.watchers[word].exchange(0);
  }
  for (const int process : neighbours.all) {
    if ((watchers[watcher_word_of(process)] & watcher_bit_of(process)) == 0) continue;
    if (Doorbell* const theirs = neighbours.doorbell_of(process)) theirs->wake_if_wanted();
  }
}

}  // namespace isomer
