#include "rma/requests.hpp"

#include <gmock/gmock.h>

#include <cstdlib>

#include "progress/wait.hpp"
#include "rma/fixture.hpp"
#include "support/checked.hpp"
#include "util/error.hpp"

namespace isomer::rma {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

using Access = RmaTest;

TEST_F(Access, StaticDataStaysPrivateOnlyWhenTheProgramHadThreads) {
  SKIP_UNDER_CHECKS("the fast path is shut");
  const bool is_near = job::node_of(next_rank()) == job::node_of(job::rank());
  EXPECT_EQ(symmetric::try_map(static_words.data(), 8, next_rank()) != nullptr,
            is_near && std::getenv("TEST_EARLY_THREAD") == nullptr);
}

TEST_F(Access, PutsAndGetsAnySizeAtAnyOffset) {
  const HeapBlock heap(static_bytes.size());
  for (std::byte* const memory : {heap.data(), static_bytes.data()}) {
    for (const std::size_t size : {1, 8, 33, 32 * 1024, 32 * 1024 + 1, 1'500'001}) {
      meet();
      const auto sent = pattern(size, job::rank());
      put(context, memory + 3, sent.data(), size, next_rank());
      meet();
      EXPECT_EQ(std::memcmp(memory + 3, pattern(size, previous_rank()).data(), size), 0) << size;
      EXPECT_EQ(memory[3 + size], std::byte{0}) << size;
      std::vector<std::byte> back(size);
      get(context, back.data(), memory + 3, size, next_rank(), Ready::after_quiet);
      quiet(context);
      EXPECT_EQ(std::memcmp(back.data(), sent.data(), size), 0) << size;
    }
  }
  meet();
}

TEST_F(Access, ReadsConstantsButDoesNotWriteThem) {
  static const std::array<long, 2> constant{4, 5};
  EXPECT_EQ(get_value(context, &constant[1], next_rank()), 5);
  EXPECT_THAT([&] { put_value(context, const_cast<long*>(&constant[1]), 6L, next_rank()); },
              ThrowsMessage<Error>(HasSubstr("constant")));
}

TEST_F(Access, StridesMayBeNegativeAndBlocksLong) {
  for (const Strides forward : {Strides{8, 9000, -24, 8}, Strides{40'000, 3, 50'000, 40'000}}) {
    const std::size_t size = forward.block * forward.count;
    std::byte* const first = static_bytes.data() + mebibyte;
    const auto sent = pattern(size, job::rank());
    put_strided(context, first, sent.data(), forward, next_rank());
    meet();
    EXPECT_EQ(std::memcmp(first + forward.to, pattern(size, previous_rank()).data() + forward.from,
                          forward.block),
              0);
    EXPECT_EQ(first[forward.block], std::byte{0});
    std::vector<std::byte> back(size);
    get_strided(context, back.data(), first,
                {forward.block, forward.count, forward.from, forward.to}, next_rank());
    EXPECT_EQ(std::memcmp(back.data(), sent.data(), size), 0);
    meet();
  }
}

TEST_F(Access, AtomicsFromAllRanksAgree) {
  constexpr std::uint64_t rounds = 200;
  std::uint64_t last = 0;
  for (std::uint64_t round = 0; round < rounds; ++round) {
    post_atomic<AtomicOp::add>(context, &static_words[0], 0, std::uint64_t{1});
    const auto ticket = fetch_atomic<AtomicOp::add>(context, &static_words[1], 0, std::uint64_t{1});
    EXPECT_GE(ticket, last);
    last = ticket + 1;
  }
  meet();
  EXPECT_EQ(get_value(context, &static_words[0], 0), rounds * job::size());
  EXPECT_EQ(get_value(context, &static_words[1], 0), rounds * job::size());
}

TEST_F(Access, CompletesWhileTheTargetNeverCallsTheLibrary) {
  volatile std::uint64_t& released = static_words[0];
  if (job::rank() != 0) {
    while (released == 0) usleep(100);
    return;
  }
  for (int rank = 1; rank < job::size(); ++rank) {
    EXPECT_EQ(fetch_atomic<AtomicOp::swap>(context, &static_words[1], rank, std::uint64_t{7}), 0U);
    EXPECT_EQ(get_value(context, &static_words[1], rank), 7U);
    put_value(context, &static_words[0], std::uint64_t{1}, rank);
  }
}

TEST_F(Access, PutsArriveThoughNeitherSideCallsTheLibraryAgain) {
  for (std::uint64_t count = 1; count <= 100; ++count) {
    put_value(context, &static_words[count == 100 ? 0 : 1], count, next_rank());
  }
  const volatile std::uint64_t& arrived = static_words[0];
  while (arrived != 100) usleep(100);
  EXPECT_EQ(static_words[0], 100U);
}

TEST_F(Access, BadArgumentsAreNamed) {
  std::uint64_t local = 0;
  std::uint64_t* const word = static_words.data();
  EXPECT_THAT([&] { put_value(context, word, local, 99); },
              ThrowsMessage<Error>(HasSubstr("PE 99 is out of range")));
  EXPECT_THAT([&] { put_value(context, &local, local, 0); },
              ThrowsMessage<Error>(HasSubstr("is not symmetric")));
  EXPECT_THAT([&] { put(context, word, &local, gibibyte, 0); },
              ThrowsMessage<Error>(HasSubstr("past the end")));
  EXPECT_THAT(
      [&] { post_atomic<AtomicOp::add>(context, reinterpret_cast<char*>(word) + 4, 0, local); },
      ThrowsMessage<Error>(HasSubstr("misaligned")));
  EXPECT_THAT(([&] {
                put_strided(context, word, &local, {8, SIZE_MAX / 4, 16, 0}, 0);
              }),
              ThrowsMessage<Error>(HasSubstr("overflow")));
}

TEST_F(Access, ARequestOutsideSymmetricMemoryWritesNothing) {
  const HeapBlock everything(heap::capacity());
  struct {
    PutRequest header{RequestKind::put, {0, heap::capacity() - 4}};
    std::uint64_t data = UINT64_MAX;
  } const straddling;
  EXPECT_THAT([&] { serve_request({1}, bytes_of(straddling)); },
              ThrowsMessage<Error>(HasSubstr("refused an access from rank 1")));
  EXPECT_EQ(everything.data()[heap::capacity() - 1], std::byte{0});

  struct {
    BlocksRequest header{RequestKind::put_blocks, {0, 0}, {4, 2, -8}};
    std::uint64_t data = UINT64_MAX;
  } const backwards;
  EXPECT_THROW(serve_request({1}, bytes_of(backwards)), Error);
  EXPECT_THROW(serve_request({1}, bytes_of(backwards).first(12)), Error);
  EXPECT_EQ(everything.data()[0], std::byte{0});
}

}  // namespace
}  // namespace isomer::rma
