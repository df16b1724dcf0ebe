#include "mpi/calls/handle_number.hpp"

#include <cstdlib>
#include <limits>
#include <new>

namespace isomer::mpi {

constinit NumberTable number_table{};

namespace {

/// The ABI has used no more of its range. Pages beyond stay untouched.
constexpr std::uintptr_t predefined_numbers = 1024;

[[gnu::constructor]] void enter_predefined_handles() {
  for (std::uintptr_t number = 1; number < predefined_numbers; ++number)
    number_table.first.handles[number] = reinterpret_cast<void*>(number);
}

/// The top of a stack of numbers that were given back. It counts its changes, so that a thread
/// cannot mistake a number that was taken and given back meanwhile for one that has stayed.
struct FreeNumbers {
  std::uint32_t top;
  std::uint32_t changes;
};
alignas(sizeof(FreeNumbers)) std::atomic<FreeNumbers> free_numbers{};
std::atomic<std::int64_t> first_unused_number{HandleNumber::first};

NumberTable::Chunk& chunk_of(std::uint32_t number) noexcept {
  const std::uint32_t index = number / NumberTable::chunk_size;
  return index == 0 ? number_table.first : *number_table.further[index].load();
}

std::atomic<void*>& handle_at(std::uint32_t number) noexcept {
  return chunk_of(number).handles[number % NumberTable::chunk_size];
}

std::atomic<std::uint32_t>& next_free_at(std::uint32_t number) noexcept {
  return chunk_of(number).next_free[number % NumberTable::chunk_size];
}

std::uint32_t take_unused_number() {
  const std::int64_t number = first_unused_number++;
  if (number > std::numeric_limits<int>::max()) throw std::bad_alloc();
  auto& chunk = number_table.further[number / NumberTable::chunk_size];
  if (number >= NumberTable::chunk_size && chunk == nullptr) {
    auto* const made = static_cast<NumberTable::Chunk*>(std::calloc(1, sizeof(NumberTable::Chunk)));
    if (made == nullptr) throw std::bad_alloc();
    if (NumberTable::Chunk* none = nullptr; !chunk.compare_exchange_strong(none, made))
      std::free(made);
  }
  return static_cast<std::uint32_t>(number);
}

std::uint32_t take_number() {
  // Acquire: pairs with `give_back`, whose stores to the place come before ours.
  FreeNumbers seen = free_numbers.load(std::memory_order_acquire);
  while (seen.top != HandleNumber::none) {
    const FreeNumbers rest{next_free_at(seen.top).load(std::memory_order_relaxed),
                           seen.changes + 1};
    if (free_numbers.compare_exchange_weak(seen, rest, std::memory_order_acquire)) return seen.top;
  }
  return take_unused_number();
}

}  // namespace

int HandleNumber::value_for(void* handle) {
  // Acquire and release: a thread that finds the number finds its entry too.
  int value = value_.load(std::memory_order_acquire);
  if (value != none) return value;
  const auto taken = static_cast<int>(take_number());
  handle_at(taken).store(handle, std::memory_order_relaxed);
  if (value_.compare_exchange_strong(value, taken, std::memory_order_acq_rel)) return taken;
  give_back(taken);  // another thread was first
  return value;
}

void HandleNumber::give_back(int number) noexcept {
  const auto place = static_cast<std::uint32_t>(number);
  handle_at(place).store(nullptr, std::memory_order_relaxed);
  FreeNumbers seen = free_numbers.load(std::memory_order_relaxed);
  do {
    next_free_at(place).store(seen.top, std::memory_order_relaxed);
  } while (!free_numbers.compare_exchange_weak(seen, {place, seen.changes + 1},
                                               std::memory_order_release));
}

}  // namespace isomer::mpi
