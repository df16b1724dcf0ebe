#include "rma/keys.hpp"

#include <algorithm>
#include <map>

#include "rma/exposure.hpp"
#include "symmetric_heap/heap.hpp"
#include "transport/endpoints.hpp"
#include "util/immortal.hpp"

namespace isomer::rma {
namespace {

constexpr std::size_t heap_region = 0;

/// By region and first offset. Guarded by the progress lock.
Immortal<std::map<std::pair<std::size_t, std::size_t>, std::shared_ptr<transport::Registration>>>
    registered;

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
    auto made = transport::network()->register_memory({start, part.size()});
    if (!made) return {};
    known = registered->emplace(name, std::move(made)).first;
  }
  transport::MemoryKey key = known->second->key_from(start);
  key.address -= part.start - chunk;
  return key;
}

void unregister(std::size_t region, OffsetRange offsets) noexcept {
  registered->erase(registered->lower_bound({region, offsets.start}),
                    registered->lower_bound({region, offsets.end}));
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
