#include "io/view.hpp"

#include <algorithm>

#include "layout/pattern_order.hpp"

namespace isomer::io {
namespace {

/// Leaves room to add a buffer's size to any offset.
constexpr Offset last_offset = INT64_MAX / 2;

}  // namespace

View::View(Offset displacement, const layout::Pattern& tile, Offset extent)
    : displacement_(displacement) {
  if (tile.size() == 0 || displacement > last_offset) return;
  const auto size = static_cast<Offset>(tile.size());
  const Offset count =
      extent > 0 ? std::max<Offset>((last_offset - displacement) / std::max(extent, size), 1) : 1;
  tiles_ = layout::repeated(tile, static_cast<std::size_t>(count), extent);
  layout_.emplace(tile, extent);
  capacity_ = tiles_.size();
  is_ascending_ = layout::is_ascending(tiles_);
}

Offset View::offset_of(std::size_t position) const noexcept {
  return displacement_ + layout::offset_of(tiles_, position);
}

std::size_t View::bytes_before(Offset offset) const noexcept {
  return capacity_ == 0 ? 0 : layout::bytes_before(tiles_, offset - displacement_);
}

void View::list_runs(std::size_t position, std::size_t size, std::vector<layout::Run>& runs) const {
  runs.clear();
  if (layout_) layout_->list_runs(position, size, runs);
  for (layout::Run& run : runs) run.offset += displacement_;
}

layout::Buffer View::within(std::byte* image, Offset offset) const noexcept {
  const std::uintptr_t origin =
      address_of(image) + static_cast<std::size_t>(displacement_ - offset);
  return {reinterpret_cast<std::byte*>(origin), capacity_, layout_ ? &*layout_ : nullptr};
}

}  // namespace isomer::io
