// Giving up the core, and noticing when that does not pay.
//
// To another rank that waits, a yield costs a microsecond, which is less than a sleep and a wake.
// But a *stranger*, any busy thread that is not of our job, keeps the core for a whole time slice
// of milliseconds. A thread that has lost a slice in this way sleeps instead of yielding for a
// while, since the scheduler lets a thread that is woken have its core back at once.
#pragma once

#include <chrono>

namespace isomer {

/// Whether the calling thread had better not yield.
bool shares_core_with_a_stranger(std::chrono::steady_clock::time_point now) noexcept;

void yield_core(std::chrono::steady_clock::time_point now) noexcept;

}  // namespace isomer
