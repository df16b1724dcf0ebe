#include "rma/pull.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <deque>
#include <map>
#include <unordered_map>
#include <utility>

#include "model/tuning.hpp"
#include "platform/races_excused.hpp"
#include "progress/wait.hpp"
#include "rma/one_sided.hpp"
#include "symmetric_heap/shared_place.hpp"
#include "transport/shm/control_block.hpp"
#include "transport/shm/kernel_copy.hpp"
#include "util/recycling.hpp"

namespace isomer::rma {
namespace {

using transport::HandlerId;

struct PullHeader {
  enum class Kind : std::uint32_t { clear_to_send, piece } kind;
  std::uint32_t key;
  std::uint64_t size;  // of the whole transfer
};

/// Data starts on a line of the inbox, so that all of it can be streamed there.
struct PieceHeader {
  PullHeader header;
  std::array<std::byte, cache_line - sizeof(PullHeader)> padding{};
};
static_assert(sizeof(PieceHeader) <= transport::max_header);

struct PullInProgress {
  layout::Buffer into;
  Callback* done;
  std::uint32_t key;
  std::size_t position = 0;
};

class Pulls;

/// From `offer` until its last piece has left.
struct OfferedBuffer final : transport::PendingSend {
  Step try_step() override;

  Pulls* pulls = nullptr;
  layout::Buffer data;
  Callback* done = nullptr;
  ProcessId puller = 0;
  std::uint32_t key = 0;
  bool owner_waits = false;
  std::size_t piece_size = 0;  // 0 until it is cleared to send
  std::size_t position = 0;
  Counter pieces_released;
  std::uint64_t pieces_lent = 0;
};

class Pulls final : public ProgressSource {
 public:
  std::uint32_t add_offer(ProcessId puller, const layout::Buffer& data, bool owner_waits,
                          Callback& done) {
    while (offered_.contains(++last_key_)) {
    }
    OfferedBuffer& added = *std::construct_at(&offered_.find_or_add(last_key_));
    added.pulls = this;
    added.data = data;
    added.done = &done;
    added.puller = puller;
    added.owner_waits = owner_waits;
    return added.key = last_key_;
  }

  void release(OfferedBuffer& buffer) {
    offered_.remove(offered_.find(buffer.key)).done->on_complete();
  }

  void pull(ProcessId owner, const ReadyToSend& offer, const layout::Buffer& into, Callback& done) {
    if (owner == processes::self()) {
      const RacesExcused for_the_offering_thread;
      OfferedBuffer& source = offer_to(owner, offer.key);
      layout::copy(into, source.data);
      if (statistics::is_on()) statistics::count(statistics::Path::self, into.size);
      release(source);
      return done.on_complete();
    }
    const bool has_all = into.size == 0 || try_alone(owner, offer, into);
    transport::post(
        {owner}, HandlerId::pull,
        bytes_of(PullHeader{PullHeader::Kind::clear_to_send, offer.key, has_all ? 0 : into.size}));
    if (has_all) return done.on_complete();
    incoming_.find_or_add(owner).push_back({into, &done, offer.key});
  }

  void handle(ProcessId sender, ConstBytes message) {
    ConstBytes rest = message;
    const auto header = transport::take_header<PullHeader>(rest);
    if (header.kind == PullHeader::Kind::piece) {
      transport::take_header<PieceHeader>(message);
      return take_piece(sender, header.key, message);
    }
    OfferedBuffer& buffer = offer_to(sender, header.key);
    buffer.data.size = std::min<std::size_t>(buffer.data.size, header.size);
    if (buffer.data.size == 0) return release(buffer);
    buffer.piece_size = transport::piece_size(sender, buffer.data.size);
    transport::Backlog& backlog = transport::main_endpoint->backlog();
    backlog.push({sender}, transport::Backlog::Queue::bulk_data, buffer);
    // A puller on this node rings for the rest if it needs it, and waits for the first pieces now.
    if (processes::is_local(sender)) return void(backlog.poll());
    if (!buffer.owner_waits) main_engine.call_progress_thread();
  }

  bool poll() override { return false; }
  bool may_have_work() const noexcept override { return false; }

  void ring_slow_peers() override {
    for (const auto& [owner, pulls] : incoming_) {
      if (processes::is_local(owner)) transport::ring(owner);
    }
  }

 private:
  OfferedBuffer& offer_to(ProcessId puller, std::uint32_t key) {
    const auto offer = offered_.find(key);
    if (offer == offered_.end() || offer->second.puller != puller ||
        offer->second.piece_size != 0) {
      fail("refused rank {}'s pull of a buffer that was not offered", puller);
    }
    return offer->second;
  }

