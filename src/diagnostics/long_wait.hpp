// Keeps one thread's `WaitNote` for as long as it lives.
#pragma once

#include "diagnostics/awaited.hpp"
#include "diagnostics/wait_note.hpp"

namespace isomer {

/// From the layers above: where this rank's notes are, or null if nobody reads them; and how many
/// of the program's threads could call the library. Both are asked only during a long wait.
struct WaitAudience {
  RankNotes* (*notes)() = nullptr;
  long (*calling_threads)() = nullptr;
  void (*translate)(Awaited&) = [](Awaited&) {};  // into the numbers that the launcher uses
};
extern WaitAudience wait_audience;

class LongWait {
 public:
  enum class Kind { blocked, polling };

  LongWait(const Awaited& awaited, Kind kind);
  ~LongWait();
  LongWait(const LongWait&) = delete;
  LongWait& operator=(const LongWait&) = delete;

  bool is_of_current_call() const noexcept;

  /// It has polled once more.
  void note_poll(WaitNote::Time idle_since, WaitNote::Time now) noexcept;

  /// What it waits for may change, as when some of its peers have come.
  void update(const Awaited& awaited);

 private:
  void set_awaited(WaitNote::Content& content, Awaited awaited);
  void count_as_blocked(bool is_blocked) noexcept;
  void withdraw() noexcept;
  void write(const WaitNote::Content& content) noexcept;

  RankNotes* notes_;
  WaitNote* note_ = nullptr;  // null if there was none to take
  Kind kind_;
  bool is_counted_ = false;  // among the blocked threads
};

}  // namespace isomer
