#include "layout/checksum.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <functional>
#include <string_view>

#include "platform/mappings.hpp"
#include "util/hash.hpp"

namespace isomer::layout {
namespace {

constexpr std::size_t summed_piece = 64 * kibibyte;
constexpr int populate_for_reading = 22;  // MADV_POPULATE_READ, which older headers lack

std::uint64_t sum_of(const Buffer& buffer) {
  if (buffer.is_contiguous()) return quick_hash_of({buffer.origin, buffer.size});
  std::vector<std::byte> piece(std::min(buffer.size, summed_piece));
  std::uint64_t sum = 0;
  for (std::size_t position = 0; position < buffer.size; position += piece.size()) {
    const std::size_t size = std::min(piece.size(), buffer.size - position);
    buffer.pack(position, {piece.data(), size});
    sum = sum * 31 + quick_hash_of({piece.data(), size});
  }
  return sum;
}

/// Before Linux 5.14 it can tell only whether the pages are mapped.
bool can_read(std::uintptr_t start, std::uintptr_t end) noexcept {
  static const bool can_populate = madvise(nullptr, 0, populate_for_reading) == 0;
  start = round_down(start, page_size());
  void* const first = reinterpret_cast<void*>(start);  // NOLINT(performance-no-int-to-ptr)
  return (can_populate ? madvise(first, end - start, populate_for_reading)
                       : msync(first, end - start, MS_ASYNC)) == 0;
}

std::uintptr_t start_of_block(const Buffer& buffer, const Run& run, std::size_t index) noexcept {
  return address_of(buffer.origin) + static_cast<std::uintptr_t>(run.offset) +
         index * static_cast<std::uintptr_t>(run.stride);
}

/// One question covers runs that lie close together. Others may have unmapped gaps.
bool can_read(const Buffer& buffer, const std::vector<Run>& runs) {
  constexpr std::size_t widest_span = 64 * summed_piece;
  std::uintptr_t lowest = UINTPTR_MAX;
  std::uintptr_t highest = 0;
  for (const Run& run : runs) {
    for (const std::size_t index : {std::size_t{0}, run.count - 1}) {
      lowest = std::min(lowest, start_of_block(buffer, run, index));
      highest = std::max(highest, start_of_block(buffer, run, index) + run.block);
    }
  }
  if (highest - lowest <= widest_span && can_read(lowest, highest)) return true;
  for (const Run& run : runs) {
    for (std::size_t index = 0; index < run.count; ++index) {
      const std::uintptr_t start = start_of_block(buffer, run, index);
      if (!can_read(start, start + run.block)) return false;
    }
  }
  return true;
}

bool can_read(const Buffer& buffer) {
  if (buffer.is_contiguous()) {
    return can_read(address_of(buffer.origin), address_of(buffer.origin) + buffer.size);
  }
  std::vector<Run> runs;
  for (std::size_t position = 0; position < buffer.size; position += summed_piece) {
    runs.clear();
    buffer.layout->list_runs(position, std::min(summed_piece, buffer.size - position), runs);
    if (!can_read(buffer, runs)) return false;
  }
  return true;
}

}  // namespace

Checksum::Checksum(const Buffer& buffer) : buffer_(buffer), sum_(sum_of(buffer)) {}

const char* Checksum::damage() const {
  if (buffer_.size == 0) return nullptr;
  if (!can_read(buffer_)) return "unmapped";
  return sum_of(buffer_) == sum_ ? nullptr : "changed";
}

}  // namespace isomer::layout
