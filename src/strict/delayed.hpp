// A one-sided operation that the program has started, and that has yet to be carried out.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "job/processes.hpp"

namespace isomer::strict {

/// Which earlier operations on its target an operation must follow.
enum class Order : std::uint8_t {
  none,       // as for a get, or MPI's put
  by_fences,  // those before the last fence
  kept,       // those too, and all whose order is kept: MPI's accumulates, and notifications
};

struct Delayed {
  ProcessId target;
  Order order = Order::none;
  bool has_deadline = false;  // the standard promises that it arrives with no further call
  bool fetches = false;       // so that even a local completion must carry it out
  std::size_t copied = 0;     // the bytes of the program's that it holds
  std::function<void()> carry_out{};
  std::function<void()> check_source{};  // at its local completion; may be empty

  std::uint64_t fences = 0;  // of its stream, before it
};

/// Whether an operation that has that order, and comes after that many fences, must follow an older
/// one on its target.
inline bool must_follow(Order order, std::uint64_t fences, const Delayed& older) noexcept {
  if (order == Order::none || older.order == Order::none) return false;
  return older.fences < fences || (order == Order::kept && older.order == Order::kept);
}

}  // namespace isomer::strict
