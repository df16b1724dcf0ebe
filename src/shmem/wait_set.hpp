// Waiting for an array of this PE's variables, and testing it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "shmem/wait.hpp"

namespace isomer::shmem {

/// `T` is an integer from short up. An element whose `status` is not 0 is left out.
template <class T>
class WaitSet {
 public:
  static constexpr std::size_t none = SIZE_MAX;

  /// Compares every element with one value, or each with its own.
  WaitSet(const T* variables, std::size_t count, const int* status, int cmp, T value);
  WaitSet(const T* variables, std::size_t count, const int* status, int cmp, const T* values);

  bool test_all() const;
  std::size_t test_any() const;
  std::size_t test_some(std::size_t* indices) const;

  /// These return at once if the set is empty.
  void wait_until_all() const;
  std::size_t wait_until_any() const;
  std::size_t wait_until_some(std::size_t* indices) const;

 private:
  bool includes(std::size_t index) const { return status_ == nullptr || status_[index] == 0; }
  auto describing(std::size_t index) const;
  bool is_empty() const;
  bool is_satisfied(std::size_t index) const;
  std::size_t find_any() const;
  std::size_t find_some(std::size_t* indices) const;

  const T* variables_;
  std::size_t count_;
  const int* status_;
  Comparison comparison_;
  T value_;
  const T* values_ = nullptr;
};

}  // namespace isomer::shmem
