#include "mpi_device/windows/update.hpp"

#include "progress/wait.hpp"
#include "util/small_array.hpp"

namespace isomer::device {
namespace {

using Kind = Update::Kind;

template <class Word>
void update_words(const Updater& updater, Bytes target, const std::byte* operands,
                  std::byte* previous) {
  for (std::size_t at = 0; at < target.size(); at += sizeof(Word)) {
    auto* const word = reinterpret_cast<Word*>(target.data() + at);
    // Acquire and release, as the lock would be.
    Word before = __atomic_load_n(word, __ATOMIC_ACQUIRE);
    for (Word after = before; updater.update.kind != Kind::read; after = before) {
      updater.combine(writable_bytes_of(after), operands + at);
      if (__atomic_compare_exchange_n(word, &before, after, false, __ATOMIC_ACQ_REL,
                                      __ATOMIC_ACQUIRE)) {
        break;
      }
    }
    if (previous != nullptr) std::memcpy(previous + at, &before, sizeof before);
  }
}

/// Calls `visit(start, run, position)`, with `position` the run's in the packed bytes.
template <class Visit>
void for_each_run(std::uintptr_t origin, std::span<const layout::Run> runs, Visit visit) {
  std::size_t position = 0;
  for (const layout::Run& run : runs) {
    visit(reinterpret_cast<std::byte*>(origin + static_cast<std::uintptr_t>(run.offset)), run,
          position);
    position += run.block * run.count;
  }
}

}  // namespace

layout::Reduction (*reduction_named)(std::uint16_t operation, std::uint16_t type) = nullptr;

void UpdateLock::await_turn() noexcept {
  // Only a lock that looks free is worth taking its line from the holder.
  wait_without_polling([this] {
    return !held_.load(std::memory_order_relaxed) &&
           !held_.exchange(true, std::memory_order_acquire);
  });
}

bool Updater::try_apply_in_hardware(Bytes target, const std::byte* operands,
                                    std::byte* previous) const {
  if (!has_word_elements() || (address_of(target.data()) & (update.element_size - 1U)) != 0) {
    return false;
  }
  update.element_size == 4 ? update_words<std::uint32_t>(*this, target, operands, previous)
                           : update_words<std::uint64_t>(*this, target, operands, previous);
  return true;
}

void Updater::apply(std::uintptr_t origin, std::span<const layout::Run> runs, std::size_t size,
                    const std::byte* operands, std::byte* previous) const {
  if (has_word_elements()) {
    // Words have no holes, so every block holds whole ones.
    return for_each_run(
        origin, runs, [&](std::byte* block, const layout::Run& run, std::size_t at) {
          for (std::size_t left = run.count; left != 0;
               --left, block += run.stride, at += run.block) {
            apply({block, run.block}, operands + at, previous != nullptr ? previous + at : nullptr);
          }
        });
  }
  const Scratch values(size);
  const UpdateLock lock(control);
  if (previous != nullptr || update.kind != Kind::replace) {
    for_each_run(origin, runs, [&](std::byte* start, const layout::Run& run, std::size_t at) {
      const auto packed = static_cast<std::ptrdiff_t>(run.block);
      copy_strided(values.data() + at, start, {run.block, run.count, packed, run.stride});
    });
  }
  if (previous != nullptr) copy_bytes(previous, values.bytes());
  if (update.kind == Kind::read) return;
  combine(values.bytes(), operands);
  for_each_run(origin, runs, [&](std::byte* start, const layout::Run& run, std::size_t at) {
    const auto packed = static_cast<std::ptrdiff_t>(run.block);
    copy_strided(start, values.data() + at, {run.block, run.count, run.stride, packed});
  });
}

}  // namespace isomer::device
