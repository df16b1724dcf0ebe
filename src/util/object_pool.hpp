// Recycles objects of one type, so that a steady run of messages allocates nothing.
#pragma once

#include <cstddef>
#include <new>
#include <utility>

namespace isomer {

/// The caller does the locking. It has no destructor, since a program may exit while the progress
/// thread runs. What a flood needed beyond `most_spares` goes back to the allocator.
template <class T, std::size_t most_spares = 4096>
class ObjectPool {
 public:
  /// Room for a `T`, for placement new.
  [[gnu::always_inline]] void* take() {
    if (spare_ == nullptr) [[unlikely]] {
      return ::operator new(sizeof(T));
    }
    --spares_;
    return std::exchange(spare_, spare_->next);
  }

  /// The object has been destroyed.
  [[gnu::always_inline]] void give_back(void* room) noexcept {
    if (spares_ == most_spares) [[unlikely]] {
      return ::operator delete(room);
    }
    ++spares_;
    spare_ = new (room) Spare{spare_};
  }

  void clear() noexcept {
    while (spare_ != nullptr) ::operator delete(std::exchange(spare_, spare_->next));
    spares_ = 0;
  }

 private:
  struct Spare {
    Spare* next;
  };

  Spare* spare_ = nullptr;
  std::size_t spares_ = 0;
};

}  // namespace isomer
