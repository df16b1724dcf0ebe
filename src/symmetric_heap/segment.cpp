#include "symmetric_heap/segment.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include <algorithm>
#include <cerrno>

#include "job/job.hpp"
#include "util/error.hpp"
#include "util/standard_streams.hpp"

namespace isomer {
namespace {

/// Below this the runtime cannot work, and the attempt to map it names the limit that was met.
constexpr std::size_t smallest_roomy_size = 4 * mebibyte;

std::size_t file_size_limit() noexcept {
  rlimit limit{RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_FSIZE, &limit);
  return limit.rlim_cur;
}

/// Address space with nothing behind it; empty if there is not that much.
Mapping reserve_addresses(std::size_t size) noexcept {
  void* const start = mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return start == MAP_FAILED ? Mapping() : Mapping(bytes_at(start, size));
}

/// Reserves exactly `size` bytes at a multiple of `alignment`. Null if it cannot.
std::byte* reserve_aligned(std::size_t size, std::size_t alignment) noexcept {
  void* const wide = mmap(nullptr, size + alignment, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (wide == MAP_FAILED) return nullptr;
  const std::size_t lead = round_up(address_of(wide), alignment) - address_of(wide);
  std::byte* const start = static_cast<std::byte*>(wide) + lead;
  if (lead != 0) munmap(wide, lead);
  munmap(start + size, alignment - lead);
  return start;
}

Mapping map_file(int descriptor, std::size_t offset, std::size_t size, std::size_t alignment) {
  const bool needs_aligning = alignment > page_size();
  std::byte* const place = needs_aligning ? reserve_aligned(size, alignment) : nullptr;
  void* const start =
      needs_aligning && place == nullptr
          ? MAP_FAILED
          : mmap(place, size, PROT_READ | PROT_WRITE, MAP_SHARED | (needs_aligning ? MAP_FIXED : 0),
                 descriptor, static_cast<off_t>(offset));
  if (start == MAP_FAILED) fail_system_call(fmt::format("map {} bytes of shared memory", size));
  madvise(start, size, MADV_DONTDUMP);
  return Mapping(bytes_at(start, size));
}

/// Copies with SYS_pread64 or SYS_pwrite64. A bare system call escapes AddressSanitizer, which
/// would object to our touching the gaps that it keeps between globals.
bool transfer(long call, int descriptor, std::size_t offset, Bytes memory) noexcept {
  while (!memory.empty()) {
    const long done = syscall(call, descriptor, memory.data(), memory.size(), offset);
    if (done <= 0) return false;
    offset += static_cast<std::size_t>(done);
    memory = memory.subspan(static_cast<std::size_t>(done));
  }
  return true;
}

}  // namespace

Mapping::~Mapping() {
  if (!bytes_.empty()) munmap(start(), size());
}

Segment::Segment(const char* name, std::size_t size) : size_(size) {
  occupy_closed_streams();
  descriptor_ = Descriptor(memfd_create(name, MFD_CLOEXEC));
  if (!descriptor_) fail_system_call("create shared memory");
  errno = EFBIG;  // going over that limit would raise a signal, so it is not tried
  if (size > file_size_limit() || ftruncate(descriptor(), static_cast<off_t>(size)) != 0) {
    fail_system_call(fmt::format("create {} bytes of shared memory", size));
  }
}

Segment::Segment(Descriptor descriptor) : descriptor_(std::move(descriptor)) {
  struct stat status {};
  if (fstat(descriptor_.get(), &status) != 0) fail_system_call("examine shared memory");
  size_ = static_cast<std::size_t>(status.st_size);
}

Mapping Segment::map(std::size_t alignment) const {
  return map_file(descriptor(), 0, size_, alignment);
}

Mapping Segment::map_part(std::size_t offset, std::size_t size) const {
  return map_file(descriptor(), offset, size, 1);
}

bool Segment::write(std::size_t offset, Bytes from) const noexcept {
  return transfer(SYS_pwrite64, descriptor(), offset, from);
}

bool Segment::read(std::size_t offset, Bytes zeros) const noexcept {
  const auto seek = [this](std::size_t from, int what) {
    return static_cast<std::size_t>(lseek(descriptor(), static_cast<off_t>(from), what));
  };
  const std::size_t end = offset + zeros.size();
  for (std::size_t data = seek(offset, SEEK_DATA); data < end;) {
    const std::size_t hole = std::min(seek(data, SEEK_HOLE), end);
    if (!transfer(SYS_pread64, descriptor(), data, zeros.subspan(data - offset, hole - data))) {
      return false;
    }
    data = seek(hole, SEEK_DATA);
  }
  return true;
}

bool Segment::discard(std::size_t offset, std::size_t size) const noexcept {
  return fallocate(descriptor(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                   static_cast<off_t>(offset), static_cast<off_t>(size)) == 0;
}

std::size_t roomy_segment_size(std::size_t share) {
  const std::size_t memory = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) * page_size();
  const std::size_t copies = job::local_ranks().size() * share;
  std::size_t size = std::min(memory, file_size_limit());
  // Trying finds every kind of limit: ulimit's, the processor's, and a debugging tool's.
  while (size > smallest_roomy_size && reserve_addresses(size * copies).size() == 0) size /= 2;
  return round_down(std::max(size, smallest_roomy_size), page_size());
}

}  // namespace isomer
