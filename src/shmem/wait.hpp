// Waiting for one variable of this PE, and testing it.
#pragma once

#include <shmem.h>

#include <cstddef>
#include <cstdint>
#include <string>

#include "progress/per_thread.hpp"
#include "progress/wait.hpp"
#include "symmetric_heap/address.hpp"
#include "util/bytes.hpp"
#include "util/error.hpp"

namespace isomer::shmem {

/// One of the SHMEM_CMP_ operators, each of which is a set of outcomes.
class Comparison {
 public:
  [[gnu::always_inline]] explicit Comparison(int cmp) : outcomes_(cmp) {
    if (cmp < SHMEM_CMP_LT || cmp > SHMEM_CMP_GE) [[unlikely]] {
      fail("cmp {} is none of the SHMEM_CMP_ operators", cmp);
    }
  }

  template <class T>
  [[gnu::always_inline]] bool holds(T left, T right) const noexcept {
    static_assert(SHMEM_CMP_LT == 1 && SHMEM_CMP_EQ == 2 && SHMEM_CMP_GT == 4);
    return ((outcomes_ >> (int{left >= right} + int{left > right})) & 1) != 0;
  }

  const char* symbol() const noexcept;

 private:
  int outcomes_;
};

/// Acquire: whatever was put before the variable changed is visible afterwards.
template <class T>
[[gnu::always_inline]] inline T observe(const T* variable) noexcept {
  return __atomic_load_n(variable, __ATOMIC_ACQUIRE);
}

/// Fails unless other PEs can write to the range: waiting for anything else would never end.
void require_symmetric(const void* address, std::size_t size);

template <class T>
[[gnu::noinline]] T keep_waiting(const T* variable, Comparison comparison, T value) {
  require_symmetric(variable, sizeof(T));
  T seen{};
  wait_until<Watch::first>([&] { return comparison.holds(seen = observe(variable), value); },
                           [=](Awaited& awaited) {
                             awaited.what =
                                 fmt::format("the value at {}, now {}, to be {} {}",
                                             symmetric::name_of(variable, awaited.has_lasted),
                                             observe(variable), comparison.symbol(), value);
                           });
  return seen;
}

/// Returns the value that ended the wait.
template <class T>
[[gnu::always_inline]] inline T wait_for(const T* variable, int cmp, T value) {
  const Comparison comparison(cmp);
  send_held_messages();
  if (variable != nullptr) [[likely]] {
    if (const T seen = observe(variable); comparison.holds(seen, value)) return seen;
  }
  return keep_waiting(variable, comparison, value);
}

template <class T>
[[gnu::always_inline]] inline bool test(const T* variable, int cmp, T value) {
  const Comparison comparison(cmp);
  send_held_messages();
  if (variable != nullptr && comparison.holds(observe(variable), value)) return true;
  require_symmetric(variable, sizeof(T));
  poll_once();
  return false;
}

/// A thread that keeps fetching the same value from the same word is waiting, and must let the PE
/// that it waits for have the core. Other fetches pay only for a compare.
[[gnu::always_inline]] inline void note_polled(const void* word, std::uint64_t value) {
  constexpr unsigned repeats_between_polls = 16;
  struct Last {
    std::uint64_t digest;
    unsigned repeats;
  };
  Last& last = per_thread<Last>();

  const std::uint64_t digest = address_of(word) ^ value;
  if (digest != last.digest) {
    last = {digest, 0};
  } else if (++last.repeats % repeats_between_polls == 0) [[unlikely]] {
    poll_once();
  }
}

std::uint64_t fetch_signal(const std::uint64_t* signal);

}  // namespace isomer::shmem
