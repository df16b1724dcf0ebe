#include "io/independent.hpp"

#include <algorithm>
#include <memory>

namespace isomer::io {
namespace {

/// Of a view that is listed at once, and of scattered memory that is packed at once.
constexpr std::size_t longest_slice = 256 * kibibyte;
constexpr std::size_t longest_stage = 4 * mebibyte;

/// Of a hole: copying that much costs what one more system call does.
constexpr std::size_t read_in_the_kernel = 8 * kibibyte;
constexpr std::size_t write_in_the_kernel = 32 * kibibyte;
constexpr std::size_t call_to_a_server = 256 * kibibyte;

/// Its steps take contiguous memory, and return the bytes moved.
class Transfer {
 public:
  Transfer(PosixFile& file, const Access& access, const IndependentTuning& tuning) noexcept
      : file_(file),
        view_(*access.view),
        is_write_(access.is_write()),
        sieve_size_(tuning.sieve_size),
        may_sieve_(view_.is_ascending() &&
                   (is_write_ ? tuning.sieves_writes && file.is_readable() : tuning.sieves_reads)) {
  }

  std::size_t move(std::size_t position, Bytes data) {
    if (view_.is_ascending() && span_of(position, data.size()) == data.size())
      return move_stretch(view_.offset_of(position), data);
    if (!may_sieve_) return move_block_by_block(position, data);
    std::size_t done = 0;
    for (bool is_whole = true; is_whole && done < data.size();) {
      const std::size_t next = position + done;
      const Offset end = view_.offset_of(next) + static_cast<Offset>(sieve_size_);
      const Bytes part =
          data.subspan(done, std::min(data.size() - done, view_.bytes_before(end) - next));
      const std::size_t moved =
          repays_sieving(next, part.size()) ? sieve(next, part) : move_block_by_block(next, part);
      done += moved;
      is_whole = moved == part.size();
    }
    return done;
  }

 private:
  std::size_t span_of(std::size_t position, std::size_t size) const noexcept {
    return static_cast<std::size_t>(view_.offset_of(position + size - 1) + 1 -
                                    view_.offset_of(position));
  }

  std::size_t move_stretch(Offset offset, Bytes data) {
    if (!is_write_) return file_.read(offset, data);
    file_.write(offset, data);
    return data.size();
  }

  /// Blocks that touch are moved as one.
  std::size_t move_block_by_block(std::size_t position, Bytes data) {
    std::size_t done = 0;
    Offset held_offset = 0;
    std::size_t held = 0;
    const auto move_held = [&] {
      const std::size_t moved = move_stretch(held_offset, data.subspan(done, held));
      done += moved;
      return moved == std::exchange(held, 0);
    };
    for (std::size_t listed = 0; listed < data.size(); listed += longest_slice) {
      view_.list_runs(position + listed, std::min(longest_slice, data.size() - listed), runs_);
      for (layout::Run run : runs_) {
        for (; run.count != 0; --run.count, run.offset += run.stride) {
          const bool touches = run.offset == held_offset + static_cast<Offset>(held);
          if (!touches && !move_held()) return done;
          if (!touches) held_offset = run.offset;
          held += run.block;
        }
      }
    }
    move_held();
    return done;
  }

  bool repays_sieving(std::size_t position, std::size_t size) {
    view_.list_runs(position, size, runs_);
    std::size_t blocks = 0;
    for (const layout::Run& run : runs_) blocks += run.count;
    const std::size_t holes = span_of(position, size) - size;
    const std::size_t local = is_write_ ? write_in_the_kernel : read_in_the_kernel;
    const std::size_t call = file_.is_on_a_server() ? call_to_a_server : local;
    // A write moves all of the span twice.
    return holes != 0 && (is_write_ ? 2 * holes + size : holes) < (blocks - 1) * call;
  }

  std::size_t sieve(std::size_t position, Bytes data) {
    const Offset start = view_.offset_of(position);
    const std::size_t span = span_of(position, data.size());
    if (image_.size() < span) image_.resize(span);
    const Bytes image(image_.data(), span);
    const std::size_t found = file_.read(start, image);
    const layout::Buffer own = view_.within(image.data(), start);
    if (!is_write_) {
      data = data.first(view_.bytes_before(start + static_cast<Offset>(found)) - position);
      own.pack(position, data);
      return data.size();
    }
    std::ranges::fill(image.subspan(found), std::byte{0});
    own.unpack(position, data);
    file_.write(start, image);
    return data.size();
  }

  PosixFile& file_;
  const View& view_;
  bool is_write_;
  std::size_t sieve_size_;
  bool may_sieve_;
  std::vector<layout::Run> runs_;
  std::vector<std::byte> image_;
};

}  // namespace

std::size_t transfer_alone(PosixFile& file, const Access& access, const IndependentTuning& tuning) {
  const auto& [direction, view, position, data] = access;
  if (data.size == 0) return 0;
  std::optional<PosixFile::Lock> lock;
  if (tuning.locks) {
    const Offset start = view->is_ascending() ? view->offset_of(position) : 0;
    const Offset end = view->is_ascending() ? view->offset_of(position + data.size - 1) + 1 : 0;
    lock.emplace(file, start, end - start, access.is_write());
  }
  Transfer transfer(file, access, tuning);
  if (data.is_contiguous()) return transfer.move(position, {data.origin, data.size});

  std::vector<std::byte> stage(std::min(data.size, longest_stage));
  std::size_t done = 0;
  for (bool is_whole = true; is_whole && done < data.size;) {
    const Bytes part(stage.data(), std::min(stage.size(), data.size - done));
    if (access.is_write()) data.pack(done, part);
    const std::size_t moved = transfer.move(position + done, part);
    if (!access.is_write()) data.unpack(done, part.first(moved));
    done += moved;
    is_whole = moved == part.size();
  }
  return done;
}

}  // namespace isomer::io
