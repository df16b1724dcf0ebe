#include "rma/rdma_stream.hpp"

#include <algorithm>
#include <utility>

#include "rma/keys.hpp"

namespace isomer::rma {
namespace {

/// For each process. A sender that would pass it waits.
constexpr std::size_t most_queued_bytes = mebibyte;
constexpr std::size_t bytes_for_a_message = 256;

/// An offset has 48 bits, so a chunk's number has 24.
std::uint64_t name_of_chunk(ProcessId process, symmetric::Place place) noexcept {
  return static_cast<std::uint64_t>(process) << 40 | std::uint64_t{place.region} << 24 |
         std::uint64_t{place.offset} / chunk_size;
}

bool is_symmetric_chunk(std::uint64_t name) noexcept {
  return (name >> 24 & UINT16_MAX) < symmetric::max_regions;
}

/// Flushes may end out of order.
class RaiseCounter final : public Callback {
 public:
  RaiseCounter(std::shared_ptr<Counter> counter, std::uint64_t value) noexcept
      : counter_(std::move(counter)), value_(value) {}

  void on_complete() override { counter_->set(std::max(counter_->value(), value_)); }

 private:
  std::shared_ptr<Counter> counter_;
  std::uint64_t value_;
};

}  // namespace

const RdmaStream::Key* RdmaStream::find_key(ProcessId process, symmetric::Place place) {
  if (const std::uint64_t now = edition_of_symmetric_keys(); std::exchange(edition_, now) != now) {
    std::erase_if(keys_, [](const auto& entry) { return is_symmetric_chunk(entry.first); });
  }
  const auto known = keys_.find(name_of_chunk(process, place));
  return known != keys_.end() ? &known->second : nullptr;
}

void RdmaStream::keep_key(ProcessId process, symmetric::Place place, Key key) {
  keys_.insert_or_assign(name_of_chunk(process, place), std::move(key));
}

/// A fence costs nothing until the next operation on a process, and then concerns that one alone.
RdmaStream::Peer& RdmaStream::catch_up_with_fences(ProcessId process, CounterValue last_message) {
  Peer& peer = peers_[process];
  const std::uint64_t fences = fences_.load(std::memory_order_relaxed);
  if (std::exchange(peer.fences_seen, fences) != fences) {
    peer.started_before_fence = peer.started;
    peer.message_before_fence = last_message;
  }
  return peer;
}

bool RdmaStream::is_fenced(ProcessId process, CounterValue last_message) {
  const Peer& peer = catch_up_with_fences(process, last_message);
  return peer.message_before_fence.is_pending() ||
         peer.all_up_to(peer.started_before_fence).is_pending();
}

transport::WhenFull RdmaStream::admit_message(ProcessId process, CounterValue last_message,
                                              std::size_t size) {
  Peer& peer = catch_up_with_fences(process, last_message);
  if (!endpoint_.backlog().holds({process}, transport::Backlog::Queue::active_messages))
    peer.queued_bytes = 0;
  hold_messages_to(peer);
  if (peer.queued_bytes > most_queued_bytes) return transport::WhenFull::retry;
  peer.queued_bytes += size + bytes_for_a_message;
  return transport::WhenFull::queue;
}

void RdmaStream::hold_messages_to(const ProcessFilter& selects) {
  for (Peer* const peer : open_) {
    if (selects(peer->process)) hold_messages_to(*peer);
  }
}

void RdmaStream::hold_messages_to(Peer& peer) {
  if (std::exchange(peer.ahead_of_messages, peer.started) == peer.started ||
      !peer.all_up_to(peer.started).is_pending())
    return;
  endpoint_.order_behind_rdma(peer.process, begin_flush(peer));
}

void RdmaStream::note_started(ProcessId process) {
  Peer& peer = peers_[process];
  peer.process = process;
  ++peer.started;
  if (!std::exchange(peer.is_open, true)) open_.push_back(&peer);
}

const std::shared_ptr<Callback>& RdmaStream::count_unfinished() noexcept {
  ++left_running_;
  return finished_;
}

std::shared_ptr<Callback> RdmaStream::begin_flush(Peer& peer) {
  peer.being_flushed = peer.started;
  return std::make_shared<RaiseCounter>(peer.flushed, peer.started);
}

std::vector<CounterValue> RdmaStream::flush(const ProcessFilter& selects) {
  std::vector<CounterValue> flushes;
  for (Peer* const peer : open_) {
    if (!selects(peer->process)) continue;
    if (peer->being_flushed != peer->started)
      rdma_to(peer->process)->flush(peer->process, begin_flush(*peer));
    flushes.push_back(peer->all_up_to(peer->started));
  }
  return flushes;
}

bool RdmaStream::forget_flushed() noexcept {
  std::erase_if(open_, [](Peer* peer) {
    peer->is_open = peer->all_up_to(peer->started).is_pending();
    return !peer->is_open;
  });
  return !open_.empty();
}

}  // namespace isomer::rma
