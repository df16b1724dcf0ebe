#include "rank_records.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include "util/error.hpp"

namespace isomer::oshrun {

RankRecords::RankRecords(const char* name, int ranks, std::size_t record_size)
    : file_(memfd_create(name, MFD_CLOEXEC)), size_(static_cast<std::size_t>(ranks) * record_size) {
  if (!file_) fail_system_call("create shared memory");
  rlimit longest{};
  getrlimit(RLIMIT_FSIZE, &longest);
  if (size_ > longest.rlim_cur || ftruncate(file_.get(), static_cast<off_t>(size_)) != 0) return;
  data_ = mmap(nullptr, size_, PROT_READ, MAP_SHARED, file_.get(), 0);
  if (data_ == MAP_FAILED) fail_system_call("map shared memory");
}

RankRecords::~RankRecords() {
  if (data_ != nullptr) munmap(data_, size_);
}

}  // namespace isomer::oshrun
