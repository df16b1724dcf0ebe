// An open file descriptor and its owner's duty to close it.
#pragma once

#include <unistd.h>

#include <utility>

namespace isomer {

class Descriptor {
 public:
  Descriptor() = default;

  /// Takes what a system call returned, which is negative if that failed.
  explicit Descriptor(int number) noexcept : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  explicit operator bool() const noexcept { return number_ >= 0; }
  /// The caller closes it.
  int release() noexcept { return std::exchange(number_, -1); }

  int get() const noexcept { return number_; }

 private:
  int number_ = -1;
};

}  // namespace isomer
