#include "job/wait_notes.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/bytes.hpp"
#include "base/descriptor.hpp"
#include "base/error.hpp"
#include "job/job.hpp"
#include "job/oshrun_keys.hpp"
#include "job/pmix_client.hpp"

namespace isomer::job {
namespace {

struct NotesPlace {
  std::uint32_t process = 0;
  std::uint32_t descriptor = 0;
  pid_t owner = 0;
} notes_place;

RankNotes* map_own_notes() noexcept try {
  const std::string path =
      fmt::format("/proc/{}/fd/{}", notes_place.process, notes_place.descriptor);
  const Descriptor file(open(path.c_str(), O_RDWR | O_CLOEXEC));
  // In another PID namespace the path may lead anywhere, but hardly to memory that is sealed so.
  if (!file || fcntl(file.get(), F_GET_SEALS) != (F_SEAL_GROW | F_SEAL_SHRINK)) return nullptr;
  const std::size_t offset = static_cast<std::size_t>(rank()) * sizeof(RankNotes);
  const std::size_t start = round_down(offset, static_cast<std::size_t>(sysconf(_SC_PAGESIZE)));
  void* const pages = mmap(nullptr, offset - start + sizeof(RankNotes), PROT_READ | PROT_WRITE,
                           MAP_SHARED, file.get(), static_cast<off_t>(start));
  if (pages == MAP_FAILED) return nullptr;
  return reinterpret_cast<RankNotes*>(static_cast<std::byte*>(pages) + (offset - start));
} catch (const std::exception&) {
  return nullptr;
}

}  // namespace

void locate_wait_notes() {
  notes_place = {pmix::job_number(oshrun_keys::process).value_or(0),
                 pmix::job_number(oshrun_keys::wait_notes).value_or(0), getpid()};
}

RankNotes* own_wait_notes() noexcept {
  if (notes_place.owner != getpid()) return nullptr;
  static RankNotes* const notes = map_own_notes();
  return notes;
}

}  // namespace isomer::job
