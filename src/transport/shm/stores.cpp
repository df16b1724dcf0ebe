#include "transport/shm/stores.hpp"

#include "platform/topology.hpp"
#include "progress/wait.hpp"
#include "settings/settings.hpp"
#include "transport/shm/control_block.hpp"

namespace isomer::transport {
namespace {

enum class Stores : std::uint8_t { unknown, cached, streaming };

Stores choose_stores_for(ProcessId reader) noexcept try {
  const Override asked = settings().streaming_stores;
  if (asked != Override::automatic)
    return asked == Override::on ? Stores::streaming : Stores::cached;
  // On an oversubscribed node the reader may well run on this very core.
  if (is_oversubscribed() || overwrites_without_fetching()) return Stores::cached;
  const ControlBlock& theirs = control_block_of(reader);
  if (!theirs.is_open.load(std::memory_order_acquire)) return Stores::unknown;
  const cpu_set_t& own = control_block_of(processes::self()).processors;
  return may_share_a_cache(machine_topology(), own, theirs.processors) ? Stores::cached
                                                                       : Stores::streaming;
} catch (const std::exception&) {
  // Without a topology, either is right, and this is usually the quicker.
  return Stores::cached;
}

}  // namespace

bool streams_to(ProcessId reader) noexcept {
  if (reader == processes::self()) return false;
  // Relaxed: threads that race to choose find the same.
  // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): a put cannot go on without a byte a rank
  static auto* const chosen = new std::atomic<Stores>[processes::local_index_count()]();
  std::atomic<Stores>& stores = chosen[processes::local_index(reader)];
  if (stores.load(std::memory_order_relaxed) == Stores::unknown) {
    stores.store(choose_stores_for(reader), std::memory_order_relaxed);
  }
  return stores.load(std::memory_order_relaxed) == Stores::streaming;
}

void write_long_for(ProcessId reader, Bytes into, const std::byte* from) noexcept {
  if (streams_to(reader)) return copy_streaming(into.data(), from, into.size());
  copy_between_cores(into.data(), from, into.size());
}

}  // namespace isomer::transport
