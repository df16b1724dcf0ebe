#include "job/shared_records.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/bytes.hpp"
#include "base/descriptor.hpp"
#include "base/error.hpp"
#include "base/tally_sheet.hpp"
#include "job/job.hpp"
#include "job/oshrun_keys.hpp"
#include "job/pmix_client.hpp"

namespace isomer::job {
namespace {

struct RecordsPlace {
  std::uint32_t process = 0;
  std::uint32_t wait_notes = 0;  // descriptors in that process
  std::uint32_t tally = 0;
  pid_t owner = 0;
} records_place;

void* map_own_record(std::uint32_t descriptor, std::size_t size) noexcept try {
  if (descriptor == 0) return nullptr;
  const std::string path = fmt::format("/proc/{}/fd/{}", records_place.process, descriptor);
  const Descriptor file(open(path.c_str(), O_RDWR | O_CLOEXEC));
  // In another PID namespace the path may lead anywhere, but hardly to memory that is sealed so.
  if (!file || fcntl(file.get(), F_GET_SEALS) != (F_SEAL_GROW | F_SEAL_SHRINK)) return nullptr;
  const std::size_t offset = static_cast<std::size_t>(rank()) * size;
  const std::size_t start = round_down(offset, static_cast<std::size_t>(sysconf(_SC_PAGESIZE)));
  void* const pages = mmap(nullptr, offset - start + size, PROT_READ | PROT_WRITE, MAP_SHARED,
                           file.get(), static_cast<off_t>(start));
  if (pages == MAP_FAILED) return nullptr;
  return static_cast<std::byte*>(pages) + (offset - start);
} catch (const std::exception&) {
  return nullptr;
}

}  // namespace

void locate_shared_records() {
  records_place = {pmix::job_number(oshrun_keys::process).value_or(0),
                   pmix::job_number(oshrun_keys::wait_notes).value_or(0),
                   pmix::job_number(oshrun_keys::tally).value_or(0), getpid()};
}

RankNotes* own_wait_notes() noexcept {
  if (records_place.owner != getpid()) return nullptr;
  static void* const notes = map_own_record(records_place.wait_notes, sizeof(RankNotes));
  return static_cast<RankNotes*>(notes);
}

tally::Sheet* own_tally_sheet() noexcept {
  if (records_place.owner != getpid()) return nullptr;
  static void* const sheet = map_own_record(records_place.tally, sizeof(tally::Sheet));
  return static_cast<tally::Sheet*>(sheet);
}

}  // namespace isomer::job
