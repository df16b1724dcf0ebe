// The lists and numbers that options, host files and Slurm's variables are made of.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "words.hpp"

namespace isomer::oshrun {

constexpr int most_ranks = 1 << 20;

/// At any of `separators`. Empty parts are kept, so there is always one.
Words split(std::string_view text, std::string_view separators);

/// From 1 to `most_ranks`. A failure speaks of "the number of `things`".
int count_of(std::string_view things, std::string_view text);

struct Range {
  int first;
  int last;
  int digits;  // with which `first` was written
};

/// Such as "0-3,8". Nothing if it is malformed.
std::optional<std::vector<Range>> parse_ranges(std::string_view text);

/// The reverse, for ascending numbers.
std::string format_ranges(const std::vector<unsigned>& numbers);

inline void append(Words& words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
}

}  // namespace isomer::oshrun
