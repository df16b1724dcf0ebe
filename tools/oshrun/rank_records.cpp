#include "rank_records.hpp"

#include <sys/mman.h>
#include <sys/resource.h>

#include "util/error.hpp"

namespace isomer::oshrun {

RankRecords::RankRecords(const char* name, int ranks, std::size_t record_size)
    : file_(memfd_create(name, MFD_CLOEXEC)) {
  if (!file_) fail_system_call("create shared memory");
  const std::size_t size = static_cast<std::size_t>(ranks) * record_size;
  rlimit longest{};
  getrlimit(RLIMIT_FSIZE, &longest);
  if (size > longest.rlim_cur || ftruncate(file_.get(), static_cast<off_t>(size)) != 0) return;
  data_ = mmap(nullptr, size, PROT_READ, MAP_SHARED, file_.get(), 0);
  if (data_ == MAP_FAILED) fail_system_call("map shared memory");
}

}  // namespace isomer::oshrun
