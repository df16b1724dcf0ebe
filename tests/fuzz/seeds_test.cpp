// Runs every fuzz target on its seeds, among which are the faults that fuzzing has found.
#include <gmock/gmock.h>

#include "fuzz/target.hpp"
#include "util/error.hpp"

namespace fuzz {
namespace {

class SeedTest : public testing::Test {
 public:
  SeedTest(const Target& target, Seed seed) : target_(target), seed_(std::move(seed)) {}

  void TestBody() override {
    try {
      target_.run(seed_.input);
      EXPECT_EQ(seed_.refusal, "") << "the input was accepted";
    } catch (const isomer::Error& error) {
      EXPECT_NE(seed_.refusal, "") << error.what();
      EXPECT_THAT(error.what(), testing::HasSubstr(seed_.refusal));
    }
  }

 private:
  Target target_;
  Seed seed_;
};

}  // namespace
}  // namespace fuzz

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  for (const fuzz::Target& target : fuzz::targets()) {
    for (const fuzz::Seed& seed : target.seeds()) {
      testing::RegisterTest(std::string(target.name).c_str(), seed.name.c_str(), nullptr, nullptr,
                            __FILE__, __LINE__, [=] { return new fuzz::SeedTest(target, seed); });
    }
  }
  return RUN_ALL_TESTS();
}
