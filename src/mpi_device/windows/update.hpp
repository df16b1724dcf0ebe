// What an accumulate does to a target's memory, wherever it runs: at the origin, if that has the
// memory mapped, or else in the target's handler. Scattered puts and gets travel as updates too.
#pragma once

#include <cstdint>
#include <span>

#include "layout/buffer.hpp"
#include "layout/reduction.hpp"
#include "mpi_device/windows/target_table.hpp"

namespace isomer::device {

struct Update {
  enum class Kind : std::uint8_t {
    read,
    replace,
    compare_and_swap,  // of one element; the value to compare with follows the new one
    reduce,
  };

  Kind kind;
  std::uint8_t element_size = 1;
  std::uint16_t operation = 0;  // these two name a reduction to the face of any rank
  std::uint16_t type = 0;

  /// How many bytes come with an update of `size` bytes.
  std::size_t operand_size(std::size_t size) const noexcept {
    return kind == Kind::read ? 0 : kind == Kind::compare_and_swap ? 2 * size : size;
  }
};

/// The face sets this. It is called under the progress lock, and fails for names it does not know.
extern layout::Reduction (*reduction_named)(std::uint16_t operation, std::uint16_t type);

/// It does not poll, since a handler may be its taker. The holder may need this core, though.
class UpdateLock {
 public:
  // Acquire and release: each holder sees the updates before its own.
  explicit UpdateLock(Control& control) noexcept : held_(control.updating) {
    if (held_.exchange(true, std::memory_order_acquire)) [[unlikely]] {
      await_turn();
    }
  }
  ~UpdateLock() { held_.store(false, std::memory_order_release); }
  UpdateLock(const UpdateLock&) = delete;
  UpdateLock& operator=(const UpdateLock&) = delete;

 private:
  void await_turn() noexcept;

  std::atomic<bool>& held_;
};

/// Every element of one member's memory is updated under its `Control`'s lock; or, with
/// `in_hardware`, by compare-and-swap if it is an aligned word. No update waits while it holds the
/// lock.
struct Updater {
  Control& control;
  bool in_hardware;
  Update update;
  layout::Reduction reduction;

  /// `operands` and `previous` are packed, and `previous` may be null.
  [[gnu::always_inline]] void apply(Bytes target, const std::byte* operands,
                                    std::byte* previous) const {
    // A copy, so that the usual case may keep the original in registers.
    if (in_hardware && Updater(*this).try_apply_in_hardware(target, operands, previous)) return;
    const UpdateLock lock(control);
    if (previous != nullptr) copy_bytes(previous, target);
    combine(target, operands);
  }

  /// The same for `size` bytes in `runs`, whose offsets count from `origin`.
  void apply(std::uintptr_t origin, std::span<const layout::Run> runs, std::size_t size,
             const std::byte* operands, std::byte* previous) const;

  /// The update itself, on values that nobody else can touch meanwhile.
  [[gnu::always_inline]] void combine(Bytes values, const std::byte* operands) const {
    if (update.kind == Update::Kind::reduce) [[likely]] {
      const std::size_t element = update.element_size;
      const std::size_t count = values.size() == element ? 1 : values.size() / element;
      return reduction(operands, values.data(), values.data(), count);
    }
    if (update.kind == Update::Kind::replace ||
        (update.kind == Update::Kind::compare_and_swap &&
         std::memcmp(values.data(), operands + values.size(), values.size()) == 0)) {
      copy_bytes(values.data(), operands, values.size());
    }
  }

  bool has_word_elements() const noexcept {
    return in_hardware && (update.element_size == 4 || update.element_size == 8);
  }
  bool try_apply_in_hardware(Bytes target, const std::byte* operands, std::byte* previous) const;
};

}  // namespace isomer::device
