#include "shmem/wait_set.hpp"

#include "progress/per_thread.hpp"
#include "shmem/arguments.hpp"

namespace isomer::shmem {
namespace {

/// A series of calls must come to every satisfied element. A rotating start could fall into step
/// with a program that alternates between arrays; a pseudo-random one cannot.
std::size_t scattered_index(std::size_t count) {
  struct Generator {
    std::uint64_t state;
  };
  std::uint64_t& state = per_thread<Generator>().state;
  state = state * 6364136223846793005U + 1442695040888963407U;  // Knuth's MMIX generator
  return static_cast<std::size_t>((__uint128_t{state} * count) >> 64U);
}

}  // namespace

template <class T>
WaitSet<T>::WaitSet(const T* variables, std::size_t count, const int* status, int cmp, T value)
    : variables_(variables), count_(count), status_(status), comparison_(cmp), value_(value) {
  send_held_messages();
  if (count != 0) require_symmetric(variables, bytes_in(count, sizeof(T)));
}

template <class T>
WaitSet<T>::WaitSet(const T* variables, std::size_t count, const int* status, int cmp,
                    const T* values)
    : WaitSet(variables, count, status, cmp, T{}) {
  if (count != 0) values_ = &required(values, "cmp_values");
}

template <class T>
bool WaitSet<T>::is_empty() const {
  for (std::size_t index = 0; index < count_; ++index) {
    if (includes(index)) return false;
  }
  return true;
}

template <class T>
bool WaitSet<T>::is_satisfied(std::size_t index) const {
  return comparison_.holds(observe(variables_ + index),
                           values_ != nullptr ? values_[index] : value_);
}

template <class T>
std::size_t WaitSet<T>::find_any() const {
  std::size_t index = scattered_index(count_);
  for (std::size_t tried = 0; tried < count_; ++tried) {
    if (includes(index) && is_satisfied(index)) return index;
    if (++index == count_) index = 0;
  }
  return none;
}

template <class T>
std::size_t WaitSet<T>::find_some(std::size_t* indices) const {
  if (count_ != 0) required(indices, "indices");
  std::size_t found = 0;
  for (std::size_t index = 0; index < count_; ++index) {
    if (includes(index) && is_satisfied(index)) indices[found++] = index;
  }
  return found;
}

template <class T>
bool WaitSet<T>::test_all() const {
  for (std::size_t index = 0; index < count_; ++index) {
    if (includes(index) && !is_satisfied(index)) {
      poll_once();
      return false;
    }
  }
  return true;
}

template <class T>
std::size_t WaitSet<T>::test_any() const {
  const std::size_t index = find_any();
  if (index == none) poll_once();
  return index;
}

template <class T>
std::size_t WaitSet<T>::test_some(std::size_t* indices) const {
  const std::size_t found = find_some(indices);
  if (found == 0) poll_once();
  return found;
}

template <class T>
auto WaitSet<T>::describing(std::size_t index) const {
  return [this, index](Awaited& awaited) {
    const std::string which = index == none ? "any" : fmt::format("element {}", index);
    awaited.what = fmt::format("{} of the {} values at {}", which, count_,
                               symmetric::name_of(variables_, awaited.has_lasted));
  };
}

template <class T>
void WaitSet<T>::wait_until_all() const {
  for (std::size_t index = 0; index < count_; ++index) {
    if (includes(index)) wait_until([&] { return is_satisfied(index); }, describing(index));
  }
}

template <class T>
std::size_t WaitSet<T>::wait_until_any() const {
  std::size_t index = none;
  if (!is_empty()) wait_until([&] { return (index = find_any()) != none; }, describing(none));
  return index;
}

template <class T>
std::size_t WaitSet<T>::wait_until_some(std::size_t* indices) const {
  std::size_t found = 0;
  if (!is_empty()) wait_until([&] { return (found = find_some(indices)) != 0; }, describing(none));
  return found;
}

template class WaitSet<short>;
template class WaitSet<int>;
template class WaitSet<long>;
template class WaitSet<long long>;
template class WaitSet<unsigned short>;
template class WaitSet<unsigned>;
template class WaitSet<unsigned long>;
template class WaitSet<unsigned long long>;

}  // namespace isomer::shmem
