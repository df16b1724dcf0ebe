#include "rma/network/company.hpp"

#include <gtest/gtest.h>

namespace isomer::rma {
namespace {

/// Says whether the first of them was expected to have company.
bool send_and_poll(Company& company, int messages) {
  company.note_message();
  const bool was_likely = company.is_likely();
  for (int more = 1; more < messages; ++more) {
    company.note_message();
    const bool may_be_a_stray_pair = more == 1 && !was_likely;
    EXPECT_TRUE(company.is_likely() || may_be_a_stray_pair);
  }
  company.note_poll();
  return was_likely;
}

Company after_a_ping_pong() {
  Company company;
  for (int lone = 0; lone < 100; ++lone) send_and_poll(company, 1);
  return company;
}

TEST(Company, IsExpectedUntilARunOfLoneMessagesAndAgainAfterABurst) {
  Company company;
  for (int run = 0; run < 2; ++run) {
    for (int lone = 1; lone < Company::lone_messages_in_a_run; ++lone) {
      EXPECT_TRUE(send_and_poll(company, 1));
    }
    for (int lone = 0; lone < 100; ++lone) EXPECT_FALSE(send_and_poll(company, 1));
    EXPECT_FALSE(send_and_poll(company, 3));
  }
}

TEST(Company, StaysExpectedOfAProgramThatSendsPairsNowAndThen) {
  Company company;
  for (int round = 0; round < 100; ++round) {
    EXPECT_TRUE(send_and_poll(company, round % 4 == 0 ? 2 : 1));
  }
}

TEST(Company, IsNotExpectedForStrayPairs) {
  Company company = after_a_ping_pong();
  for (int round = 0; round < 100; ++round) {
    EXPECT_FALSE(send_and_poll(company, round % 8 == 0 ? 2 : 1));
  }
}

TEST(Company, ComesToBeExpectedOfAProgramThatOftenSendsPairs) {
  for (const int rounds_for_a_pair : {1, 2, 3}) {
    Company company = after_a_ping_pong();
    for (int round = 0; round < 200; ++round) {
      const bool was_likely = send_and_poll(company, round % rounds_for_a_pair == 0 ? 2 : 1);
      EXPECT_TRUE(was_likely || round < 20 * rounds_for_a_pair) << rounds_for_a_pair;
    }
  }
}

}  // namespace
}  // namespace isomer::rma
