// How the counts reach the page without oshrun's shared memory. A record is mostly zeros, so each
// rank gives only its other words. Rank 0 then runs
//
//     oshrun --write-page FILE RANKS NODES IS_CROWDED PROGRAM [ARGUMENT]...
//
// with the words of all ranks as its input.
#pragma once

#include <cstdint>
#include <vector>

#include "diagnostics/statistics_record.hpp"

namespace isomer::statistics {

constexpr const char* page_option = "--write-page";

struct PackedWord {
  std::uint64_t index;  // in an array of the records of all ranks
  std::uint64_t value;
};

constexpr std::size_t words_per_record = sizeof(Record) / sizeof(std::uint64_t);

/// This rank's record, as if its time ended now. Empty unless counting is on.
std::vector<PackedWord> pack(int rank);

}  // namespace isomer::statistics
