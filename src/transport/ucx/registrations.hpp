// Registering memory with the card, and the cache of registrations for the program's buffers.
//
// A card goes on using the pages that it has pinned, whatever their addresses come to mean. So a
// registration outlives its transfer only if we are sure to hear when its memory loses those pages.
// UCX's own cache misses some ways of that, and its hooks break `mremap` before version 1.15.
#pragma once

#include <list>
#include <map>
#include <mutex>

#include "platform/mappings.hpp"
#include "platform/unmap_watch.hpp"
#include "transport/rdma.hpp"
#include "transport/ucx/ucx.hpp"

namespace isomer::transport {

class Registrations;

class UcxRegistration final : public Registration {
 public:
  UcxRegistration(std::weak_ptr<Registrations> owner, ucp_mem_h handle, ConstBytes pages,
                  const MemoryKey& key) noexcept
      : owner_(std::move(owner)), handle_(handle), pages_(pages), key_(key) {}
  ~UcxRegistration() override;

  MemoryKey key_from(const std::byte* start) const noexcept override;
  ucp_mem_h handle() const noexcept { return handle_; }
  ConstBytes pages() const noexcept { return pages_; }

 private:
  std::weak_ptr<Registrations> owner_;
  ucp_mem_h handle_;
  ConstBytes pages_;
  MemoryKey key_;
};

/// There is one. Any thread may call it, with or without an endpoint's lock.
class Registrations : public std::enable_shared_from_this<Registrations> {
 public:
  explicit Registrations(Ucx& ucx);

  /// Ends those that others still hold.
  ~Registrations();
  Registrations(const Registrations&) = delete;
  Registrations& operator=(const Registrations&) = delete;

  // These are the calls of `Network`.
  std::shared_ptr<UcxRegistration> register_memory(ConstBytes memory);
  std::shared_ptr<UcxRegistration> register_buffer(ConstBytes buffer);
  bool is_in_use(ConstBytes memory);

  /// Lets the system have the pages that the program has unmapped. It costs two loads if there are
  /// none.
  void tidy() {
    if (watch_ && watch_->has_news()) drop_unmapped();
  }

 private:
  friend class UcxRegistration;

  bool may_pin(const MappedArea& area) const noexcept;
  bool try_watch(const MappedArea& area, ConstBytes pages) noexcept;
  std::shared_ptr<UcxRegistration> try_register(ConstBytes pages);
  void unregister(ucp_mem_h handle) noexcept;
  void drop_unmapped();
  void drop_oldest() noexcept;

  Ucx& ucx_;
  bool fork_copies_pinned_pages_;
  std::unique_ptr<UnmapWatch> watch_;  // without one, nothing is cached

  std::recursive_mutex mutex_;  // dropping an entry of the cache unregisters it
  std::map<ucp_mem_h, ConstBytes> live_;
  std::list<std::shared_ptr<UcxRegistration>> cache_;  // the most recently used first
  std::size_t cached_bytes_ = 0;
};

}  // namespace isomer::transport
