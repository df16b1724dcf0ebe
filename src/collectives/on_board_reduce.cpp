// Three ways to reduce on a node. All combine the members' terms from left to right, so they give
// the same bits.
#include <algorithm>
#include <vector>

#include "collectives/on_board.hpp"
#include "model/tuning.hpp"
#include "platform/copy.hpp"
#include "symmetric_heap/shared_place.hpp"

namespace isomer::collectives::on_board {
namespace {

/// The arguments of one call.
struct Task {
  Board& board;
  const std::byte* terms;
  std::byte* result;
  std::size_t count;
  const layout::Reduction& reduction;
  int root;

  std::size_t size() const noexcept { return count * reduction.element_size; }
  bool is_for(int member) const noexcept { return root == everyone || root == member; }
};

/// Calls `visit(offset, count)` for pieces of `slice` of at most `limit` bytes.
template <class Visit>
void for_each_piece(Slice slice, std::size_t element_size, std::size_t limit, Visit visit) {
  const std::size_t step = limit / element_size * element_size;
  for (std::size_t done = 0; done < slice.size; done += step) {
    visit(slice.offset + done, std::min(step, slice.size - done) / element_size);
  }
}

/// All post their terms, and whoever wants the result combines them all.
[[gnu::always_inline]] inline void reduce_whole(const Task& task, std::size_t offset,
                                                std::size_t count) {
  Board& board = task.board;
  const std::size_t size = count * task.reduction.element_size;
  const Members& members = board.members();
  std::byte* const room = board.begin(size, task.size());
  if (size >= transport::shortest_streamed && members.size() == 2) {
    board.fill_for(1 - members.own, room, {task.terms + offset, size});
  } else {
    copy_bytes(room, task.terms + offset, size);
  }
  board.post();
  if (!task.is_for(members.own)) return;
  board.await_all();
  // Our own post is in the readers' caches by now, so the original is closer.
  const bool terms_survive = task.terms != task.result || members.own < 2;
  const auto part = [&](int member) -> const std::byte* {
    return member == members.own && terms_survive ? task.terms + offset : board.data_of(member);
  };
  fold(task.reduction, members.size(), part, task.result + offset, count);
}

/// All post their terms; each combines one slice, and posts that.
void reduce_in_slices(const Task& task, std::size_t offset, std::size_t count) {
  Board& board = task.board;
  const Members& members = board.members();
  const std::size_t element_size = task.reduction.element_size;
  const std::size_t size = count * element_size;
  const Slice own = slice_of(members.own, members.size(), count, element_size);

  copy_bytes(board.begin(size, task.size()), task.terms + offset, size);
  board.post();
  board.await_all();
  std::vector<const std::byte*> parts(members.ranks.size());
  for (std::size_t member = 0; member < parts.size(); ++member) {
    parts[member] = board.data_of(static_cast<int>(member)) + own.offset;
  }

  const auto part = [&](int member) { return parts[static_cast<std::size_t>(member)]; };
  fold(task.reduction, members.size(), part, board.begin(size, task.size()),
       own.size / element_size);
  board.post();
  if (!task.is_for(members.own)) return;
  board.await_all();
  for (int member = 0; member < members.size(); ++member) {
    const Slice slice = slice_of(member, members.size(), count, element_size);
    copy_bytes(task.result + offset + slice.offset, board.data_of(member), slice.size);
  }
}

/// If every buffer lies in a segment, each member combines one slice straight from the others'
/// terms and stores it in their results. All members agree on whether that was so.
bool try_reduce_in_place(const Task& task) {
  struct Buffers {
    std::optional<symmetric::Place> terms;
    std::optional<symmetric::Place> result;
  };
  Board& board = task.board;
  const Members& members = board.members();
  const std::size_t size = task.size();
  const Buffers own{find_shared(task.terms, size),
                    find_shared(task.is_for(members.own) ? task.result : task.terms, size)};
  copy_bytes(board.begin(sizeof own, size), bytes_of(own));
  board.post();
  board.await_all();

  std::vector<const std::byte*> terms;
  std::vector<std::byte*> results;
  for (int member = 0; member < members.size(); ++member) {
    const auto theirs = load_unaligned<Buffers>(board.data_of(member));
    if (!theirs.terms || !theirs.result) return false;
    const int rank = members.rank_of(member);
    terms.push_back(map_shared(*theirs.terms, size, rank));
    if (task.is_for(member)) results.push_back(map_shared(*theirs.result, size, rank));
  }

  alignas(cache_line) std::array<std::byte, largest_element> total;
  const std::size_t element_size = task.reduction.element_size;
  const Slice slice = slice_of(members.own, members.size(), task.count, element_size);
  for_each_piece(slice, element_size, total.size(), [&](std::size_t offset, std::size_t count) {
    const auto part = [&](int member) { return terms[static_cast<std::size_t>(member)] + offset; };
    fold(task.reduction, members.size(), part, total.data(), count);
    for (std::byte* result : results)
      copy_bytes(result + offset, total.data(), count * element_size);
  });
  barrier(board);
  return true;
}

[[gnu::noinline]] void reduce_long(const Task& task) {
  if (try_reduce_in_place(task)) return;
  const bool is_pair = task.board.members().size() == 2;  // slices would move as many bytes
  for_each_piece({0, task.size()}, task.reduction.element_size, Board::capacity,
                 [&](std::size_t offset, std::size_t count) {
                   is_pair ? reduce_whole(task, offset, count)
                           : reduce_in_slices(task, offset, count);
                 });
}

}  // namespace

void reduce(Board& board, const std::byte* terms, std::byte* result, std::size_t count,
            const layout::Reduction& reduction, int root) {
  const Task task{board, terms, result, count, reduction, root};
  if (task.size() * board.members().ranks.size() > model::tuning().longest_whole_reduction) {
    return reduce_long(task);
  }
  reduce_whole(task, 0, count);
}

}  // namespace isomer::collectives::on_board
