// Shared memory with a record for each rank, which that rank writes and oshrun reads. It outlives
// the ranks, however they end. `job/shared_records.hpp` is their side of it.
#pragma once

#include <cstddef>

#include "platform/descriptor.hpp"

namespace isomer::oshrun {

class RankRecords {
 public:
  /// With too low a limit on file size there are none.
  RankRecords(const char* name, int ranks, std::size_t record_size);
  ~RankRecords();
  RankRecords(const RankRecords&) = delete;
  RankRecords& operator=(const RankRecords&) = delete;

  int descriptor() const noexcept { return file_.get(); }

  /// The first record, or null if there are none.
  const void* data() const noexcept { return data_; }

 private:
  Descriptor file_;
  std::size_t size_;
  void* data_ = nullptr;
};

}  // namespace isomer::oshrun
