// Under `oshrun --strict`, one-sided operations wait here until a call must complete them, or until
// their deadline. Then they are carried out by the usual paths, newest first:
//
//     the program:  put A   put B   put C   quiet
//     the target:                                 ...late...  C  ...late...  B  A
//
// A *stream* is the address of an OpenSHMEM context or of a window. Callers hold no lock.
#pragma once

#include "strict/delayed.hpp"
#include "strict/enabled.hpp"
#include "util/bytes.hpp"

namespace isomer::strict {

using Stream = const void*;

/// The most bytes of the program's that a stream, or a poisoned receive, keeps a copy of.
constexpr std::size_t most_copied = 64 * mebibyte;

bool is_carrying_out() noexcept;

/// False also inside `Delayed::carry_out`, which may thus repeat the call that delayed it.
[[gnu::always_inline]] inline bool delays() noexcept {
  if (!enabled) [[likely]] {
    return false;
  }
  return !is_carrying_out();
}

/// For an operation that cannot wait: carries out those that it must follow.
void make_way(Stream stream, ProcessId target, Order order);

/// Whether an operation with so much data may be delayed. If not, this has made way for it.
bool has_room(Stream stream, ProcessId target, Order order, std::size_t copied);

void delay(Stream stream, Delayed operation);

/// OpenSHMEM's fence. It also orders the program's stores, which cannot be delayed, so it carries
/// out what is bound for memory that those may reach.
void fence(Stream stream);

/// The program has got a pointer into that process's memory.
void expect_stores_to(ProcessId process);

/// Afterwards our thread touches no memory of the program's until the next operation is delayed.
void meet_deadlines_now();

/// A local completion gives the program its buffers back, and leaves the puts to a deadline.
enum class Completion : bool { local, remote };

/// Before the stream's own completion of the operations on the selected targets.
void complete(Stream stream, const std::function<bool(ProcessId)>& selects,
              Completion completion = Completion::remote);

}  // namespace isomer::strict