  /// Where the offered buffer lies, as far as we had best reach it without its owner.
  Target target_of(ProcessId owner, const ReadyToSend& offer) const {
    Target target{{owner, {}}};
    if (!processes::is_local(owner)) return target;
    if (offer.memory == ReadyToSend::Memory::shared) {
      target.mapped = map_shared(std::bit_cast<symmetric::Place>(offer.address), offer.size, owner);
    } else if (offer.memory == ReadyToSend::Memory::contiguous) {
      const bool owner_helps =
          (!is_oversubscribed() && (offer.owner_waits || incoming_.contains(owner))) ||
          transport::would_help(owner);
      if (!owner_helps) target.address = offer.address;
    }
    return target;
  }

  bool try_alone(ProcessId owner, const ReadyToSend& offer, const layout::Buffer& into) const {
    using statistics::Path;
    const std::optional<Path> path = try_get_alone(into, target_of(owner, offer));
    if (statistics::is_on()) {
      const Path in_pieces = processes::is_local(owner) ? Path::staged : Path::network;
      statistics::count(path == Path::direct ? Path::segment : path.value_or(in_pieces), into.size);
    }
    return path.has_value();
  }

  void take_piece(ProcessId owner, std::uint32_t key, ConstBytes piece) {
    const auto queue = incoming_.find(owner);
    PullInProgress* const pull = queue == incoming_.end() ? nullptr : &queue->second.front();
    if (pull == nullptr || pull->key != key ||
        !fits(pull->position, piece.size(), pull->into.size)) {
      fail("refused {} bytes from rank {} that were not asked for", piece.size(), owner);
    }
    const layout::Buffer& into = pull->into;
    if (into.size >= model::tuning().shortest_uncached && into.is_contiguous()) {
      copy_streaming(into.origin + pull->position, piece.data(), piece.size());
    } else {
      transport::read_written(into, pull->position, piece);
    }
    pull->position += piece.size();
    if (pull->position < into.size) return;
    Callback& done = *pull->done;
    queue->second.pop_front();
    if (queue->second.empty()) incoming_.remove(queue);
    done.on_complete();
  }

  Recycling<std::unordered_map<std::uint32_t, OfferedBuffer>> offered_;  // by key
  std::uint32_t last_key_ = 0;
  Recycling<std::map<ProcessId, std::deque<PullInProgress>>> incoming_;  // by owner; none is empty
};

transport::PendingSend::Step OfferedBuffer::try_step() {
  if (position == data.size) {
    if (!pieces_released.has_reached(pieces_lent)) return Step::stalled;
    pulls->release(*this);
    return Step::finished;
  }
  const PieceHeader header{{PullHeader::Kind::piece, key, data.size}};
  const std::size_t size = std::min(
      {data.size - position, piece_size, data.is_contiguous() ? SIZE_MAX : transport::max_payload});
  transport::ActiveMessage piece{
      {puller}, HandlerId::pull, bytes_of(header), {data, position, size}, true};
  if (data.is_contiguous()) piece.payload_released = &pieces_released;
  if (transport::main_endpoint->post(piece, transport::WhenFull::retry) !=
      transport::PostResult::done)
    return Step::stalled;
  position += size;
  pieces_lent += data.is_contiguous() ? 1 : 0;
  return Step::advanced;
}

Pulls* pulls = nullptr;

}  // namespace

ReadyToSend offer(ProcessId puller, const layout::Buffer& data, bool owner_waits, Callback& done) {
  using enum ReadyToSend::Memory;
  ReadyToSend made{data.size, 0, pulls->add_offer(puller, data, owner_waits, done), scattered,
                   owner_waits};
  if (!data.is_contiguous() || !processes::is_local(puller)) return made;
  const auto place = find_shared(data.origin, data.size);
  made.memory = place ? shared : contiguous;
  made.address = place ? std::bit_cast<std::uint64_t>(*place) : address_of(data.origin);
  return made;
}

void pull(ProcessId owner, const ReadyToSend& offer, const layout::Buffer& into, Callback& done) {
  layout::Buffer filled = into;
  filled.size = std::min<std::size_t>(into.size, offer.size);
  pulls->pull(owner, offer, filled, done);
}

void start_pulls() {
  pulls = new Pulls;
  main_engine.add(*pulls);
  const ProgressGuard guard;
  transport::set_handler(HandlerId::pull, [](transport::Address sender, ConstBytes message) {
    pulls->handle(sender.process, message);
  });
}

void stop_pulls() {
  main_engine.remove(*pulls);
  delete std::exchange(pulls, nullptr);
}

}  // namespace isomer::rma
