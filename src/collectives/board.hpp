// Where a group's members on one node post for each other to read. Collectives on it go in rounds:
// every member posts once in each, and reads the posts it needs. No atomic instruction is involved,
// and on an oversubscribed node a round costs each member one turn on a core.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>

#include "collectives/members.hpp"
#include "progress/wait.hpp"
#include "symmetric_heap/common_block.hpp"
#include "transport/shm/stores.hpp"
#include "util/bytes.hpp"

namespace isomer::collectives {

class Board {
 public:
  /// The most that a member can post in one round.
  static constexpr std::size_t capacity = 64 * kibibyte;

  /// Collective over `members`, at least two and all on this node. Their ranks outlive the board.
  explicit Board(const Members& members);
  Board(const Board&) = delete;
  Board& operator=(const Board&) = delete;

  const Members& members() const noexcept { return members_; }

  /// Starts a round in which no post is longer than `size`, and gives the room for this member's.
  /// All members give the same `size`, and the same `whole`: the size of the call's data.
  [[gnu::always_inline]] std::byte* begin(std::size_t size, std::size_t whole) {
    const bool is_staged = size > sizeof Post::data;
    if (is_staged && stages_ == nullptr) [[unlikely]] {
      add_stages();
    }
    // Rounds take turns at two sets of posts. Whoever has posted the last is done with this set.
    if (read_by_all_ != round_) [[unlikely]] {
      await_last_round();
    }
    ++round_;
    is_staged_ = is_staged;
    if (is_staged) stage_ = round_ % (size > capacity / 2 ? stages_each() : 2);
    whole_ = static_cast<std::uint32_t>(whole);
    return data_of(members_.own);
  }

  /// Fills the room that `begin` gave with data that only one other member will read.
  [[gnu::always_inline]] void fill_for(int member, std::byte* room,
                                       ConstBytes data) const noexcept {
    transport::write_for(members_.rank_of(member), layout::Buffer::of(data), 0,
                         {room, data.size()});
  }

  [[gnu::always_inline]] void post() noexcept {
    Post& own = post_of(members_.own);
    own.whole = whole_;
    // Release: the data, and all that this member stored before, is seen with it.
    own.round.store(round_, std::memory_order_release);
  }

  /// Waits for a member's post in this round. It can be read until this member posts again.
  [[gnu::always_inline]] void await(int member) {
    const Post& post = post_of(member);
    await_round(post);
    if (post.whole != whole_) [[unlikely]] {
      fail_mismatch(member);
    }
  }

  [[gnu::always_inline]] void await_all() {
    for (int member = 0; member < members_.size(); ++member) {
      if (member != members_.own) await(member);
    }
    read_by_all_ = round_;
  }

  std::byte* data_of(int member) const noexcept {
    return is_staged_
               ? stages_ + (static_cast<std::size_t>(member) * stages_each() + stage_) * capacity
               : post_of(member).data.data();
  }

 private:
  struct alignas(false_sharing_range) Post {
    std::array<std::byte, 56> data;
    std::uint32_t whole;
    std::atomic<std::uint32_t> round;

    // Acquire: pairs with `post`. Rounds wrap around, but members are never far apart.
    bool has_reached(std::uint32_t wanted) const noexcept {
      return static_cast<std::int32_t>(round.load(std::memory_order_acquire) - wanted) >= 0;
    }
  };

  std::size_t slot_of(int member) const noexcept {
    return 2 * static_cast<std::size_t>(member) + round_ % 2;
  }
  Post& post_of(int member) const noexcept { return posts_[slot_of(member)]; }

  /// A pair's long posts go round more memory than a core's own cache holds, so that a line has
  /// left its reader's before it is written again. More members do so by their number.
  std::uint32_t stages_each() const noexcept { return members_.size() == 2 ? 16 : 2; }

  [[gnu::always_inline]] void await_round(const Post& post) const {
    wait_until<Watch::first>([&, round = round_] { return post.has_reached(round); },
                             [this, &post](Awaited& awaited) { describe(post, awaited); });
  }
  void describe(const Post& post, Awaited& awaited) const;

  void add_stages();
  void await_last_round();
  [[noreturn]] void fail_mismatch(int member) const;

  Members members_;
  arena::CommonBlock block_;  // the first member hosts it
  Post* posts_;
  std::byte* stages_ = nullptr;  // for longer posts, made when first needed
  std::uint32_t round_ = 0;
  std::uint32_t read_by_all_ = 0;  // the last round in which we have seen every post
  std::uint32_t stage_ = 0;
  std::uint32_t whole_ = 0;
  bool is_staged_ = false;
};

}  // namespace isomer::collectives
