#include "collectives/on_board.hpp"

#include <algorithm>

#include "platform/copy.hpp"

namespace isomer::collectives::on_board {
namespace {

/// The part of `data` that goes in the round which starts at `done`; empty past its end.
template <class Span>
Span piece_at(Span data, std::size_t done) noexcept {
  if (done >= data.size()) return {};
  return data.subspan(done, std::min(Board::capacity, data.size() - done));
}

}  // namespace

void broadcast(Board& board, Bytes data, int root) {
  const bool is_root = board.members().own == root;
  for (std::size_t done = 0; done < data.size(); done += Board::capacity) {
    const Bytes piece = piece_at(data, done);
    std::byte* const own_post = board.begin(piece.size(), data.size());
    if (is_root) copy_bytes(own_post, piece);
    board.post();  // this lets the root fill the next piece while the others read
    if (is_root) continue;
    board.await(root);
    copy_bytes(piece.data(), board.data_of(root), piece.size());
  }
}

void allgather(Board& board, ConstBytes own, std::span<const Bytes> parts) {
  const Members& members = board.members();
  const std::size_t longest = std::ranges::max(parts, {}, &Bytes::size).size();
  const Bytes own_part = parts[static_cast<std::size_t>(members.own)];
  if (own_part.data() != own.data()) {
    copy_bytes(own_part.data(), own.data(), std::min(own.size(), own_part.size()));
  }
  for (std::size_t done = 0; done < longest; done += Board::capacity) {
    std::byte* const own_post = board.begin(std::min(Board::capacity, longest - done), longest);
    copy_bytes(own_post, piece_at(own_part, done));
    board.post();
    board.await_all();
    for (int member = 0; member < members.size(); ++member) {
      const Bytes piece = piece_at(parts[static_cast<std::size_t>(member)], done);
      if (member != members.own) copy_bytes(piece.data(), board.data_of(member), piece.size());
    }
  }
}

}  // namespace isomer::collectives::on_board
