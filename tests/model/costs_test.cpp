#include "model/costs.hpp"

#include <gtest/gtest.h>

#include "model/file.hpp"
#include "util/bytes.hpp"

namespace isomer::model {
namespace {

TEST(Costs, CountTheMessagesBetweenNodes) {
  const Tuning tuning({.latency = 800, .overhead = 100, .gap_byte = 1});
  EXPECT_EQ(cost(Operation::put, {24, 2, 2}, tuning), 1024);
  EXPECT_EQ(cost(Operation::flush, {24, 2, 2}, tuning), 2024);
  EXPECT_EQ(cost(Operation::lock, {0, 2, 2}, tuning), 4000);
  EXPECT_EQ(cost(Operation::long_send, {1'000'000, 2, 2}, tuning), 1'003'000);
}

TEST(Costs, ABarrierDoublesAmongNodesBetweenTwoRoundsOnEach) {
  const Tuning tuning({.line = 50, .contention = 10, .call = 0, .latency = 700, .overhead = 100});
  EXPECT_EQ(cost(Operation::barrier, {0, 4, 1}, tuning), 70);
  EXPECT_EQ(cost(Operation::barrier, {0, 8, 8}, tuning), 3000);
  EXPECT_EQ(cost(Operation::barrier, {0, 9, 9}, tuning), 5000);
  EXPECT_EQ(cost(Operation::barrier, {0, 32, 8}, tuning), 3140);
}

TEST(Costs, NothingIsFreeAndNothingLongerOrLargerIsCheaper) {
  const Tuning tuning{Parameters{}};
  for (std::size_t index = 0; index < operation_names.size(); ++index) {
    const auto operation = static_cast<Operation>(index);
    SCOPED_TRACE(name_of(operation));
    for (const int nodes : {1, 2}) {
      const double least = cost(operation, {8, 2, nodes}, tuning);
      EXPECT_GT(least, 0);
      EXPECT_GE(cost(operation, {mebibyte, 2, nodes}, tuning), least);
      EXPECT_GE(cost(operation, {8, 64, nodes}, tuning), least);
    }
    EXPECT_GE(cost(operation, {8, 100'000, 1000}, tuning), cost(operation, {8, 200, 2}, tuning));
  }
}

TEST(Costs, OfShortCollectivesGrowWithTheLogarithmOfTheNodes) {
  const Tuning tuning{Parameters{}};
  for (const Operation operation : {Operation::barrier, Operation::broadcast, Operation::reduce}) {
    const double small = cost(operation, {8, 256, 256}, tuning);
    EXPECT_NEAR(cost(operation, {8, 65536, 65536}, tuning) / small, 2, 0.25) << name_of(operation);
  }
}

/// The text and the code are written apart, and must not drift.
TEST(Costs, OnANodeDependOnTheParametersThatTheirFormulasName) {
  const Tuning usual{Parameters{}};
  for (std::size_t index = 0; index < operation_names.size(); ++index) {
    const auto operation = static_cast<Operation>(index);
    std::string formula(formulas_of(operation).on_a_node);
    if (formula.find_first_of("PR") != formula.npos) formula += " call line contention";
    for (const Field& field : fields()) {
      Parameters dearer;
      dearer.*field.value *= 100;
      const Shape shape{operation == Operation::long_send ? 1U << 20U : 512, 4, 1};
      EXPECT_EQ(cost(operation, shape, Tuning(dearer)) != cost(operation, shape, usual),
                formula.find(field.name) != formula.npos)
          << name_of(operation) << " and " << field.name;
    }
  }
}

}  // namespace
}  // namespace isomer::model
