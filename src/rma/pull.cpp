#include "rma/pull.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <deque>
#include <map>
#include <unordered_map>
#include <utility>

#include "diagnostics/statistics.hpp"
#include "job/job.hpp"
#include "model/tuning.hpp"
#include "platform/races_excused.hpp"
#include "progress/wait.hpp"
#include "rma/message.hpp"
#include "rma/node/kernel_copy.hpp"
#include "rma/node/transport.hpp"
#include "symmetric_heap/shared_place.hpp"
#include "util/recycling.hpp"

namespace isomer::rma {
namespace {

/// The puller answers an offer with one request, for the bytes that it has not fetched by itself.
/// The owner sends those in order, and its buffer is free once the last has left.
struct PullHeader {
  enum class Kind : std::uint32_t { request, data } kind;
  std::uint32_t key;
  std::uint64_t size;  // of the whole transfer
};

/// Data starts on a line of the inbox, so that all of it can be streamed there.
struct PieceHeader {
  PullHeader header;
  std::array<std::byte, cache_line - sizeof(PullHeader)> padding{};
};
static_assert(sizeof(PieceHeader) <= max_header);

struct Transfer {
  layout::Buffer buffer;
  Completion* done;
  std::uint32_t key;
  std::size_t position = 0;
  bool owner_waits = false;
  int loans = 0;
  std::size_t piece = 0;
};

const std::byte* mapped_here(int owner, const Offer& offer) noexcept {
  if (offer.memory != Offer::Memory::shared) return nullptr;
  return map_shared(std::bit_cast<symmetric::Place>(offer.address), offer.size, owner);
}

statistics::Path path_of_pull(int owner, const Offer& offer, bool was_fetched) noexcept {
  if (!is_local(owner)) return statistics::Path::network;
  if (!was_fetched) return statistics::Path::staged;
  return offer.memory == Offer::Memory::shared ? statistics::Path::segment
                                               : statistics::Path::kernel;
}

/// Sends the next piece of a transfer, if there is room.
bool try_send_piece(int puller, Transfer& transfer) {
  const layout::Buffer& data = transfer.buffer;
  const PieceHeader header{{PullHeader::Kind::data, transfer.key, data.size}};
  std::size_t size = std::min(data.size - transfer.position, transfer.piece);
  bool sent = false;
  if (data.is_contiguous()) {
    sent = try_lend(puller, Topic::pull, bytes_of(header), {data.origin + transfer.position, size},
                    transfer.loans);
  } else {
    size = std::min(size, max_payload);
    sent = try_send(puller, Topic::pull, bytes_of(header), data, transfer.position, size);
  }
  if (sent) transfer.position += size;
  return sent;
}

class Pulls final : public ProgressSource {
 public:
  std::uint32_t add_offer(const layout::Buffer& data, bool owner_waits, Completion& done) {
    while (offered_.contains(++last_key_)) {
    }
    offered_.find_or_add(last_key_) = {data, &done, last_key_, 0, owner_waits};
    return last_key_;
  }

  void pull(int owner, const Offer& offer, const layout::Buffer& into, Completion& done) {
    if (owner == job::rank()) {
      const RacesExcused for_the_offering_thread;
      const Transfer source = take_offer(owner, offer.key);
      layout::copy(into, source.buffer);
      if (statistics::is_on()) statistics::count(statistics::Path::self, into.size);
      source.done->on_transferred();
      return done.on_transferred();
    }
    const bool fetched = into.size == 0 || (is_local(owner) && fetch_alone(owner, offer, into));
    if (statistics::is_on() && into.size != 0)
      statistics::count(path_of_pull(owner, offer, fetched), into.size);
    const PullHeader request{PullHeader::Kind::request, offer.key, fetched ? 0 : into.size};
    send(owner, Topic::pull, bytes_of(request));
    if (fetched) return done.on_transferred();
    incoming_.find_or_add(owner).push_back({into, &done, offer.key});
  }

  void handle(int sender, ConstBytes message) {
    ConstBytes rest = message;
    const auto header = take_header<PullHeader>(rest);
    if (header.kind == PullHeader::Kind::data) {
      take_header<PieceHeader>(message);
      return take_piece(sender, header.key, message);
    }
    Transfer transfer = take_offer(sender, header.key);
    transfer.buffer.size = std::min<std::size_t>(transfer.buffer.size, header.size);
    if (transfer.buffer.size == 0) return transfer.done->on_transferred();
    transfer.piece = piece_size(sender, transfer.buffer.size);
    outgoing_.find_or_add(sender).push_back(transfer);
    is_sending_.store(true, std::memory_order_relaxed);
    if (is_local(sender)) send_pieces();
  }

  bool poll() override { return !outgoing_.empty() && send_pieces(); }
  bool may_have_work() const noexcept override { return has_backlog(); }

  // Relaxed: a hint for threads that have yet to take the lock.
  bool has_backlog() const noexcept override { return is_sending_.load(std::memory_order_relaxed); }

