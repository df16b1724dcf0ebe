#include "progress/wait.hpp"
#include "rma/fixture.hpp"
#include "support/checked.hpp"

namespace isomer::rma {
namespace {

using Ordering = RmaTest;

void await_at_least(const std::uint64_t& word, std::uint64_t value) {
  wait_until([&] { return __atomic_load_n(&word, __ATOMIC_ACQUIRE) >= value; });
}

/// Two ranks count up in a word each: store, quiet, read the other's. If rank 0 stored i and then
/// missed rank 1's j, rank 1 cannot have stored j and then missed i. Without quiet's fence both
/// stores wait in store buffers, and that happens whenever the two run at the same time.
TEST_F(Ordering, QuietKeepsALaterLoadBehindAStore) {
  SKIP_UNDER_CHECKS("the fast path is shut");
  if (job::node_count() != 1) GTEST_SKIP() << "only stores wait in store buffers";
  constexpr std::size_t steps = 300'000;
  constexpr std::size_t spacing = false_sharing_range / sizeof(std::size_t);
  const HeapBlock block(2 * false_sharing_range);
  auto* const words = block.data<std::size_t>();
  const int own = job::rank();
  std::vector<std::size_t> seen(steps + 1);
  // These are what a put and a get come to. Unoptimised, those make so many stores to the stack
  // that the buffer drains without a fence.
  auto* const mapped = reinterpret_cast<volatile std::size_t*>(symmetric::try_map(words, 1, 0));
  meet();
  for (std::size_t step = 1; own < 2 && step <= steps; ++step) {
    mapped[own * spacing] = step;
    quiet(context);
    const std::size_t theirs = mapped[(1 - own) * spacing];
    seen[step] = theirs;
  }
  std::vector seen_by_one = seen;
  collectives::broadcast(world, std::as_writable_bytes(std::span(seen_by_one)), 1);
  int both_missed = 0;
  for (std::size_t step = 1; own == 0 && step <= steps; ++step) {
    const std::size_t missed = seen[step] + 1;
    if (missed <= steps && seen_by_one[missed] < step) ++both_missed;
  }
  EXPECT_EQ(both_missed, 0);
  meet();
}

TEST_F(Ordering, FenceOrdersHeapAndStaticDataAlike) {
  const HeapBlock block(sizeof static_words);
  auto* const heap_words = block.data<std::uint64_t>();
  meet();
  for (std::uint64_t round = 1; round <= 100; ++round) {
    std::uint64_t* const data = round % 2 == 0 ? heap_words : static_words.data();
    std::uint64_t* const flag = (round % 2 == 0 ? static_words.data() : heap_words) + 1;
    put_value(context, data, round, next_rank());
    fence(context);
    put_value(context, flag, round, next_rank());
    await_at_least(*flag, round);
    EXPECT_GE(*data, round);
  }
  meet();
}

TEST_F(Ordering, ASignalFollowsItsData) {
  const HeapBlock block(sizeof(std::uint64_t));
  auto* const signal = block.data<std::uint64_t>();
  for (int round = 1; round <= 10; ++round) {
    meet();
    const auto sent = pattern(100'000, round);
    put_signal<AtomicOp::add>(context, static_bytes.data(), sent.data(), sent.size(), signal, 1,
                              next_rank());
    await_at_least(*signal, static_cast<std::uint64_t>(round));
    EXPECT_EQ(static_bytes[sent.size() - 1], sent.back());
  }
  meet();
}

}  // namespace
}  // namespace isomer::rma
