// What a handle stands for, and how long it lives.
#pragma once

#include <atomic>
#include <cstdint>
#include <utility>

#include "mpi/calls/handle_number.hpp"
#include "mpi/environment/state.hpp"
#include "util/bytes.hpp"

namespace isomer::mpi {

/// An object lives while the program has a handle to it or the library a `Ref`. Only the program's
/// threads change those counts, outside the progress lock, since the last one out may run a user's
/// callback. A predefined object has a small integer for its handle and is not counted.
class Object {
 public:
  /// Values that stray memory is unlikely to hold.
  enum class Kind : std::uint32_t {
    none = 0,
    communicator = 0x150c0111,
    datatype = 0x150da7a7,
    error_handler = 0x150e4404,
    file = 0x1500f11e,
    group = 0x15096009,
    info = 0x150014f0,
    message = 0x1503e55a,
    operation = 0x1500be4a,
    session = 0x1505e551,
    window = 0x150314d0,
  };

  Object(const Object&) = delete;
  Object& operator=(const Object&) = delete;

  bool is_predefined() const noexcept { return predefined_handle_ != nullptr; }

  void retain() const noexcept {
    if (!is_predefined()) add(references_, 1);
  }
  void release() const noexcept {
    if (!is_predefined() && add(references_, -1) == 0) destroy();
  }

  /// The program gains a handle, or frees one.
  void add_handle() noexcept;
  void drop_handle() noexcept;

  /// Null unless `handle` is one that the program was given for a `T` and has not freed. Null
  /// handles and those of other kinds are always caught; freed ones until their memory is reused.
  template <class T>
  static T* behind(typename T::Handle handle) noexcept {
    if (address_of(handle) < first_address || address_of(handle) % alignof(Object) != 0) {
      return nullptr;
    }
    auto* const object = reinterpret_cast<Object*>(handle);
    const bool valid = object->valid_as_.load(std::memory_order_relaxed) == T::kind;
    return valid ? static_cast<T*>(object) : nullptr;
  }

  /// For a handle of any kind that is not predefined. `HandleNumber::none` unless it is valid.
  static int number_of(void* handle);

 protected:
  Object(Kind kind, void* predefined_handle) noexcept
      : kind_(kind), predefined_handle_(predefined_handle) {}
  virtual ~Object() = default;

  Kind object_kind() const noexcept { return kind_; }
  void* untyped_handle() const noexcept {
    return is_predefined() ? predefined_handle_ : const_cast<Object*>(this);
  }

 private:
  static constexpr std::uintptr_t first_address = HandleNumber::first;

  static int add(std::atomic<int>& count, int change) noexcept {
    // Acquire and release: whoever destroys the object sees all that its other users did.
    if (has_concurrent_calls()) return count.fetch_add(change, std::memory_order_acq_rel) + change;
    const int sum = count.load(std::memory_order_relaxed) + change;
    count.store(sum, std::memory_order_relaxed);
    return sum;
  }
  void destroy() const noexcept;

  std::atomic<Kind> valid_as_{Kind::none};
  Kind kind_;
  void* predefined_handle_;
  mutable std::atomic<int> references_{0};  // handles included
  std::atomic<int> handles_{0};
  HandleNumber number_;
};

/// Keeps an object alive.
template <class T>
class Ref {
 public:
  Ref() = default;
  explicit Ref(T& object) noexcept : object_(&object) { object.retain(); }
  Ref(const Ref& other) noexcept : object_(other.object_) {
    if (object_ != nullptr) object_->retain();
  }
  Ref(Ref&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  Ref& operator=(Ref other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() {
    if (object_ != nullptr) object_->release();
  }

  explicit operator bool() const noexcept { return object_ != nullptr; }
  T& operator*() const noexcept { return *object_; }
  T* operator->() const noexcept { return object_; }

 private:
  T* object_ = nullptr;
};

template <class T, class... Args>
Ref<T> make_object(Args&&... args) {
  return Ref<T>(*new T(std::forward<Args>(args)...));
}

/// A handle that the program must free.
template <class T>
typename T::Handle give_handle(T& object) noexcept {
  object.add_handle();
  return object.handle();
}

}  // namespace isomer::mpi
