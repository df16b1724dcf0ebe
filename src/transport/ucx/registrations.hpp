// The registration cache of the `rdma` carrier. A card pins what is registered, and the heap is
// mostly empty, so each rank registers a chunk of symmetric memory when a peer first wants it.
//
// What is registered is a second mapping of the chunk. It has the same pages, but the verbs
// library may keep registered addresses from a forked child, which needs the first.
#pragma once

#include <array>
#include <atomic>
#include <deque>
#include <functional>
#include <map>
#include <set>
#include <vector>

#include "symmetric_heap/address.hpp"
#include "symmetric_heap/range_allocator.hpp"
#include "symmetric_heap/segment.hpp"
#include "transport/network.hpp"
#include "transport/ucx/ucx.hpp"

namespace isomer::transport {

/// An aligned part of one region of one process.
struct Chunk {
  static constexpr std::size_t size = registration_chunk;

  static Chunk around(symmetric::Place place, ProcessId owner) noexcept {
    return {processes::name_of(owner), place.region, round_down(place.offset, size)};
  }

  auto operator<=>(const Chunk&) const = default;

  ProcessName owner;
  std::uint64_t region;
  std::uint64_t offset;
};

struct RemoteKey {
  /// False if the owner could not register the chunk, which is then reached by messages.
  bool is_registered() const noexcept { return address != 0; }

  Chunk chunk;
  RemoteKey* next;  // in its bucket

  /// Odd while the rest is valid. Release and acquire: the rest is written before it turns odd.
  std::atomic<std::uint32_t> edition{0};
  std::uint64_t address = 0;  // of the chunk, in its owner's memory
  std::vector<std::byte> packed{};
};

/// There is one, and it lives as long as the main endpoint.
class Registrations {
 public:
  explicit Registrations(Ucx& ucx);
  ~Registrations();
  Registrations(const Registrations&) = delete;
  Registrations& operator=(const Registrations&) = delete;

  /// Takes no lock once the key is here. The first time, it asks the owner and waits.
  const RemoteKey& key_for(ProcessId owner, symmetric::Place place);

  /// Before the heap discards these chunks: unpins this rank's, and forgets the others' keys.
  /// Every rank does so in the same call, and no block lies there until all have.
  void drop(OffsetRange of_heap);

  /// Calls `act` unless this rank has registered the chunk around that offset in its heap.
  void unless_pinned(std::size_t offset, const std::function<void()>& act) const;

  /// Nobody uses a key, here or on any other rank.
  void clear();

 private:
  using Bucket = std::atomic<RemoteKey*>;

  struct Registration {
    Mapping pages;
    ucp_mem_h memory = nullptr;
  };

  Bucket& bucket_of(const Chunk& chunk) noexcept;
  RemoteKey* find(const Chunk& chunk) noexcept;
  const Registration* try_register(ProcessId asker, const Chunk& chunk);
  void unregister(const Registration& registration) noexcept;
  void handle(ProcessId sender, ConstBytes message);
  void send_key(ProcessId asker, const Chunk& chunk);

  Ucx& ucx_;
  std::array<Bucket, 4096> buckets_{};  // keys are only ever added, at the front

  // Guarded by the progress lock.
  std::deque<RemoteKey> keys_;
  std::set<Chunk> asked_for_;  // and not yet answered
  std::map<Chunk, Registration> own_;
};

}  // namespace isomer::transport
