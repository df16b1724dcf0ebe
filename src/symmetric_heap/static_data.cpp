#include "symmetric_heap/static_data.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <deque>

#include "platform/threads.hpp"
#include "symmetric_heap/executable.hpp"
#include "symmetric_heap/fork_copies.hpp"
#include "util/error.hpp"

namespace isomer::static_data {
namespace {

struct SharedPages {
  Bytes bytes;
  Segment segment;
};

std::deque<SharedPages>* shared_parts = nullptr;  // lives as long as the process

/// Tells which anonymous pages have never been touched, and so are still zero.
class PageMap {
 public:
  PageMap() noexcept : file_(open("/proc/self/pagemap", O_RDONLY | O_CLOEXEC)) {
    // Some sandboxes have the file but report every page as absent, even the one we stand on.
    if (!may_hold_data(this)) file_ = Descriptor();
  }

  bool may_hold_data(const void* address) noexcept {
    constexpr std::uint64_t present_or_swapped = std::uint64_t{3} << 62;
    const std::size_t page = address_of(address) / page_size();
    if (page - first_ >= count_) {
      const ssize_t got = pread(file_.get(), entries_.data(), sizeof entries_,
                                static_cast<off_t>(page * sizeof entries_[0]));
      if (got <= 0) return true;
      first_ = page;
      count_ = static_cast<std::size_t>(got) / sizeof entries_[0];
    }
    return !file_ || (entries_[page - first_] & present_or_swapped) != 0;
  }

 private:
  Descriptor file_;
  std::array<std::uint64_t, 2048> entries_{};
  std::size_t first_ = 0;
  std::size_t count_ = 0;
};

bool copy_into(const Segment& segment, const ExecutablePart& part) {
  PageMap pages;
  // An untouched page from the file is absent too, but is not zero.
  std::size_t run_start = 0;
  for (std::size_t at = part.from_file; at < part.bytes.size(); at += page_size()) {
    if (pages.may_hold_data(part.bytes.data() + at)) continue;
    if (!segment.write(run_start, part.bytes.subspan(run_start, at - run_start))) return false;
    run_start = at + page_size();
  }
  return segment.write(run_start, part.bytes.subspan(run_start));
}

/// By `mmap`, not `mremap`: another library's registration cache must see the old pages go.
bool move_onto(const Segment& segment, const ExecutablePart& part) {
  // A store between the copy and the move would be lost: so no signal handler, and no malloc.
  const SignalsBlocked undisturbed;
  return copy_into(segment, part) &&
         mmap(part.bytes.data(), part.bytes.size(), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED,
              segment.descriptor(), 0) == part.bytes.data();
}

void share_part(const ExecutablePart& part) {
  shared_parts->push_back({part.bytes, Segment("isomer-data", part.bytes.size())});
  const Segment& segment = shared_parts->back().segment;
  if (!move_onto(segment, part)) return shared_parts->pop_back();
  or_die("shmem_init", [&] { copy_on_fork(part.bytes, segment, 0); });
}

}  // namespace

void share() noexcept {
  if (shared_parts != nullptr) return;
  try {
    shared_parts = new std::deque<SharedPages>;
    for (const ExecutablePart& part : executable_parts()) {
      if (part.writable) share_part(part);
    }
  } catch (const std::exception&) {
    return;  // slower, but as correct
  }
}

const Segment* segment_under(const std::byte* start) noexcept {
  if (shared_parts == nullptr) return nullptr;
  const auto part = std::ranges::find(*shared_parts, start,
                                      [](const SharedPages& each) { return each.bytes.data(); });
  return part == shared_parts->end() ? nullptr : &part->segment;
}

}  // namespace isomer::static_data
