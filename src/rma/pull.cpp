// The puller's side of pull.hpp.
#include "rma/pull.hpp"

#include <algorithm>
#include <bit>
#include <deque>
#include <map>
#include <utility>

#include "model/tuning.hpp"
#include "progress/wait.hpp"
#include "rma/offers.hpp"
#include "rma/one_sided.hpp"
#include "rma/rdma_read.hpp"
#include "symmetric_heap/shared_place.hpp"
#include "transport/shm/control_block.hpp"
#include "transport/shm/kernel_copy.hpp"
#include "util/recycling.hpp"
#include "util/sparse_map.hpp"

namespace isomer::rma {
namespace {

using statistics::Path;
using transport::main_endpoint;
using transport::take_header;

void tell(ProcessId owner, const PullHeader& header) {
  transport::post({owner}, transport::HandlerId::pull, bytes_of(header));
}

/// A pull that reads is complete when its reads are, and its last piece has been announced.
struct PartsMissing {
  void take_one() {
    if (--count == 0) done->on_complete();
  }

  Callback* done;
  std::size_t count;
};

/// Tells the owner that what we have read is its own again.
class AfterRead final : public Callback {
 public:
  AfterRead(ProcessId owner, const PullHeader& answer, std::shared_ptr<PartsMissing> parts) noexcept
      : owner_(owner), answer_(answer), parts_(std::move(parts)) {
    ++parts_->count;
  }

  void on_complete() override {
    tell(owner_, answer_);
    parts_->take_one();
  }

 private:
  ProcessId owner_;
  PullHeader answer_;
  std::shared_ptr<PartsMissing> parts_;
};

/// One that awaits pieces.
struct PullInProgress {
  layout::Buffer into;
  Callback* done;
  std::uint32_t number;
  bool takes_leading_piece;
  std::size_t position = 0;
  std::shared_ptr<PartsMissing> parts{};  // from its first staged piece on
};

class Pulls final : public ProgressSource {
 public:
  void pull(ProcessId owner, ConstBytes announcement, layout::Buffer into, Callback& done) {
    const auto offer = take_header<ReadyToSend>(announcement);
    into.size = std::min<std::size_t>(into.size, offer.size);
    if (owner == processes::self()) {
      copy_own_offer(offer.number, into);
      count(Path::self, into.size);
      return done.on_complete();
    }
    const PullHeader needs_nothing{PullHeader::Kind::clear_to_send, offer.number, 0};
    if (offer.memory == ReadyToSend::Memory::registered && into.size != 0 &&
        main_endpoint->rdma_to(owner) != nullptr) {
      count(Path::rdma, into.size);
      auto parts = std::make_shared<PartsMissing>(PartsMissing{&done, 0});
      return start_rdma_read(owner, take_header<transport::MemoryKey>(announcement), into, 0,
                             into.size,
                             std::make_shared<AfterRead>(owner, needs_nothing, std::move(parts)));
    }
    if (into.size == 0 || try_alone(owner, offer, into)) {
      tell(owner, needs_nothing);
      return done.on_complete();
    }
    const bool takes_leading = processes::is_local(owner) && into.size == offer.size &&
                               !incoming_.contains(owner) && last_dropped_[owner] != offer.number;
    using enum PullHeader::Kind;
    tell(owner, {takes_leading ? clear_for_rest : clear_to_send, offer.number, into.size});
    incoming_.find_or_add(owner).push_back({into, &done, offer.number, takes_leading});
  }

  void handle(ProcessId sender, ConstBytes message) {
    ConstBytes rest = message;
    const auto header = take_header<PullHeader>(rest);
    const bool is_leading = header.kind == PullHeader::Kind::leading_piece;
    if (is_leading && !awaits_leading_piece(sender, header.number)) {
      last_dropped_[sender] = header.number;
      return;
    }
    if (is_leading || header.kind == PullHeader::Kind::piece) {
      take_header<PieceHeader>(message);
      return take_piece(sender, header.number, message);
    }
    if (header.kind != PullHeader::Kind::staged_piece) return answer_puller(sender, header);
    read_stage(sender, header, take_header<transport::MemoryKey>(rest));
  }

  bool poll() override { return false; }
  bool may_have_work() const noexcept override { return false; }

  void ring_slow_peers() override {
    for (const auto& [owner, pulls] : incoming_) {
      if (processes::is_local(owner)) transport::ring(owner);
    }
  }

 private:
  static void count(Path path, std::size_t size) noexcept {
    if (statistics::is_on()) statistics::count(path, size);
  }

