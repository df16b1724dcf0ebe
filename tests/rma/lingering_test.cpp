#include "rma/network/lingering.hpp"

#include <gtest/gtest.h>

namespace isomer::rma {
namespace {

using namespace std::chrono_literals;

class LingeringTest : public testing::Test {
 protected:
  static constexpr int receiver = 3;
  static constexpr int nobody = -1;

  void come_back(int times, std::chrono::nanoseconds after, int next_receiver = nobody) {
    for (; times != 0; --times) {
      lingering.begin({}, receiver);
      if (next_receiver != nobody) lingering.note_message_to(next_receiver);
      lingering.end(Lingering::Clock::time_point(after));
    }
  }

  bool is_allowed_by(Leeway leeway, std::chrono::nanoseconds now = {}) const {
    return lingering.is_allowed_by(leeway, Lingering::Clock::time_point(now));
  }

  Lingering lingering;
};

TEST_F(LingeringTest, IsProvenOnlyByPromptMessagesToTheSameRank) {
  come_back(1000, 100ns);
  come_back(1000, 100ns, receiver + 1);
  EXPECT_FALSE(is_allowed_by(Leeway::if_proven));
  EXPECT_TRUE(is_allowed_by(Leeway::if_cheap));
  come_back(10, 100ns, receiver);
  EXPECT_TRUE(is_allowed_by(Leeway::if_proven));
  EXPECT_FALSE(is_allowed_by(Leeway::none));
  come_back(1000, 2 * Lingering::transmission, receiver);
  EXPECT_FALSE(is_allowed_by(Leeway::if_proven));
}

TEST_F(LingeringTest, EndsSoonWhenTheProgramTakesToComputing) {
  come_back(100'000, 100ns, receiver);
  come_back(1, 1s);
  EXPECT_TRUE(is_allowed_by(Leeway::if_proven));
  come_back(4, 1s);
  EXPECT_FALSE(is_allowed_by(Leeway::if_cheap));
}

TEST_F(LingeringTest, IsNeverAllowedToAProgramThatComputesAfterEveryFewMessages) {
  come_back(1, 1s);
  for (int step = 0; step < 100; ++step) {
    come_back(10, 100ns, receiver);
    ASSERT_FALSE(is_allowed_by(Leeway::if_cheap));
    come_back(1, 1s);
  }
}

TEST_F(LingeringTest, IsNotRenewedUntilTheDeadline) {
  lingering.begin({}, receiver);
  EXPECT_TRUE(is_allowed_by(Leeway::if_cheap, 1us));
  EXPECT_FALSE(is_allowed_by(Leeway::if_cheap, Alarm::delay / 2));
}

TEST_F(LingeringTest, CountsTheTimeFromWhenTheBatchCouldFirstHaveLeft) {
  lingering.begin({}, receiver);
  EXPECT_TRUE(lingering.is_alone());
  lingering.note_message_to(receiver);
  EXPECT_FALSE(lingering.is_alone());
  lingering.begin(Lingering::Clock::time_point(1s), receiver);
  lingering.end(Lingering::Clock::time_point(1s));
  EXPECT_FALSE(is_allowed_by(Leeway::if_cheap));
}

}  // namespace
}  // namespace isomer::rma
