#include "job/shared_records.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include "base/error.hpp"
#include "base/tally_sheet.hpp"
#include "base/unix_socket.hpp"
#include "job/job.hpp"
#include "job/oshrun_keys.hpp"
#include "job/pmix_client.hpp"

namespace isomer::job {
namespace {

struct OwnRecords {
  RankNotes* wait_notes = nullptr;
  tally::Sheet* tally = nullptr;
} own_records;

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
  if (files.size() > 1) own_records.tally = map_own_record<tally::Sheet>(files[1], rank);
  return is_first;
}

RankNotes* own_wait_notes() noexcept {
  return is_forked_child() ? nullptr : own_records.wait_notes;
}

tally::Sheet* own_tally_sheet() noexcept { return is_forked_child() ? nullptr : own_records.tally; }

}  // namespace isomer::job
