// A global that `exit` does not destroy. The program may call the library from its last exit
// handler, and the runtime's threads serve peers until the process is gone.
#pragma once

#include <array>
#include <cstddef>
#include <new>
#include <utility>

namespace isomer {

/// The object lies in place, so reaching it costs no more than reaching a plain global.
template <class T>
class Immortal {
 public:
  template <class... Args>
  explicit Immortal(Args&&... args) {
    new (room_.data()) T(std::forward<Args>(args)...);
  }
  Immortal(const Immortal&) = delete;
  Immortal& operator=(const Immortal&) = delete;

  [[gnu::always_inline]] T* operator->() noexcept { return reinterpret_cast<T*>(room_.data()); }
  [[gnu::always_inline]] T& operator*() noexcept { return *operator->(); }

 private:
  alignas(T) std::array<std::byte, sizeof(T)> room_;
};

}  // namespace isomer
