// The bytes of a file that one rank sees: a *tile*, repeated from a displacement on. A *position*
// counts those bytes, and an offset counts all of the file's. A view is never listed whole.
#pragma once

#include <optional>
#include <vector>

#include "io/posix_file.hpp"
#include "layout/pattern_layout.hpp"

namespace isomer::io {

class View {
 public:
  View() : View(0, layout::Pattern::bytes(0, 1), 1) {}

  /// Tiles are `extent` apart. No byte of the first lies before the file's start.
  View(Offset displacement, const layout::Pattern& tile, Offset extent);

  /// It ends where a file's offsets do, or after one tile if the tiles do not advance. The calls
  /// below are only for positions that it has.
  std::size_t size() const noexcept { return capacity_; }

  /// Whether each byte lies after the one before. Tiles may overlap, and so may the blocks of a
  /// view for reading.
  bool is_ascending() const noexcept { return is_ascending_; }

  Offset offset_of(std::size_t position) const noexcept;

  /// Exact if it ascends.
  std::size_t bytes_before(Offset offset) const noexcept;

  /// Replaces `runs` with those of some positions. Their offsets are the file's.
  void list_runs(std::size_t position, std::size_t size, std::vector<layout::Run>& runs) const;

  /// The view, within an image of the file whose first byte is that at `offset`. Only the positions
  /// that lie in the image may be copied.
  layout::Buffer within(std::byte* image, Offset offset) const noexcept;

 private:
  Offset displacement_;
  layout::Pattern tiles_{};
  std::optional<layout::PatternLayout> layout_;  // none if the tile is empty
  std::size_t capacity_ = 0;
  bool is_ascending_ = true;
};

/// What one transfer moves: `data`, to or from the positions from `position` on.
struct Access {
  enum class Direction { read, write };

  bool is_write() const noexcept { return direction == Direction::write; }

  Direction direction;
  const View* view;
  std::size_t position;
  layout::Buffer data;
};

}  // namespace isomer::io
