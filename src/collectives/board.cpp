#include "collectives/board.hpp"

#include "checks/collectives.hpp"
#include "collectives/by_mail.hpp"
#include "platform/copy.hpp"
#include "symmetric_heap/arena.hpp"
#include "util/error.hpp"

namespace isomer::collectives {
namespace {

/// Marks the round that shares out the stages, so that no call's own round passes for it.
constexpr std::uint32_t adding_stages = UINT32_MAX;

std::size_t offset_from_host(const Members& members, std::size_t size) {
  std::size_t offset = members.own == 0 ? arena::CommonBlock::make(size, members.size()) : 0;
  by_mail::broadcast(members, writable_bytes_of(offset), 0);
  return offset;
}

}  // namespace

Board::Board(const Members& members)
    : members_(members),
      block_(members.rank_of(0),
             offset_from_host(members, 2 * members.ranks.size() * sizeof(Post))),
      posts_(block_.data<Post>()) {}

void Board::add_stages() {
  std::byte* const own_post = begin(sizeof(std::size_t), adding_stages);
  if (members_.own == 0) {
    copy_bytes(own_post, bytes_of(block_.extend(stages_each() * members_.ranks.size() * capacity)));
  }
  post();
  await_all();
  stages_ = arena::base_of(members_.rank_of(0)) + load_unaligned<std::size_t>(data_of(0));
}

void Board::await_last_round() {
  for (int member = 0; member < members_.size(); ++member) await_round(post_of(member));
}

void Board::describe(const Post& post, Awaited& awaited) const {
  awaited = {"a collective on " + members_.name.label(),
             {members_.rank_of(static_cast<int>((&post - posts_) / 2))}};
}

void Board::fail_mismatch(int member) const {
  const auto describe = [](std::uint32_t whole) {
    return whole == adding_stages ? fmt::format("more than {} bytes", sizeof Post::data)
                                  : fmt::format("{} bytes", whole);
  };
  checks::await_verdict();
  fail("this rank is in a collective on {}, but rank {} is in one on {}", describe(whole_),
       members_.rank_of(member), describe(post_of(member).whole));
}

}  // namespace isomer::collectives
