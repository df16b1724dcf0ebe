// What MPI's calls cannot show: lanes, the budget, and buffers in pieces.

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>
#include <numeric>
#include <vector>

#include "job/job.hpp"
#include "mpi_device/lanes.hpp"
#include "mpi_device/receive.hpp"
#include "mpi_device/send.hpp"
#include "settings/settings.hpp"

namespace isomer::device {
namespace {

Outgoing to(int rank, int tag, const layout::Buffer& data = {}) {
  return {rank, {0, job::rank(), tag}, data};
}

Match receive_from(int rank, int tag, const layout::Buffer& into = {}) {
  return receive_and_wait(rank, {0, rank, tag}, into);
}

template <class T>
layout::Buffer buffer_in(std::vector<T>& values) {
  return layout::Buffer::of(std::as_bytes(std::span(values)));
}

template <class Read>
auto under_lock(Read read) {
  const ProgressGuard guard;
  return read();
}

bool uses_rdma() { return transport::main_endpoint->has_rdma(); }

std::size_t senders_that_may_have_lanes() {
  return (uses_rdma() ? static_cast<std::size_t>(job::size()) : job::local_ranks().size()) - 1;
}

TEST(Device, SendersChangeToLanesInOrderAndUpToTheCap) {
  constexpr int messages = 3000;
  std::vector<int> numbers(messages);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::deque<Send> sends;
  for (const int& number : numbers) {
    for (int rank = 0; rank < job::size(); ++rank) {
      start(sends.emplace_back(to(rank, 1, layout::Buffer::of(bytes_of(number))), Mode::standard));
    }
    if (number % 7 == 0) progress();
  }
  int out_of_order = 0;
  for (const int expected : numbers) {
    for (int rank = 0; rank < job::size(); ++rank) {
      int number = -1;
      receive_from(rank, 1, layout::Buffer::of(bytes_of(number)));
      out_of_order += number != expected ? 1 : 0;
    }
  }
  for (const Send& send : sends) send.wait();
  EXPECT_EQ(out_of_order, 0);
  EXPECT_EQ(under_lock(lanes_given), std::min(settings().lanes, senders_that_may_have_lanes()));
}

bool has_lane_to(int rank) {
  const ProgressGuard guard;
  const Peer* const peer = state->peers.find(rank);
  return peer != nullptr && (peer->out.is_open() || peer->rdma_out);
}

/// Each of rank 0's neighbours in turn is its only sender, twice over. With fewer lanes than
/// neighbours, each must inherit one.
TEST(Device, AnIdleLanePassesToABusySenderAndOrderHolds) {
  if (settings().lanes == 0) GTEST_SKIP() << "there are no lanes";
  for (int turn = 0; turn < 2 * job::size(); ++turn) {
    const int sender = turn % job::size();
    job::exchange("turn", {});
    if (sender == 0 || (job::node_of(sender) != job::node_of(0) && !uses_rdma())) continue;
    int number = 0;
    if (job::rank() == sender) {
      // Some more follow the change. A lane that never came would fail this, and not hang it.
      for (int with_lane = 0; with_lane < 300 && number < 100'000; ++number) {
        send_and_wait(to(0, 6, layout::Buffer::of(bytes_of(number))),
                      number % 16 == 0 ? Mode::synchronous : Mode::standard);
        with_lane += has_lane_to(0) ? 1 : 0;
      }
      EXPECT_TRUE(has_lane_to(0));
      send_and_wait(to(0, 6), Mode::synchronous);
    }
    for (int expected = 0; job::rank() == 0; ++expected) {
      if (receive_from(sender, 6, layout::Buffer::of(bytes_of(number))).size == 0) break;
      EXPECT_EQ(number, expected);
    }
  }
  EXPECT_LE(under_lock(lanes_given), settings().lanes);
}

TEST(Device, AFloodStaysNearTheBudgetAndSendersGoShortAfterIt) {
  constexpr int messages = 1000;
  // The kernel's socket buffers could hold the whole flood, so between nodes it comes in bursts.
  const int burst = job::node_count() == 1 ? messages : 100;
  const std::size_t in_flight =
      (job::node_count() == 1 ? 2 : 4) * mebibyte;  // before the sender hears
  std::vector<char> data(eager_limit, 'x');
  const int last = job::size() - 1;
  std::deque<Send> sends;
  if (job::rank() == 0) {
    for (int sent = 0; sent < messages; ++sent) {
      start(sends.emplace_back(to(last, 2, buffer_in(data)), Mode::standard));
      if ((sent + 1) % burst == 0)
        send_and_wait(to(last, 3), last == 0 ? Mode::standard : Mode::synchronous);
    }
  }
  if (job::rank() == last) {
    for (int sent = 0; sent < messages; sent += burst) receive_from(0, 3);
    EXPECT_GT(under_lock(unexpected_bytes), settings().unexpected_budget);
    EXPECT_LE(under_lock(unexpected_bytes), settings().unexpected_budget + in_flight);
    for (int received = 0; received < messages; ++received) {
      std::vector<char> got(eager_limit);
      receive_from(0, 2, buffer_in(got));
      EXPECT_TRUE(got == data);
    }
  }
  for (const Send& send : sends) send.wait();
  if (job::rank() == 0) wait_until([&] { return try_send(to(last, 4, buffer_in(data))); });
  if (job::rank() != last) return;
  receive_from(0, 4, buffer_in(data));
  EXPECT_EQ(under_lock(unexpected_bytes), 0U);
}

class EveryOtherByte final : public layout::Layout {
  void list_runs(std::size_t position, std::size_t size,
                 std::vector<layout::Run>& runs) const override {
    runs.push_back({static_cast<std::ptrdiff_t>(2 * position), 1, size, 2});
  }
  void pack(const std::byte* origin, std::size_t position, Bytes into) const noexcept override {
    for (std::byte& byte : into) byte = origin[2 * position++];
  }
  void unpack(std::byte* origin, std::size_t position, ConstBytes from) const noexcept override {
    for (const std::byte byte : from) origin[2 * position++] = byte;
  }
};

TEST(Device, EveryProtocolCarriesBuffersInPieces) {
  const EveryOtherByte pieces;
  for (const std::size_t size : {std::size_t{5}, kibibyte, 5 * eager_limit}) {
    for (const Mode mode : {Mode::standard, Mode::synchronous}) {
      std::vector<std::byte> out(2 * size, std::byte{0xff});
      std::vector<std::byte> in(2 * size);
      std::vector<std::byte> expected(2 * size);
      for (std::size_t at = 0; at < size; ++at) {
        expected[2 * at] = out[2 * at] = static_cast<std::byte>(at % 251);
      }
      Send send(to((job::rank() + 1) % job::size(), 5, {out.data(), size, &pieces}), mode);
      start(send);
      const int left = (job::rank() + job::size() - 1) % job::size();
      EXPECT_EQ(receive_from(left, 5, {in.data(), size, &pieces}).size, size);
      send.wait();
      EXPECT_TRUE(in == expected) << size;
    }
  }
}

}  // namespace
}  // namespace isomer::device
