// What a tool may ask to be told of. An event is raised under the progress lock, by any thread, and
// only on a path that is cold or counted: no fast path asks whether somebody listens.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

namespace isomer::events {

/// mpi/tools/event_types.cpp names the values of each.
enum class Type : std::uint8_t { message_sent, budget_exceeded, lane_given, lane_recalled };

using Values = std::array<std::int64_t, 3>;

/// Null until a tool asks. It runs no code of the program's.
using Listener = void (*)(Type type, const Values& values) noexcept;
extern std::atomic<Listener> listener;

template <class... Numbers>
void raise(Type type, Numbers... numbers) noexcept {
  // Relaxed: the listener takes a lock before it looks at anything.
  if (const Listener listen = listener.load(std::memory_order_relaxed)) {
    listen(type, {static_cast<std::int64_t>(numbers)...});
  }
}

}  // namespace isomer::events
