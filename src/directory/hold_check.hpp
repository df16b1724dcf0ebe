// Under `oshrun --check`: finds two holds on the same bytes at the same time, one of them mutable.
//
// A hold is entered at each of its homes before its call returns, and is taken out there before its
// release returns. So a hold that the program has ordered after that release never meets it.
#pragma once

#include <cstdint>
#include <vector>

#include "directory/memory.hpp"

namespace isomer::directory::detail {

/// Before any other rank can hold anything.
void start_hold_checks();

/// One hold's entries. Its calls wait for the homes' runtimes, but never for their programs.
class HoldCheck {
 public:
  struct Claim {
    std::uint64_t directory;  // the context of its communicator
    std::uint64_t allocation;
    Span span;
    std::uint64_t is_mutable;
  };

  /// `homes` are process ids. Ends the job, in the name of `call`, if the hold meets another.
  HoldCheck(const char* call, const Claim& claim, std::vector<int> homes);

  void release();

 private:
  Claim claim_;
  std::vector<int> homes_;
};

}  // namespace isomer::directory::detail
