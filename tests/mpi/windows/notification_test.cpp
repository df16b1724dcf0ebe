#include <algorithm>
#include <array>
#include <utility>

#include "mpi/windows/flavours.hpp"

namespace window_tests {
namespace {

MPI_Status await_notifications(MPI_Win win, int source, int tag, int count = 1) {
  MPI_Request request = MPI_REQUEST_NULL;
  MPI_Status status{};
  EXPECT_EQ(MPIX_Notify_init(win, source, tag, count, &request), MPI_SUCCESS);
  MPI_Start(&request);
  MPI_Wait(&request, &status);
  MPI_Request_free(&request);
  return status;
}

void notify_only(const TestWindow& window, int rank, int tag) {
  MPIX_Put_notify(nullptr, 0, MPI_BYTE, rank, window.at(rank), 0, MPI_BYTE, window.win, tag);
}

TEST(Notifications, FollowTheirDataWithoutAFlush) {
  for_each_flavour(100'000, [](const TestWindow& window) {
    MPI_Win_lock_all(0, window.win);
    for (const int size : {1, 24, 25, 5000, 100'000}) {
      const std::vector sent(static_cast<std::size_t>(size), static_cast<char>(size + 1));
      MPIX_Put_notify(sent.data(), size, MPI_CHAR, right(), window.at(right()), size, MPI_CHAR,
                      window.win, size);
      await_notifications(window.win, left(), size);
      EXPECT_EQ(std::memcmp(window.data(), sent.data(), sent.size()), 0) << size;
      MPI_Barrier(MPI_COMM_WORLD);
    }
    MPI_Win_unlock_all(window.win);
  });
}

TEST(Notifications, OfAGetFreeItsSource) {
  for_each_flavour(sizeof(int), [](const TestWindow& window) {
    *window.data<int>() = 5;
    window.fence();
    int got = 0;
    MPIX_Get_notify(&got, 1, MPI_INT, right(), window.at(right()), 1, MPI_INT, window.win, 0);
    await_notifications(window.win, left(), 0);
    *window.data<int>() = 6;
    window.fence();
    EXPECT_EQ(got, 5);
  });
}

TEST(Notifications, MatchByTagInTheOrderOfArrival) {
  const TestWindow window(Flavour::allocated, 8);
  window.fence();
  for (const int tag : {4, 2, 9, 2, 7}) notify_only(window, right(), tag);
  EXPECT_EQ(await_notifications(window.win, MPI_ANY_SOURCE, 9).MPI_SOURCE, left());
  EXPECT_EQ(await_notifications(window.win, left(), MPI_ANY_TAG).MPI_TAG, 4);
  EXPECT_EQ(await_notifications(window.win, MPI_ANY_SOURCE, MPI_ANY_TAG, 3).MPI_TAG, 7);
}

/// On a node, a wait looks at each arrival before the handler does.
TEST(Notifications, ThatComeDuringAWaitGoToTheEarliestRequestOfTheirWindow) {
  const std::array<TestWindow, 2> windows{{{Flavour::allocated, 8}, {Flavour::created, 8}}};
  std::array<MPI_Request, 2> requests{};
  for (MPI_Request& request : requests) {
    MPIX_Notify_init(windows[0].win, left(), MPI_ANY_TAG, 1, &request);
  }
  for (const TestWindow& window : windows) window.fence();
  for (int round = 0; round < 100; ++round) {
    MPI_Startall(2, requests.data());
    notify_only(windows[1], right(), 2);
    for (const int tag : {0, 1}) notify_only(windows[0], right(), tag);
    for (const int index : {round % 2, 1 - round % 2}) {
      MPI_Status status{};
      MPI_Wait(&requests.at(static_cast<std::size_t>(index)), &status);
      EXPECT_EQ(status.MPI_TAG, index);
    }
    EXPECT_EQ(await_notifications(windows[1].win, left(), MPI_ANY_TAG).MPI_TAG, 2);
  }
  for (MPI_Request& request : requests) MPI_Request_free(&request);
}

/// The rounds pass the end of the inbox's ring several times, with every size of immediate.
TEST(Notifications, CarryEachRoundOfOneRequest) {
  for_each_flavour(64, [](const TestWindow& window) {
    MPI_Request request = MPI_REQUEST_NULL;
    MPIX_Notify_init(window.win, MPI_ANY_SOURCE, MPI_ANY_TAG, 1, &request);
    window.fence();
    const auto pass_on = [&](const std::vector<char>& bytes, int tag) {
      const int size = static_cast<int>(bytes.size());
      MPIX_Put_notify(bytes.data(), size, MPI_CHAR, right(), window.at(right()), size, MPI_CHAR,
                      window.win, tag);
    };
    const int rounds = rank_count() == 2 ? 2100 : 70;
    for (int round = 0; round < rounds; ++round) {
      const std::vector bytes(static_cast<std::size_t>(round % 35), static_cast<char>(round));
      if (own_rank() == 0) pass_on(bytes, round);
      MPI_Status status{};
      MPI_Start(&request);
      MPI_Wait(&request, &status);
      EXPECT_EQ(std::pair(status.MPI_SOURCE, status.MPI_TAG), std::pair(left(), round));
      EXPECT_TRUE(std::equal(bytes.begin(), bytes.end(), window.data<char>())) << round;
      if (own_rank() != 0) pass_on(bytes, round);
    }
    window.fence();
    MPI_Request_free(&request);
  });
}

TEST(Notifications, ARequestKeepsNothingOfItsLastRound) {
  const TestWindow window(Flavour::allocated, 8);
  MPI_Request request = MPI_REQUEST_NULL;
  MPIX_Notify_init(window.win, MPI_ANY_SOURCE, MPI_ANY_TAG, 1, &request);
  const auto tag_and_cancellation = [&] {
    MPI_Status status{};
    int was_cancelled = -1;
    MPI_Wait(&request, &status);
    MPI_Test_cancelled(&status, &was_cancelled);
    return std::pair(status.MPI_TAG, was_cancelled);
  };
  window.fence();
  for (int round = 0; round < 4; ++round) {
    // A notification to this rank itself is in the inbox when the wait begins, or already matched.
    MPI_Start(&request);
    notify_only(window, own_rank(), round);
    if (round % 2 != 0) window.fence();
    EXPECT_EQ(tag_and_cancellation(), std::pair(round, 0));

    MPI_Cancel(&request);  // which is inactive
    EXPECT_EQ(tag_and_cancellation(), std::pair(int{MPI_ANY_TAG}, 0));

    MPI_Start(&request);
    MPI_Cancel(&request);
    EXPECT_EQ(tag_and_cancellation(), std::pair(int{MPI_ANY_TAG}, 1));

    // One that has come before the start is either matched or kept, whatever the cancel does.
    notify_only(window, own_rank(), 7);
    MPI_Start(&request);
    MPI_Cancel(&request);
    std::pair outcome = tag_and_cancellation();
    if (outcome.second != 0) {
      MPI_Start(&request);
      outcome = tag_and_cancellation();
    }
    EXPECT_EQ(outcome, std::pair(7, 0));
  }
  MPI_Request_free(&request);
}

/// Notifications to this rank itself lie in its inbox, unread, when a request starts.
TEST(Notifications, ThatHaveComeUnreadKeepTheirOrder) {
  const TestWindow window(Flavour::allocated, 8);
  std::array<MPI_Request, 3> requests{};
  auto& [first, second, of_tag_9] = requests;
  MPIX_Notify_init(window.win, MPI_ANY_SOURCE, MPI_ANY_TAG, 1, &first);
  MPIX_Notify_init(window.win, MPI_ANY_SOURCE, MPI_ANY_TAG, 1, &second);
  MPIX_Notify_init(window.win, MPI_ANY_SOURCE, 9, 1, &of_tag_9);
  const auto tag_of = [](MPI_Request& request) {
    MPI_Status status{};
    MPI_Wait(&request, &status);
    return status.MPI_TAG;
  };
  window.fence();

  MPI_Start(&first);
  for (const int tag : {1, 2}) notify_only(window, own_rank(), tag);
  MPI_Start(&second);
  EXPECT_EQ(tag_of(second), 2);
  EXPECT_EQ(tag_of(first), 1);

  for (const int tag : {3, 9}) notify_only(window, own_rank(), tag);
  MPI_Start(&of_tag_9);
  EXPECT_EQ(tag_of(of_tag_9), 9);
  notify_only(window, own_rank(), 4);
  for (const int tag : {3, 4}) {
    MPI_Start(&first);
    EXPECT_EQ(tag_of(first), tag);
  }

  notify_only(window, own_rank(), 5);
  MPI_Start(&first);
  int is_complete = 0;
  MPI_Status status{};
  while (is_complete == 0) MPI_Test(&first, &is_complete, &status);
  EXPECT_EQ(std::pair(status.MPI_SOURCE, status.MPI_TAG), std::pair(own_rank(), 5));

  window.fence();
  for (MPI_Request& request : requests) MPI_Request_free(&request);
}

TEST(Notifications, AreKeptForAConsumerThatFallsBehind) {
  constexpr int count = 5000;
  const TestWindow window(Flavour::created, 8);
  window.fence();
  for (int tag = 0; tag < count; ++tag) notify_only(window, 0, tag);
  window.fence();
  for (int source = 0; own_rank() == 0 && source < rank_count(); ++source) {
    EXPECT_EQ(await_notifications(window.win, source, MPI_ANY_TAG, count).MPI_TAG, count - 1);
  }
}

TEST(Notifications, StayWithTheirWindowAndARequestCanBeCancelled) {
  const std::array<TestWindow, 2> windows{{{Flavour::allocated, 8}, {Flavour::allocated, 8}}};
  MPI_Request request = MPI_REQUEST_NULL;
  MPIX_Notify_init(windows[0].win, MPI_ANY_SOURCE, MPI_ANY_TAG, 1, &request);
  MPI_Start(&request);
  windows[1].fence();
  notify_only(windows[1], right(), 1);
  windows[1].fence();
  MPI_Cancel(&request);
  MPI_Status status{};
  MPI_Wait(&request, &status);
  int was_cancelled = 0;
  MPI_Test_cancelled(&status, &was_cancelled);
  EXPECT_EQ(was_cancelled, 1);
  MPI_Request_free(&request);
}

}  // namespace
}  // namespace window_tests
