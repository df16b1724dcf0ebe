// Integers that may hold a named constant, when a call writes them or takes an array. Each class
// is a temporary argument of a call. `Ours` and `Theirs` translate one value, in and out.
#pragma once

#include "foreign_abi/dialect.hpp"
#include "translation/arrays.hpp"

namespace isomer::translation {

// NOLINTBEGIN(google-explicit-constructor)

/// `Integer` is what our call writes, which for MPI_T may be an enumeration.
template <auto Theirs, class Integer = int>
class NewValue {
 public:
  explicit NewValue(int* place) noexcept : place_(place) {}
  NewValue(const NewValue&) = delete;
  ~NewValue() {
    if (value_ != unwritten) *place_ = Theirs(value_);
  }

  operator Integer*() noexcept {
    static_assert(sizeof(Integer) == sizeof value_);
    return place_ != nullptr ? reinterpret_cast<Integer*>(&value_) : nullptr;
  }

 protected:
  void start_with(int value) noexcept { value_ = value; }

 private:
  int* place_;
  int value_ = unwritten;
};

// NOLINTEND(google-explicit-constructor)

template <auto Ours, auto Theirs>
class ChangedValue : public NewValue<Theirs> {
 public:
  explicit ChangedValue(int* place) noexcept : NewValue<Theirs>(place) {
    if (place != nullptr) this->start_with(Ours(*place));
  }
};

template <auto Ours>
class Values : public ArrayCopy<int> {
 public:
  Values(const int* theirs, int count) : ArrayCopy(theirs, count) {
    for (int& each : all()) each = Ours(*theirs++);
  }
};

template <auto Theirs>
class NewValues : public ArrayCopy<int> {
 public:
  NewValues(int* theirs, int count) : ArrayCopy(theirs, count), theirs_(theirs) {
    std::ranges::fill(all(), unwritten);
  }
  ~NewValues() {
    for (int* place = theirs_; const int each : all()) {
      if (each != unwritten) *place = Theirs(each);
      ++place;
    }
  }

 private:
  int* theirs_;
};

}  // namespace isomer::translation
