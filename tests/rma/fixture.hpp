// A context, the whole job as a group, and zeroed static data, for tests of one-sided operations.
#pragma once

#include <gtest/gtest.h>

#include <array>
#include <cstring>

#include "rma/symmetric.hpp"
#include "support/core_world.hpp"

namespace isomer::rma {

using testing_support::HeapBlock;
using testing_support::next_rank;
using testing_support::pattern;
using testing_support::previous_rank;

class RmaTest : public testing::Test {
 protected:
  void SetUp() override {
    std::memset(static_bytes.data(), 0, static_bytes.size());
    static_words = {};
    meet();
  }

  void TearDown() override {
    meet();
    context.reset();
  }

  void meet() {
    quiet(context);
    collectives::barrier(world);
  }

  static inline std::array<std::byte, 2 * mebibyte> static_bytes;
  static inline std::array<std::uint64_t, 8> static_words;

  Context context;
  collectives::Group world = testing_support::group_of(testing_support::all_ranks());
};

}  // namespace isomer::rma
