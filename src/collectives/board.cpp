#include "collectives/board.hpp"

#include "base/copy.hpp"
#include "base/error.hpp"
#include "checks/collectives.hpp"
#include "collectives/by_mail.hpp"
#include "symmetric_heap/arena.hpp"

namespace isomer::collectives {
namespace {

/// Marks the round that shares out the stages, so that no call's own round passes for it.
constexpr std::uint32_t adding_stages = UINT32_MAX;

}  // namespace

Board::Board(const Members& members) : members_(members) {
  const int host = members.rank_of(0);
  std::size_t offset = 0;
  if (members.own == 0) {
    offset = arena::allocate(sizeof(Header) + 2 * members.ranks.size() * sizeof(Post));
    arena::object_at<Header>(host, offset)->users = members.size();
  }
  by_mail::broadcast(members, writable_bytes_of(offset), 0);
  header_ = arena::object_at<Header>(host, offset);
  posts_ = arena::object_at<Post>(host, offset + sizeof(Header));
}

Board::~Board() {
  if (members_.own == 0) {
    const std::uintptr_t base = address_of(arena::base_of(members_.rank_of(0)));
    std::vector<std::size_t> blocks{address_of(header_) - base};
    if (stages_ != nullptr) blocks.push_back(address_of(stages_) - base);
    arena::release_when_unused(std::move(blocks), header_->users);
  }
  // Release: we have finished reading before the host reuses the memory.
  header_->users.fetch_sub(1, std::memory_order_release);
}

void Board::add_stages() {
  std::byte* const own_post = begin(sizeof(std::size_t), adding_stages);
  if (members_.own == 0) {
    copy_bytes(own_post,
               bytes_of(arena::allocate(stages_each() * members_.ranks.size() * capacity)));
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