  /// Where the offered buffer lies, as far as we had best reach it without its owner.
  Target target_of(ProcessId owner, const ReadyToSend& offer, const layout::Buffer& into) const {
    Target target{{owner, {}}};
    if (!processes::is_local(owner)) return target;
    if (offer.memory == ReadyToSend::Memory::shared) {
      target.mapped = map_shared(std::bit_cast<symmetric::Place>(offer.address), offer.size, owner);
    } else if (offer.memory == ReadyToSend::Memory::contiguous && into.is_contiguous()) {
      const bool owner_helps = offer.owner_waits || incoming_.contains(owner) ||
                               !transport::kernel_may_copy(owner) ||
                               transport::would_help(owner, offer.size);
      if (!owner_helps) target.address = offer.address;
    }
    return target;
  }

  bool try_alone(ProcessId owner, const ReadyToSend& offer, const layout::Buffer& into) const {
    const std::optional<Path> path = try_get_alone(into, target_of(owner, offer, into));
    if (path) count(path == Path::direct ? Path::segment : *path, into.size);
    return path.has_value();
  }

  bool awaits_leading_piece(ProcessId owner, std::uint32_t number) {
    const auto queue = incoming_.find(owner);
    return queue != incoming_.end() && queue->second.front().number == number &&
           queue->second.front().takes_leading_piece;
  }

  PullInProgress& awaiting(ProcessId owner, std::uint32_t number, std::size_t size) {
    const auto queue = incoming_.find(owner);
    PullInProgress* const pull = queue == incoming_.end() ? nullptr : &queue->second.front();
    if (pull == nullptr || pull->number != number || !fits(pull->position, size, pull->into.size)) {
      fail("refused {} bytes from rank {} that were not asked for", size, owner);
    }
    return *pull;
  }

  void take_piece(ProcessId owner, std::uint32_t number, ConstBytes piece) {
    PullInProgress& pull = awaiting(owner, number, piece.size());
    const layout::Buffer& into = pull.into;
    if (into.size >= model::tuning().shortest_uncached && into.is_contiguous()) {
      copy_streaming(into.origin + pull.position, piece.data(), piece.size());
    } else {
      transport::read_written(into, pull.position, piece);
    }
    advance(owner, pull, piece.size());
  }

  void read_stage(ProcessId owner, const PullHeader& piece, const transport::MemoryKey& key) {
    PullInProgress& pull = awaiting(owner, piece.number, piece.size);
    if (piece.size == 0 || main_endpoint->rdma_to(owner) == nullptr)
      fail("refused a key from rank {} that was not asked for", owner);
    if (!pull.parts) pull.parts = std::make_shared<PartsMissing>(PartsMissing{pull.done, 1});
    const PullHeader answer{PullHeader::Kind::stage_read, piece.number, pull.position};
    start_rdma_read(owner, key, pull.into, pull.position, piece.size,
                    std::make_shared<AfterRead>(owner, answer, pull.parts));
    advance(owner, pull, piece.size);
  }

  void advance(ProcessId owner, PullInProgress& pull, std::size_t size) {
    pull.position += size;
    if (pull.position < pull.into.size) return;
    const PullInProgress ended = std::move(pull);
    const auto queue = incoming_.find(owner);
    queue->second.pop_front();
    if (queue->second.empty()) incoming_.remove(queue);
    const Path in_pieces = processes::is_local(owner) ? Path::staged : Path::network;
    count(ended.parts ? Path::rdma : in_pieces, ended.into.size);
    ended.parts ? ended.parts->take_one() : ended.done->on_complete();
  }

  Recycling<std::map<ProcessId, std::deque<PullInProgress>>> incoming_;  // by owner; none is empty
  SparseMap<std::optional<std::uint32_t>> last_dropped_;  // by owner: the offer of a leading piece
};

Pulls* pulls = nullptr;

}  // namespace

bool is_announcement(ConstBytes bytes) noexcept {
  if (bytes.size() < sizeof(ReadyToSend)) return false;
  const bool has_key =
      load_unaligned<ReadyToSend>(bytes.data()).memory == ReadyToSend::Memory::registered;
  return bytes.size() == sizeof(ReadyToSend) + (has_key ? sizeof(transport::MemoryKey) : 0);
}

void pull(ProcessId owner, ConstBytes announcement, const layout::Buffer& into, Callback& done) {
  pulls->pull(owner, announcement, into, done);
}

void start_pulls() {
  pulls = new Pulls;
  main_engine.add(*pulls);
  const ProgressGuard guard;
  transport::set_handler(transport::HandlerId::pull,
                         [](transport::Address sender, ConstBytes message) {
                           pulls->handle(sender.process, message);
                         });
}

void stop_pulls() {
  main_engine.remove(*pulls);
  delete std::exchange(pulls, nullptr);
  forget_offers();
}

}  // namespace isomer::rma
