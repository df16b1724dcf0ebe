#include "job/shared_records.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include "diagnostics/statistics_record.hpp"
#include "job/job.hpp"
#include "job/oshrun_keys.hpp"
#include "job/pmix_client.hpp"
#include "platform/unix_socket.hpp"
#include "util/error.hpp"

namespace isomer::job {
namespace {

struct OwnRecords {
  RankNotes* wait_notes = nullptr;
  statistics::Record* statistics = nullptr;
} own_records;

RankNotes private_notes;

template <class Record>
Record* map_own_record(const Descriptor& file, int rank) {
  const std::size_t offset = static_cast<std::size_t>(rank) * sizeof(Record);
  const std::size_t start = round_down(offset, static_cast<std::size_t>(sysconf(_SC_PAGESIZE)));
  void* const pages = mmap(nullptr, offset - start + sizeof(Record), PROT_READ | PROT_WRITE,
                           MAP_SHARED, file.get(), static_cast<off_t>(start));
  if (pages == MAP_FAILED) fail_system_call("map the launcher's shared memory");
  return reinterpret_cast<Record*>(static_cast<std::byte*>(pages) + (offset - start));
}

}  // namespace

bool fetch_shared_records(int rank) {
  const std::vector<std::byte> invitation = pmix::job_bytes(oshrun_keys::records);
  if (invitation.size() != sizeof(Invitation)) fail("oshrun is of another version of Isomer");
  const UnixConnection oshrun(load_unaligned<Invitation>(invitation.data()), rank);
  bool is_first = false;
  const std::vector<Descriptor> files = oshrun.receive(writable_bytes_of(is_first));
  if (!files.empty()) own_records.wait_notes = map_own_record<RankNotes>(files[0], rank);
  if (files.size() > 1) own_records.statistics = map_own_record<statistics::Record>(files[1], rank);
  return is_first;
}

RankNotes* own_wait_notes() noexcept {
  if (is_forked_child()) return nullptr;
  return launcher() == Launcher::other ? &private_notes : own_records.wait_notes;
}

statistics::Record* own_statistics() noexcept {
  return is_forked_child() ? nullptr : own_records.statistics;
}

}  // namespace isomer::job
