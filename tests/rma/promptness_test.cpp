// Nothing waits for more than it must. Where something does, these tests hang.
#include <sched.h>
#include <unistd.h>

#include "progress/wait.hpp"
#include "rma/fixture.hpp"

namespace isomer::rma {
namespace {

using Promptness = RmaTest;

void compute_until(const std::uint64_t& word, std::uint64_t value) {
  while (__atomic_load_n(&word, __ATOMIC_ACQUIRE) < value) usleep(20);
}

/// Across nodes, the last rank is never on the first one's.
int last_rank() { return job::size() - 1; }

/// Runs `call` while this rank's progress threads are locked out.
template <class Call>
void while_serving_nobody(Call call) {
  const ProgressGuard guard;
  call();
}

TEST_F(Promptness, FenceAndQuietIgnoreOtherContextsAndOtherRanks) {
  Context other;
  if (job::rank() == 0) {
    put_value(other, &static_words[1], std::uint64_t{1}, last_rank());  // connects
    quiet(other);
  }
  meet();
  if (job::rank() == last_rank()) {
    while_serving_nobody([] {
      job::exchange("deaf", {});
      job::exchange("done", {});
    });
  } else {
    job::exchange("deaf", {});
    if (job::rank() == 0) {
      post_atomic<AtomicOp::add>(other, &static_words[1], last_rank(), std::uint64_t{1});
      put_value(context, &static_words[0], std::uint64_t{1}, last_rank() - 1);
      fence(context);
      quiet(context);
      quiet(other, std::array{0});
    }
    job::exchange("done", {});
  }
  quiet(other);
  other.reset();
  meet();
  EXPECT_EQ(get_value(context, &static_words[1], last_rank()), 2U);
}

TEST_F(Promptness, LonePutsAndBurstsLeaveThoughTheirOriginComputes) {
  if (job::rank() != 0 && job::rank() != last_rank()) return;
  const int peer = last_rank() - job::rank();
  for (std::uint64_t round = 1; round <= 200; ++round) {
    if (job::rank() != 0) compute_until(static_words[0], round);
    if (round % 3 == 0) progress();  // takes the endpoint back from the network thread
    for (std::uint64_t count = round % 4; count != 0; --count) {
      put_value(context, &static_words[1], round, peer);
    }
    put_value(context, &static_words[0], round, peer);
    if (job::rank() == 0) compute_until(static_words[0], round);
  }
  EXPECT_EQ(static_words[0], 200U);
}

TEST_F(Promptness, ACounterThatAllRanksPollDoesNotStarveItsOwner) {
  constexpr std::uint64_t steps = 100;
  const auto add = [&](std::size_t word, int rank, std::uint64_t amount) {
    return fetch_atomic<AtomicOp::add>(context, &static_words[word], rank, amount);
  };
  for (std::uint64_t step = 0; job::rank() == 0 && step < steps; ++step) {
    EXPECT_EQ(add(1, last_rank(), 1), step);
    EXPECT_EQ(add(0, 0, 1), step);
  }
  while (add(0, 0, 0) != steps) sched_yield();
}

/// The ranks on the word's node go on until the others have finished, so all really overlap.
TEST_F(Promptness, AtomicsFromThisNodeAndFromOthersAgree) {
  const HeapBlock block(3 * sizeof(std::uint64_t));
  auto* const counter = block.data<std::uint64_t>();
  std::uint64_t* const claimed = counter + 1;
  std::uint64_t* const last_is_done = counter + 2;
  meet();
  std::uint64_t added = 0;
  if (job::rank() == last_rank()) {
    for (; added < 2000; ++added) post_atomic<AtomicOp::add>(context, counter, 0, std::uint64_t{1});
    fence(context);
    put_value(context, last_is_done, std::uint64_t{1}, 0);
  } else {
    while (fetch_atomic<AtomicOp::fetch>(context, last_is_done, 0, std::uint64_t{0}) == 0) {
      post_atomic<AtomicOp::add>(context, counter, 0, std::uint64_t{1});
      ++added;
    }
  }
  post_atomic<AtomicOp::add>(context, claimed, 0, added);
  meet();
  EXPECT_EQ(get_value(context, counter, 0), get_value(context, claimed, 0));
  meet();
}

}  // namespace
}  // namespace isomer::rma
