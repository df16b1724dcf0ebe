// Timing the operations as a program calls them.
#pragma once

#include <cstdint>
#include <memory>

#include "measure/timing.hpp"
#include "trials.hpp"

namespace isomer::measure {

/// All its calls are collective.
class Operations {
 public:
  explicit Operations(Timer& timer);
  ~Operations();
  Operations(const Operations&) = delete;
  Operations& operator=(const Operations&) = delete;

  /// In nanoseconds, on rank 0.
  double time(const Trial& trial);

 private:
  struct Words;
  struct Symmetric;

  Timer& timer_;
  Symmetric* symmetric_;
  std::unique_ptr<Pages> from_ = std::make_unique<Pages>();
  std::unique_ptr<Pages> to_ = std::make_unique<Pages>();
  MPI_Win window_ = MPI_WIN_NULL;
  std::uint64_t signals_ = 0;
  std::size_t trials_ = 0;
};

}  // namespace isomer::measure
