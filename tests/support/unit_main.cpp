// The main program of the tests that need no ranks.
#include <gtest/gtest.h>

#include <cstdlib>

#include "support/seed.hpp"

int main(int argc, char** argv) {
  setenv("ISOMER_MODEL", "built-in", 1);  // no job reads the tester's own
  testing_support::fix_property_seed();
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
