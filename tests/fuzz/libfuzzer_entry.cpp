// Gives libFuzzer the one target that its program is linked with.
#include <cstdint>
#include <filesystem>
#include <fstream>

#include "fuzz/target.hpp"
#include "util/error.hpp"

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names

/// Adds the seeds to the corpus, if that is the last argument.
extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
  const std::filesystem::path corpus = (*argv)[*argc - 1];
  if (!is_directory(corpus)) return 0;
  for (const fuzz::Seed& seed : fuzz::targets().front().seeds()) {
    std::ofstream(corpus / seed.name) << seed.input;
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    fuzz::targets().front().run({reinterpret_cast<const char*>(data), size});
  } catch (const isomer::Error&) {  // a refusal is no finding
  }
  return 0;
}

// NOLINTEND(readability-identifier-naming)
