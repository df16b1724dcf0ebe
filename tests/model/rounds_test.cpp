#include "measure/rounds.hpp"

#include <gtest/gtest.h>

#include <vector>

namespace isomer::measure {
namespace {

TEST(Rounds, OnlyTheCommonestConditionsCount) {
  const std::vector<Round> rounds{
      {75, 76, {{"x", 1}}}, {290, 280, {{"x", 30}}}, {75, 290, {{"x", 2}}},   {290, 75, {{"x", 3}}},
      {77, 74, {{"x", 4}}}, {285, 300, {{"x", 10}}}, {310, 295, {{"x", 20}}},
  };
  EXPECT_EQ(medians_of_like_rounds(rounds).at("x"), 20);
}

TEST(Rounds, ThoseOnASharedCoreCountApart) {
  const std::vector<Round> rounds{{75, 75, {{"x", 1}}, 30},
                                  {75, 75, {{"x", 8}}, 60},
                                  {75, 75, {{"x", 3}}, 33},
                                  {75, 75, {{"x", 9}}, 45}};
  EXPECT_EQ(medians_of_like_rounds(rounds).at("x"), 2);
}

TEST(Rounds, AllCountIfNoneWasSteady) {
  const std::vector<Round> rounds{{75, 290, {{"x", 2}}}, {290, 75, {{"x", 4}}}};
  EXPECT_EQ(medians_of_like_rounds(rounds).at("x"), 3);
}

}  // namespace
}  // namespace isomer::measure
