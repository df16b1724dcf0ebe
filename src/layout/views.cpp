#include "layout/views.hpp"

#include <algorithm>

namespace isomer::layout {

void Joined::append(const Buffer& whole, std::size_t position, std::size_t size) {
  if (size == 0) return;
  const Buffer piece = whole.is_contiguous() ? Buffer{whole.origin + position, size} : whole;
  if (whole.is_contiguous()) position = 0;
  if (pieces_.empty()) return pieces_.push_back({piece, position, size});

  Piece& last = pieces_.back();
  const std::size_t last_size = last.end - (pieces_.size() > 1 ? pieces_.end()[-2].end : 0);
  const bool follows = piece.layout == last.whole.layout &&
                       (piece.is_contiguous() ? piece.origin == last.whole.origin + last_size
                                              : piece.origin == last.whole.origin &&
                                                    position == last.position + last_size);
  follows ? void(last.end += size) : pieces_.push_back({piece, position, last.end + size});
}

Buffer Joined::buffer() const noexcept {
  if (pieces_.empty()) return {};
  const Piece& first = pieces_.front();
  const bool is_plain = pieces_.size() == 1 && first.position == 0;
  return {first.whole.origin, pieces_.back().end, is_plain ? first.whole.layout : this};
}

/// Calls `visit(buffer, position in it, bytes done so far, size)`.
template <class Visit>
void Joined::for_each_piece(std::size_t position, std::size_t size, Visit visit) const {
  auto piece = std::ranges::upper_bound(pieces_, position, {}, &Piece::end);
  for (std::size_t done = 0; done < size; ++piece) {
    const std::size_t start = piece == pieces_.begin() ? 0 : piece[-1].end;
    const std::size_t length = std::min(size - done, piece->end - (position + done));
    visit(piece->whole, piece->position + (position + done - start), done, length);
    done += length;
  }
}

void Joined::pack(const std::byte* /*origin*/, std::size_t position, Bytes into) const noexcept {
  for_each_piece(position, into.size(),
                 [&](const Buffer& whole, std::size_t at, std::size_t done, std::size_t size) {
                   whole.pack(at, into.subspan(done, size));
                 });
}

void Joined::unpack(std::byte* /*origin*/, std::size_t position, ConstBytes from) const noexcept {
  for_each_piece(position, from.size(),
                 [&](const Buffer& whole, std::size_t at, std::size_t done, std::size_t size) {
                   whole.unpack(at, from.subspan(done, size));
                 });
}

void Joined::list_runs(std::size_t position, std::size_t size, std::vector<Run>& runs) const {
  for_each_piece(
      position, size,
      [&](const Buffer& whole, std::size_t at, std::size_t /*done*/, std::size_t length) {
        const std::size_t first = runs.size();
        whole.is_contiguous() ? runs.push_back({static_cast<std::ptrdiff_t>(at), length, 1, 0})
                              : whole.layout->list_runs(at, length, runs);
        const auto shift = static_cast<std::ptrdiff_t>(address_of(whole.origin) -
                                                       address_of(pieces_.front().whole.origin));
        for (Run& run : std::span(runs).subspan(first)) run.offset += shift;
      });
}

/// Calls `visit(run, bytes done so far)`: for the rest of a block, whole blocks, and the start of
/// one.
template <class Visit>
void Strided::for_each_run(std::size_t position, std::size_t size, Visit visit) const {
  for (std::size_t done = 0; done < size;) {
    const std::size_t within = (position + done) % block_;
    const std::size_t length = std::min(block_ - within, size - done);
    const std::ptrdiff_t offset =
        static_cast<std::ptrdiff_t>((position + done) / block_) * stride_ +
        static_cast<std::ptrdiff_t>(within);
    const Run run{offset, length, length == block_ ? (size - done) / block_ : 1, stride_};
    visit(run, done);
    done += run.block * run.count;
  }
}

void Strided::pack(const std::byte* origin, std::size_t position, Bytes into) const noexcept {
  for_each_run(position, into.size(), [&](const Run& run, std::size_t done) {
    copy_strided(&into[done], origin + run.offset,
                 {run.block, run.count, static_cast<std::ptrdiff_t>(run.block), run.stride});
  });
}

void Strided::unpack(std::byte* origin, std::size_t position, ConstBytes from) const noexcept {
  for_each_run(position, from.size(), [&](const Run& run, std::size_t done) {
    copy_strided(origin + run.offset, &from[done],
                 {run.block, run.count, run.stride, static_cast<std::ptrdiff_t>(run.block)});
  });
}

void Strided::list_runs(std::size_t position, std::size_t size, std::vector<Run>& runs) const {
  for_each_run(position, size, [&](const Run& run, std::size_t /*done*/) { runs.push_back(run); });
}

}  // namespace isomer::layout
