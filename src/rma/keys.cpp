#include "rma/keys.hpp"

#include <algorithm>
#include <map>

#include "rma/exposure.hpp"
#include "symmetric_heap/budget.hpp"
#include "symmetric_heap/heap.hpp"
#include "transport/endpoints.hpp"
#include "util/immortal.hpp"

namespace isomer::rma {
namespace {

constexpr std::size_t heap_region = 0;

struct Registered {
  std::shared_ptr<transport::Registration> registration;
  std::size_t size;
};

// Guarded by the progress lock.
Immortal<std::map<std::pair<std::size_t, std::size_t>, Registered>>
    registered;  // by region and first offset
std::size_t registered_bytes = 0;

/// Relaxed: a barrier comes between a change and the next access to the memory concerned.
std::atomic<std::uint64_t> edition{0};

void expire_in_heap(OffsetRange chunks) {
  const ProgressGuard guard;
  unregister(heap_region, chunks);
  edition.fetch_add(1, std::memory_order_relaxed);
}

void unless_registered(std::size_t offset, const std::function<void()>& act) {
  const ProgressGuard guard;
  if (!registered->contains({heap_region, round_down(offset, chunk_size)})) act();
}

}  // namespace

transport::MemoryKey key_for_peer(symmetric::Place place, std::size_t size) {
  if (!transport::main_endpoint->has_rdma()) return {};
  ExposedRegion* const exposure = exposed_region(place.region);
  const Bytes symmetric_bytes = symmetric::region(place.region).bytes;
  const OffsetRange whole = exposure != nullptr ? exposure->registrable_around(place.offset)
                                                : OffsetRange{0, symmetric_bytes.size()};
  const std::size_t chunk = round_down(place.offset, chunk_size);
  const OffsetRange part{std::max(whole.start, chunk), std::min(whole.end, chunk + chunk_size)};
  if (part.start >= part.end || !fits(place.offset - part.start, size, part.size())) return {};

  const std::byte* const start = exposure != nullptr ? exposure->resolve(part.start, part.size())
                                                     : &symmetric_bytes[part.start];
  const std::pair<std::size_t, std::size_t> name{std::size_t{place.region}, part.start};
  auto known = registered->find(name);
  if (known == registered->end()) {
    // Pinning a chunk gives it pages, however little of it a sparse heap or window uses.
    if (registered_bytes + part.size() > budget::most_uncounted_bytes()) return {};
    auto made = transport::network()->register_memory({start, part.size()});
    if (!made) return {};
    known = registered->emplace(name, Registered{std::move(made), part.size()}).first;
    registered_bytes += part.size();
  }
  transport::MemoryKey key = known->second.registration->key_from(start);
  key.address -= part.start - chunk;
  return key;
}

void unregister(std::size_t region, OffsetRange offsets) noexcept {
  const auto end = registered->lower_bound({region, offsets.end});
  for (auto next = registered->lower_bound({region, offsets.start}); next != end;) {
    registered_bytes -= registered->extract(next++).mapped().size;
  }
}

void watch_symmetric_memory() {
  heap::allow_pinning({chunk_size, expire_in_heap, unless_registered});
}

void forget_symmetric_memory() {
  const ProgressGuard guard;
  for (std::size_t region = 0; region < symmetric::max_regions; ++region) unregister(region);
  edition.fetch_add(1, std::memory_order_relaxed);
}

std::uint64_t edition_of_symmetric_keys() noexcept {
  return edition.load(std::memory_order_relaxed);
}

}  // namespace isomer::rma