  void ring_slow_peers() override {
    for (const auto& [owner, transfers] : incoming_) {
      if (is_local(owner)) ring(owner);
    }
  }

 private:
  using Queues = Recycling<std::map<int, std::deque<Transfer>>>;  // by peer; none is empty

  Transfer take_offer(int puller, std::uint32_t key) {
    const auto offer = offered_.find(key);
    if (offer == offered_.end())
      fail("refused rank {}'s pull of a buffer that was not offered", puller);
    return offered_.remove(offer);
  }

  bool fetch_alone(int owner, const Offer& offer, const layout::Buffer& into) {
    if (const std::byte* const data = mapped_here(owner, offer)) {
      into.unpack(0, {data, into.size});
      return true;
    }
    if (offer.memory != Offer::Memory::contiguous || !into.is_contiguous() ||
        !kernel_may_copy(owner)) {
      return false;
    }
    // Two overlapped copies beat the kernel's one, but only if the owner is there to make its own.
    const bool owner_helps =
        (!is_crowded() && (offer.owner_waits || incoming_.contains(owner))) || would_help(owner);
    return !owner_helps && read_by_kernel(owner, offer.address, {into.origin, into.size});
  }

  void take_piece(int owner, std::uint32_t key, ConstBytes piece) {
    const auto queue = incoming_.find(owner);
    Transfer* const transfer = queue == incoming_.end() ? nullptr : &queue->second.front();
    if (transfer == nullptr || transfer->key != key ||
        !fits(transfer->position, piece.size(), transfer->buffer.size)) {
      fail("refused {} bytes from rank {} that were not asked for", piece.size(), owner);
    }
    const layout::Buffer& into = transfer->buffer;
    if (into.size >= model::tuning().shortest_uncached && into.is_contiguous()) {
      copy_streaming(into.origin + transfer->position, piece.data(), piece.size());
    } else {
      unpack_handed(into, transfer->position, piece);
    }
    transfer->position += piece.size();
    if (transfer->position < transfer->buffer.size) return;
    Completion& done = *transfer->done;
    queue->second.pop_front();
    if (queue->second.empty()) incoming_.remove(queue);
    done.on_transferred();
  }

  /// A few pieces at a time, so that two ranks which send to each other also receive.
  static bool send_pieces_to(int puller, std::deque<Transfer>& queue) {
    int steps = 0;
    for (; steps < 5 && !queue.empty(); ++steps) {
      Transfer& transfer = queue.front();
      if (transfer.position < transfer.buffer.size) {
        if (!try_send_piece(puller, transfer)) break;
      } else if (transfer.loans == 0) {
        Completion& done = *transfer.done;
        queue.pop_front();
        done.on_transferred();
      } else {
        break;
      }
    }
    // A puller on this node rings for the rest if it needs it.
    if (!queue.empty() && !queue.front().owner_waits && !is_local(puller)) call_helper();
    return steps != 0;
  }

  [[gnu::noinline]] bool send_pieces() {
    bool sent_any = false;
    for (auto next = outgoing_.begin(); next != outgoing_.end();) {
      const auto entry = next++;
      sent_any |= send_pieces_to(entry->first, entry->second);
      if (entry->second.empty()) outgoing_.remove(entry);
    }
    is_sending_.store(!outgoing_.empty(), std::memory_order_relaxed);
    return sent_any;
  }

  Recycling<std::unordered_map<std::uint32_t, Transfer>> offered_;
  std::uint32_t last_key_ = 0;
  Queues incoming_;
  Queues outgoing_;
  std::atomic<bool> is_sending_{false};
};

Pulls* pulls = nullptr;

}  // namespace

Offer offer(int puller, const layout::Buffer& data, bool owner_waits, Completion& done) {
  Offer made{data.size, 0, pulls->add_offer(data, owner_waits, done), Offer::Memory::scattered,
             owner_waits};
  if (!data.is_contiguous() || !is_local(puller)) return made;
  if (const auto place = find_shared(data.origin, data.size)) {
    made.memory = Offer::Memory::shared;
    made.address = std::bit_cast<std::uint64_t>(*place);
  } else {
    made.memory = Offer::Memory::contiguous;
    made.address = address_of(data.origin);
  }
  return made;
}

void pull(int owner, const Offer& offer, const layout::Buffer& into, Completion& done) {
  layout::Buffer filled = into;
  filled.size = std::min<std::size_t>(into.size, offer.size);
  pulls->pull(owner, offer, filled, done);
}

void start_pulls() {
  pulls = new Pulls;
  add_progress_source(*pulls);
  const ProgressGuard guard;
  set_handler(Topic::pull, [](int sender, ConstBytes message) { pulls->handle(sender, message); });
}

void stop_pulls() {
  remove_progress_source(*pulls);
  delete std::exchange(pulls, nullptr);
}

}  // namespace isomer::rma
