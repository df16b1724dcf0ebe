// Where ranks are put on imagined machines.
#include "placement/binding.hpp"

#include <gmock/gmock.h>

#include "requests.hpp"

namespace isomer::oshrun {
namespace {

// On these, core c has the threads 2c and 2c + 1.
constexpr const char* four_cores = "package:2 [numa] core:2 pu:2";

/// 128 cores. A package has the threads 0-127, a NUMA node 0-63, and an L3 cache 0-15.
constexpr const char* large_node = "package:2 numa:2 l3:4 l2:8 core:1 pu:2";

/// Each rank's processors, or the error. Without -n, the machine is filled.
std::string places_on(const char* description, const std::string& options,
                      const char* allowed = "0-255") {
  return text_or_error([&] {
    const Request request = request_for(options + " program");
    const Machine machine(request.placement, description, allowed);
    const int ranks = request.programs[0].ranks.value_or(slots_of(machine, request.placement));
    std::string text;
    for (const Processors& own : place(machine, request.placement, ranks)) {
      text += (text.empty() ? "" : " ") + format_ranges(own);
    }
    return text;
  });
}

void expect_on_large_node(const std::vector<std::pair<std::string, std::string>>& cases) {
  for (const auto& [options, places] : cases)
    EXPECT_EQ(places_on(large_node, options), places) << options;
}

TEST(Binding, RanksGetEqualSharesOfTheCores) {
  EXPECT_EQ(places_on(four_cores, "-n 1"), "0-7");
  EXPECT_EQ(places_on(four_cores, "-n 2"), "0-3 4-7");
  EXPECT_EQ(places_on(four_cores, "-n 3"), "0-1 2-3 4-5");
}

TEST(Binding, EachChoiceGivesItsOwnWidth) {
  EXPECT_EQ(places_on(four_cores, "-n 2 --bind-to core"), "0-1 2-3");
  EXPECT_EQ(places_on(four_cores, "-n 2 --bind-to hwthread"), "0 2");
  EXPECT_EQ(places_on(four_cores, "-n 3 --bind-to package"), "0-3 0-3 4-7");
  EXPECT_EQ(places_on(four_cores, "-n 3 --bind-to numa"), "0-3 0-3 4-7");
  EXPECT_EQ(places_on(four_cores, "-n 2 --bind-to none", "1,6"), "1,6 1,6");
}

TEST(Binding, CrowdedRanksAreSpreadEvenly) {
  EXPECT_EQ(places_on(four_cores, "-n 5"), "0 2 4 6 1");
  EXPECT_EQ(places_on(four_cores, "-n 5 --bind-to core", "0-2"), "0 2 1 0 2");
}

TEST(Binding, StaysWithinTheAllowedProcessors) {
  EXPECT_EQ(places_on(four_cores, "-n 2", "3-5"), "3 4-5");
  EXPECT_EQ(places_on(four_cores, "-n 1 --bind-to package", "3-5"), "3");
  EXPECT_EQ(places_on(four_cores, "--map-by socket --bind-to core", "2-7"), "2-3 4-5 6-7");
}

// Open MPI 4.1's --display-map gives the same for these.
TEST(Binding, MapsAndRanksAsOpenMpiDoes) {
  expect_on_large_node({
      {"-n 4 --map-by core", "0-1 2-3 4-5 6-7"},
      {"-n 4 --map-by socket", "0-127 128-255 0-127 128-255"},
      {"-n 4 --map-by socket --bind-to core", "0-1 128-129 2-3 130-131"},
      {"-n 4 --map-by socket --rank-by core --bind-to core", "0-1 2-3 128-129 130-131"},
      {"-n 4 --map-by socket --rank-by slot --bind-to core", "0-1 128-129 2-3 130-131"},
      {"-n 6 --map-by numa:PE=4", "0-7 64-71 128-135 192-199 8-15 72-79"},
      {"-n 6 --map-by l3cache --bind-to numa", "0-63 0-63 0-63 0-63 64-127 64-127"},
      {"-n 4 --map-by ppr:2:socket:PE=8", "0-15 16-31 128-143 144-159"},
      {"-n 4 --map-by ppr:2:socket --bind-to core --rank-by socket", "0-1 128-129 2-3 130-131"},
      {"-n 4 --map-by ppr:1:numa", "0-63 64-127 128-191 192-255"},
      {"-n 4 --map-by node:PE=3", "0-5 6-11 12-17 18-23"},
      {"-n 4 --map-by hwthread --bind-to hwthread", "0 1 2 3"},
      {"-n 4 --map-by core --bind-to hwthread", "0 2 4 6"},
      {"-n 4 --use-hwthread-cpus --map-by slot:PE=3", "0-2 3-5 6-8 9-11"},
      {"-n 4 --map-by core --bind-to socket", "0-127 0-127 0-127 0-127"},
      {"-n 4 --bind-to socket", "0-127 0-127 128-255 128-255"},
  });
}

TEST(Binding, TakesOtherFormsOfBothLaunchers) {
  expect_on_large_node({
      {"-n 2 --map-by core:PE=4", "0-7 8-15"},
      {"-n 2 --map-by slot:PE=12 --bind-to l3cache", "0-31 16-47"},
      {"-n 2 --bind-to L3Cache:overload-allowed,if-supported", "0-15 128-143"},
      {"-n 4 --map-by ppr:2:package --rank-by span --bind-to share", "0-63 128-191 64-127 192-255"},
      {"--cpu-set 4,5,70", "8-9 10-11 140-141"},
      {"--cpu-set 4,5,70 --use-hwthread-cpus", "4 5 70"},
      {"--map-by pe-list=1,3:ordered", "2-3 6-7"},
      {"-npersocket 1 -cpus-per-proc 2", "0-3 128-131"},
      {"-n 2 --mca hwloc_base_binding_policy hwthread", "0 2"},
      {"-n 2 -bind-to core:4", "0-7 8-15"},
      {"-n 2 -bind-to numa:2", "0-127 128-255"},
      {"-n 3 -map-by core:4 -bind-to core", "0-1 8-9 16-17"},
      {"-n 3 -bind-to user:0+2,9", "0,2 9 0,2"},
      {"-n 3 --map-by slot:PE=64 --oversubscribe", "0-127 128-255 0-127"},
  });
}

TEST(Binding, AFullNodeGivesEveryProcessorToOneRank) {
  const std::vector<std::pair<std::string, std::size_t>> cases{
      {"", 128},
      {"--use-hwthread-cpus", 256},
      {"--map-by l3cache --bind-to core", 128},
      {"--map-by numa:PE=4 --rank-by socket", 32},
      {"--map-by ppr:1:l3cache", 16},
      {"--map-by ppr:2:core --bind-to hwthread", 256}};
  for (const auto& [options, ranks] : cases) {
    const Words places = split(places_on(large_node, options), " ");
    EXPECT_EQ(places.size(), ranks) << options;
    std::vector<int> owners(256);
    for (const std::string& own : places) {
      for (const Range& range : parse_ranges(own).value_or(std::vector<Range>{})) {
        for (int id = range.first; id <= range.last; ++id) ++owners.at(id);
      }
    }
    EXPECT_THAT(owners, testing::Each(1)) << options;
  }
}

TEST(Binding, MemoryOfASecondKindIsNoFurtherNumaNode) {
  EXPECT_EQ(places_on("package:2 [numa] [numa] core:2 pu:2", "--map-by ppr:1:numa"), "0-3 4-7");
}

TEST(Binding, WhatCannotBeHonouredIsRefused) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"-n 3 --map-by slot:PE=2", "PE=2 needs 6 cores for 3 rank(s), but the machine has 4"},
      {"-n 1 --map-by socket:PE=3", "but the package has 2"},
      {"-n 5 --bind-to core:no-overload", "no-overload needs 5 cores"},
      {"-n 3 --map-by ppr:1:socket", "room for 2 ranks"},
      {"--bind-to l3cache", "--bind-to names l3cache, but hwloc finds none"},
      {"--cpu-set 2-4", "core 4 is not among the processors 0-7"},
      {"--cpu-set 3-1", "--cpu-set '3-1'"},
      {"--bind-to user:8", "may use only 0-7"},
      {"--bind-to user:1 --map-by socket", "places each rank itself"},
      {"--map-by socket:PE=0", "--map-by 'socket:PE=0'"},
      {"--map-by socket:nolocal", "'nolocal' is none of"},
      {"--map-by ppr:2", "as in ppr:2:socket"},
      {"--rank-by socket:span", "--rank-by 'socket:span'"},
      {"--mca rmaps seq", "would place ranks"},
  };
  for (const auto& [options, complaint] : cases) {
    EXPECT_THAT(places_on(four_cores, options), testing::HasSubstr(complaint)) << options;
  }
  EXPECT_EQ(places_on(four_cores, "-n 2 --bind-to l3cache:if-supported"), "0-7 0-7");
}

}  // namespace
}  // namespace isomer::oshrun
