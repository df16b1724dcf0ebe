// What a rank says when a signal ends it: a backtrace if it has crashed, and otherwise what it was
// waiting for or where it ran. It then dies of that signal, as it would have without a handler.
//
// The process may be in any state. So the handler takes no lock and allocates nothing, and all that
// could fault or hang is done by a child that has a deadline: it unwinds the stack, and then
// becomes oshrun, which finds the lines and prints them.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string>

#include "diagnostics/wait_note.hpp"

namespace isomer {

/// A node's ranks share one, so that few of them speak. All zeros is its first state. Its fields
/// guard no other data.
struct LastWordsTally {
  std::atomic<bool> is_explained;  // a rank has crashed, or has asked for the job's end
  std::atomic<int> speakers;       // at this moment
  std::atomic<std::uint32_t> crashes;
  std::array<std::atomic<std::uint32_t>, 61> alike;  // by a hash of what they would say
};

struct LastWordsPlan {
  int rank = 0;
  int node = 0;
  std::string oshrun;                // its path
  const RankNotes* waits = nullptr;  // null if the launcher explains them: only crashes count then
  LastWordsTally* tally = nullptr;   // null if this rank shares none
};

/// Takes only those signals that have their default action. It may be called again with a new plan.
void prepare_last_words(const LastWordsPlan& plan);

/// Gives back the signals, unless the program has taken them since.
void forgo_last_words() noexcept;

/// The job is being ended on purpose, so this node's ranks have nothing to add.
void expect_termination() noexcept;

/// The child runs `oshrun --last-words FORM BEFORE AFTER ADDRESSES`, with the rank's map of memory
/// as its input. The addresses are hexadecimal, the innermost first. Between the two texts goes:
namespace last_words {

constexpr const char* option = "--last-words";
constexpr const char* backtrace = "backtrace";  // a line for each frame
constexpr const char* running = "running";      // the innermost frame of the program's own
constexpr const char* call = "call";            // the place of the one address

}  // namespace last_words
}  // namespace isomer
