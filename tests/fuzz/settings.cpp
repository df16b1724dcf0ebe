// The input is an environment, with a NAME=value on each line.
#include "settings/settings.hpp"

#include "fuzz/target.hpp"
#include "settings/values.hpp"

namespace fuzz {
namespace {

void read_environment(std::string_view input) {
  const std::vector<std::string> variables = lines_as_words(input);
  const isomer::Settings settings = isomer::read_settings([&](const char* name) -> const char* {
    const std::string start = std::string(name) + '=';
    for (const std::string& variable : variables) {
      if (variable.starts_with(start)) return variable.c_str() + start.size();
    }
    return nullptr;
  });
  require(settings.lanes <= 1024 && settings.cached_lanes >= 1 && settings.cached_lanes <= 64,
          "counts lie in their ranges");
  require(!settings.c_compiler.empty() && !settings.cxx_compiler.empty(), "there are compilers");
  for (const std::size_t size : {settings.unexpected_budget, settings.symmetric_size.value_or(0)}) {
    require(isomer::parse_size(isomer::format_size(size)) == size, "a size reads as it is shown");
  }
}

std::vector<Seed> environments() {
  return {
      {"Sizes", "SHMEM_SYMMETRIC_SIZE=1.5GiB\nISOMER_UNEXPECTED_BUDGET= 64e2 k"},
      {"OldNames", "SMA_SYMMETRIC_SIZE=.5 bytes\nSMA_DEBUG="},
      {"Counts", "ISOMER_LANES=0\nISOMER_CACHED_LANES=64\nISOMER_NETWORK_TIMEOUT=7"},
      {"Choices", "ISOMER_NETWORK=RDMA\nISOMER_LOCK_ALL=on-demand\nISOMER_KERNEL_COPY=no"},
      {"Texts", "ISOMER_POLLING=Fair\nISOMER_MODEL=a b\nISOMER_CC= \nISOMER_CXX=ccache c++"},
      {"SizeBeyondAllMemory", "SHMEM_SYMMETRIC_SIZE=1e308t", "must be a size"},
      {"NegativeCount", "ISOMER_LANES=-1", "ISOMER_LANES is '-1'"},
  };
}

const Enrolment settings_target({"settings", read_environment, environments});

}  // namespace
}  // namespace fuzz
