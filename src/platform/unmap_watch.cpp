#include "platform/unmap_watch.hpp"

#include <fcntl.h>
#include <linux/userfaultfd.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>

#include <cerrno>
#include <mutex>

#include "platform/mappings.hpp"
#include "platform/threads.hpp"
#include "util/bytes.hpp"
#include "util/standard_streams.hpp"

namespace isomer {
namespace {

/// While a forked child held a copy, its parent's unmappings would wait for a listener that is
/// gone.
std::atomic<int> closed_in_children{-1};

void close_in_child() {
  if (const int number = closed_in_children.exchange(-1); number >= 0) close(number);
}

}  // namespace

std::unique_ptr<UnmapWatch> UnmapWatch::try_open() {
  occupy_closed_streams();
  // Anybody may have one that is for the program's own faults only, and we ask for no faults at
  // all.
  Descriptor events(
      static_cast<int>(syscall(SYS_userfaultfd, O_CLOEXEC | O_NONBLOCK | UFFD_USER_MODE_ONLY)));
  uffdio_api wanted{
      UFFD_API, UFFD_FEATURE_EVENT_UNMAP | UFFD_FEATURE_EVENT_REMOVE | UFFD_FEATURE_EVENT_REMAP, 0};
  if (!events || ioctl(events.get(), UFFDIO_API, &wanted) != 0) return nullptr;
  std::unique_ptr<UnmapWatch> watch(new UnmapWatch(std::move(events)));
  const std::uintptr_t own = address_of(watch->own_page_);
  const bool works = watch->try_watch({own, own + page_size()}) && watch->ask_if_settled() == 0;
  if (!works) return nullptr;
  watch->thread_ = start_thread("unmaps", [self = watch.get()] { self->listen(); });
  return watch;
}

UnmapWatch::UnmapWatch(Descriptor events)
    : events_(std::move(events)),
      own_page_(mmap(nullptr, page_size(), PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)) {
  static std::once_flag once;
  std::call_once(once, pthread_atfork, nullptr, nullptr, close_in_child);
  closed_in_children = events_.get();
}

UnmapWatch::~UnmapWatch() {
  closed_in_children = -1;
  stop_.signal();
  if (thread_.joinable()) thread_.join();
  events_ = {};
  munmap(own_page_, page_size());
}

bool UnmapWatch::try_watch(Range area) noexcept {
  // This mode reports only writes to pages that have been protected, and none ever is.
  uffdio_register request{{area.start, area.end - area.start}, UFFDIO_REGISTER_MODE_WP, 0};
  return ioctl(events_.get(), UFFDIO_REGISTER, &request) == 0;
}

/// EAGAIN while an event is on its way. By then the addresses may have been mapped again.
int UnmapWatch::ask_if_settled() const noexcept {
  uffdio_writeprotect nothing{{address_of(own_page_), page_size()}, 0};
  return ioctl(events_.get(), UFFDIO_WRITEPROTECT, &nothing) == 0 ? 0 : errno;
}

std::vector<UnmapWatch::Range> UnmapWatch::take_news() {
  const bool is_settled = ask_if_settled() == 0;
  while (is_reading_) std::this_thread::yield();
  const std::uint64_t last = heard_;
  const std::uint64_t first = told_.exchange(last);
  std::vector<Range> news;
  for (std::uint64_t number = first; number != last && news.size() < latest_.size(); ++number) {
    const SharedRange& range = latest_[number % latest_.size()];
    news.push_back({range.start, range.end});
  }
  const bool may_be_overwritten = heard_ - first >= latest_.size();
  if (!is_settled || may_be_overwritten) return {{0, UINTPTR_MAX}};
  return news;
}

void UnmapWatch::listen() noexcept {
  std::array<pollfd, 2> ready{{{events_.get(), POLLIN, 0}, {stop_.descriptor(), POLLIN, 0}}};
  while (poll(ready.data(), ready.size(), -1) < 0 || ready[1].revents == 0) {
    is_reading_ = true;
    if (uffd_msg event{}; read(events_.get(), &event, sizeof event) == sizeof event) {
      const bool has_moved = event.event == UFFD_EVENT_REMAP;
      SharedRange& range = latest_[heard_ % latest_.size()];
      range.start = has_moved ? event.arg.remap.from : event.arg.remove.start;
      range.end = has_moved ? event.arg.remap.from + event.arg.remap.len : event.arg.remove.end;
      ++heard_;
    }
    is_reading_ = false;
  }
  events_ = {};  // ends all watching, before this thread's own end frees memory
}

}  // namespace isomer
