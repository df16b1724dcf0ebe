#include "rma/pull.hpp"

#include "progress/wait.hpp"
#include "rma/fixture.hpp"

namespace isomer::rma {
namespace {

using Announcement = std::array<std::byte, sizeof(ReadyToSend) + sizeof(transport::MemoryKey)>;

class Pull : public RmaTest {
 protected:
  /// Offers `data` to the next rank, and gives the previous rank's offer.
  Announcement pass_on(ConstBytes data, bool owner_waits) {
    Announcement own{};
    {
      const ProgressGuard guard;
      const ConstBytes made = offer(next_rank(), layout::Buffer::of(data), owner_waits, released);
      copy_bytes(own.data(), made);
    }
    std::vector<Announcement> all(world.size());
    collectives::allgather(world, own, all.data());
    return all[static_cast<std::size_t>(previous_rank())];
  }

  void start_pull(const Announcement& offered, Bytes into) {
    const ProgressGuard guard;
    pull(previous_rank(), offered, layout::Buffer::of(into), filled);
  }

  void await(std::uint64_t transfers) {
    wait_until([&] { return released.value() == transfers && filled.value() == transfers; });
  }

  CountingCallback released;
  CountingCallback filled;
};

TEST_F(Pull, FetchesFromEveryKindOfMemoryAndOverlaps) {
  constexpr std::size_t size = 700'001;
  auto in_private = pattern(size, job::rank());
  const HeapBlock in_heap(size);
  std::memcpy(in_heap.data(), in_private.data(), size);
  std::memcpy(static_bytes.data(), in_private.data(), size);
  std::vector<std::vector<std::byte>> copies;
  for (const std::byte* const source : {in_private.data(), in_heap.data(), static_bytes.data()}) {
    for (const bool owner_waits : {false, true}) {
      start_pull(pass_on({source, size}, owner_waits), copies.emplace_back(size));
    }
  }
  await(6);
  const auto expected = pattern(size, previous_rank());
  for (const auto& copy : copies) EXPECT_EQ(std::memcmp(copy.data(), expected.data(), size), 0);
}

TEST_F(Pull, TakesNoMoreThanTheShorterBuffer) {
  const auto data = pattern(100'000, 0);
  std::uint64_t transfers = 0;
  for (const std::size_t room : {0, 50'000, 150'000}) {
    std::vector<std::byte> into(200'000);
    start_pull(pass_on(data, true), std::span(into).first(room));
    await(++transfers);
    std::vector expected(data.begin(), data.begin() + std::min(room, data.size()));
    expected.resize(into.size());
    EXPECT_EQ(std::memcmp(into.data(), expected.data(), into.size()), 0) << room;
  }
}

TEST_F(Pull, CompletesWhileTheOwnerComputes) {
  const auto data = pattern(3 * mebibyte, 0);
  std::vector<std::byte> into(data.size());
  start_pull(pass_on(data, false), into);
  if (job::rank() == 0) {
    while (released.value() == 0) usleep(100);
  }
  await(1);
  EXPECT_EQ(std::memcmp(into.data(), data.data(), data.size()), 0);
}

}  // namespace
}  // namespace isomer::rma
