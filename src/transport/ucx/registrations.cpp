#include "transport/ucx/registrations.hpp"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>

#include <algorithm>

#include "platform/copy.hpp"
#include "symmetric_heap/segment.hpp"
#include "symmetric_heap/shared_place.hpp"

namespace isomer::transport {
namespace {

constexpr std::size_t most_cached = 256;
constexpr std::size_t most_cached_bytes = gibibyte;

ConstBytes pages_around(ConstBytes bytes) noexcept {
  const std::size_t lead = address_of(bytes.data()) % page_size();
  return {bytes.data() - lead, round_up(lead + bytes.size(), page_size())};
}

bool overlap(ConstBytes bytes, UnmapWatch::Range range) noexcept {
  return address_of(bytes.data()) < range.end &&
         range.start < address_of(bytes.data()) + bytes.size();
}

/// Linux does since 5.12, and some distributions' older kernels too. Before that, a parent that
/// stored to a pinned page after a fork got a new page, and the card kept the old one.
bool ask_if_fork_copies_pinned_pages() noexcept {
  constexpr int precautions_unneeded = 2;  // in the verbs library's `ibv_fork_status`
  void* const verbs = dlopen("libibverbs.so.1", RTLD_NOW | RTLD_NOLOAD);
  void* const status = verbs != nullptr ? dlsym(verbs, "ibv_is_fork_initialized") : nullptr;
  return status != nullptr && reinterpret_cast<int (*)()>(status)() == precautions_unneeded;
}

/// The verbs library may hide the pages from children, which `may_pin` makes needless. So that is
/// undone before any thread can fork.
ucp_mem_h try_pin_pages(ucp_context_h context, ConstBytes pages) {
  static std::mutex against_forks;
  [[maybe_unused]] static const int once = pthread_atfork(
      [] { against_forks.lock(); }, [] { against_forks.unlock(); }, [] { against_forks.unlock(); });
  ucp_mem_map_params_t range{};
  range.field_mask = UCP_MEM_MAP_PARAM_FIELD_ADDRESS | UCP_MEM_MAP_PARAM_FIELD_LENGTH;
  range.address = const_cast<std::byte*>(pages.data());
  range.length = pages.size();
  ucp_mem_h handle = nullptr;
  const std::lock_guard guard(against_forks);
  const UcxMayFail with_messages_to_fall_back_on;
  if (ucp_mem_map(context, &range, &handle) != UCS_OK) return nullptr;
  madvise(range.address, range.length, MADV_DOFORK);
  return handle;
}

/// Empty if it does not fit.
MemoryKey pack_key(ucp_context_h context, ucp_mem_h handle) noexcept {
  MemoryKey key;
  void* packed = nullptr;
  std::size_t size = 0;
  if (ucp_rkey_pack(context, handle, &packed, &size) != UCS_OK) return key;
  if (size <= key.packed.size()) {
    copy_bytes(key.packed.data(), packed, size);
    key.size = static_cast<std::uint8_t>(size);
  }
  ucp_rkey_buffer_release(packed);
  return key;
}

}  // namespace

UcxRegistration::~UcxRegistration() {
  if (const auto owner = owner_.lock()) owner->unregister(handle_);
}

MemoryKey UcxRegistration::key_from(const std::byte* start) const noexcept {
  MemoryKey key = key_;
  key.address = address_of(start);
  return key;
}

Registrations::Registrations(Ucx& ucx)
    : ucx_(ucx),
      fork_copies_pinned_pages_(ask_if_fork_copies_pinned_pages()),
      watch_(ucx.has_card() ? UnmapWatch::try_open() : nullptr) {}

Registrations::~Registrations() {
  while (!live_.empty()) unregister(live_.begin()->first);
}

/// A file system does not expect its pages to change long after it has written them out.
bool Registrations::may_pin(const MappedArea& area) const noexcept {
  return area.is_writable &&
         (area.is_shared ? area.file.starts_with("/memfd:") : fork_copies_pinned_pages_);
}

/// Our segments are never cut short. A `Pool` tells of the pages that it discards, but only in its
/// own process, so our views of other ranks' pools do not qualify.
bool Registrations::try_watch(const MappedArea& area, ConstBytes pages) noexcept {
  const bool is_told = area.file.empty() || area.file == "/memfd:isomer-memory" ||
                       find_shared(pages.data(), pages.size());
  return is_told && watch_->try_watch({area.start, area.end});
}

std::shared_ptr<UcxRegistration> Registrations::register_memory(ConstBytes memory) {
  const std::lock_guard guard(mutex_);
  const ConstBytes pages = pages_around(memory);
  if (!ucx_.has_card()) return try_register(pages);  // over TCP nothing is pinned
  const std::vector areas = areas_under(pages);
  const bool may =
      !areas.empty() && std::ranges::all_of(areas, [this](auto& area) { return may_pin(area); });
  return may ? try_register(pages) : nullptr;
}

std::shared_ptr<UcxRegistration> Registrations::register_buffer(ConstBytes buffer) {
  if (!watch_ || buffer.size() > most_cached_bytes) return register_memory(buffer);
  const std::lock_guard guard(mutex_);
  drop_unmapped();
  const auto known = std::ranges::find_if(cache_, [&](const auto& entry) {
    const ConstBytes pages = entry->pages();
    return fits(address_of(buffer.data()) - address_of(pages.data()), buffer.size(), pages.size());
  });
  if (known != cache_.end()) {
    cache_.splice(cache_.begin(), cache_, known);
    return *known;
  }

  const ConstBytes pages = pages_around(buffer);
  const std::vector areas = areas_under(pages);
  if (areas.empty() || !std::ranges::all_of(areas, [this](auto& area) { return may_pin(area); }))
    return nullptr;
  const bool is_watched =
      std::ranges::all_of(areas, [&](auto& area) { return try_watch(area, pages); });
  std::shared_ptr made = try_register(pages);
  if (!made || !is_watched) return made;
  cache_.push_front(made);
  cached_bytes_ += pages.size();
  while (cache_.size() > most_cached || cached_bytes_ > most_cached_bytes) drop_oldest();
  return made;
}

bool Registrations::is_in_use(ConstBytes memory) {
  const std::lock_guard guard(mutex_);
  while (!cache_.empty()) drop_oldest();
  const UnmapWatch::Range range{address_of(memory.data()),
                                address_of(memory.data()) + memory.size()};
  return std::ranges::any_of(live_, [&](const auto& each) { return overlap(each.second, range); });
}

std::shared_ptr<UcxRegistration> Registrations::try_register(ConstBytes pages) {
  while (!ucx_.try_pin(pages.size())) {
    if (cache_.empty() || pages.size() > ucx_.pinnable() + cached_bytes_) return nullptr;
    drop_oldest();
  }
  ucp_mem_h handle = try_pin_pages(ucx_.context(), pages);
  if (handle == nullptr) {
    ucx_.unpin(pages.size());
    return nullptr;
  }
  live_.emplace(handle, pages);
  const MemoryKey key = pack_key(ucx_.context(), handle);
  const auto made = std::make_shared<UcxRegistration>(weak_from_this(), handle, pages, key);
  return key ? made : nullptr;
}

void Registrations::unregister(ucp_mem_h handle) noexcept {
  const std::lock_guard guard(mutex_);
  ucp_mem_unmap(ucx_.context(), handle);
  ucx_.unpin(live_.extract(handle).mapped().size());
}

void Registrations::drop_unmapped() {
  const std::lock_guard guard(mutex_);
  for (const UnmapWatch::Range gone : watch_->take_news()) {
    cache_.remove_if([&](const auto& entry) {
      const bool is_stale = overlap(entry->pages(), gone);
      if (is_stale) cached_bytes_ -= entry->pages().size();
      return is_stale;
    });
  }
}

/// A transfer that still uses it keeps it until its end.
void Registrations::drop_oldest() noexcept {
  cached_bytes_ -= cache_.back()->pages().size();
  cache_.pop_back();
}

}  // namespace isomer::transport
