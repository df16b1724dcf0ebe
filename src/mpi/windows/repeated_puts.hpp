// Notified puts that are like the last one to their target. Pipelines and trees change only the
// data, the displacement and the tag, and then little is left to check or to look up.
#pragma once

#include <mpi.h>

#include <vector>

#include "mpi_device/windows/window.hpp"

namespace isomer::mpi {

class Window;

/// The last put to one member on this node whose data rode in its notification. It holds only facts
/// that last as long as the window, so it is never out of date.
class alignas(cache_line) Precedent {
 public:
  Precedent(Window& window, int member) noexcept : member_(member), window_(&window) {}

  [[gnu::always_inline]] bool is_like(int count, MPI_Datatype type) const noexcept {
    return type == type_ && count == count_;
  }

  /// `put_and_notify`, for a put that is like this one on both sides.
  [[gnu::always_inline]] void repeat(const void* data, MPI_Aint displacement, int tag) const {
    const auto index = static_cast<std::uint64_t>(displacement);
    const auto write = [&](std::byte * message) __attribute__((always_inline)) {
      notify::write_like(header_, tag, index * unit_, bytes_at(data, size_), message);
    };
    // Acquire: see `Neighbour`.
    if (address_of(data) <= address_of(MPI_IN_PLACE) || index >= displacement_count_ ||
        !near_->is_open.load(std::memory_order_acquire)) [[unlikely]] {
      repeat_in_general(data, displacement, tag);
    } else if (!shortcut_.try_post(write)) [[unlikely]] {
      send_without_shortcut(data, index, tag);
    }
  }

  /// For a put of `size` bytes that has just been made. The type is predefined.
  void set(int count, MPI_Datatype type, std::size_t size);

 private:
  void send_without_shortcut(const void* data, std::uint64_t displacement, int tag) const;
  void repeat_in_general(const void* data, MPI_Aint displacement, int tag) const;

  MPI_Datatype type_ = MPI_DATATYPE_NULL;
  int count_ = 0;
  int member_;
  std::size_t size_ = 0;
  std::uint64_t displacement_count_ = 0;  // of those at which the put fits; 0 until it is set
  std::uint64_t unit_ = 0;
  const device::Window::Neighbour* near_ = nullptr;
  notify::NotificationHeader header_{};
  rma::Shortcut shortcut_;
  Window* window_;
};

/// One window's precedents. It takes no lock, and so keeps none if calls can be concurrent.
class RepeatedPuts {
 public:
  /// Null unless the last put to `member` was like this one.
  [[gnu::always_inline]] const Precedent* find(int member, int count,
                                               MPI_Datatype type) const noexcept {
    const unsigned index = static_cast<unsigned>(member) - first_member_;
    if (index >= member_count_ || !precedents_[index].is_like(count, type)) [[unlikely]] {
      return nullptr;
    }
    const Precedent* const found = &precedents_[index];
    if (found == nullptr) __builtin_unreachable();  // spares the caller a compare
    return found;
  }

  /// `Precedent::set`, for a member on any node.
  void remember(Window& window, int member, int count, MPI_Datatype type, std::size_t size);

 private:
  void make_precedents(Window& window);

  unsigned first_member_ = 0;
  unsigned member_count_ = 0;  // 0 until a put is remembered
  std::vector<Precedent> precedents_;
};

}  // namespace isomer::mpi
