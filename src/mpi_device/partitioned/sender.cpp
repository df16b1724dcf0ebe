#include "mpi_device/partitioned/sender.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>
#include <vector>

#include "matching/context_facts.hpp"
#include "mpi_device/partitioned/slice.hpp"
#include "platform/races_excused.hpp"
#include "rma/one_sided.hpp"
#include "symmetric_heap/shared_place.hpp"
#include "util/immortal.hpp"

namespace isomer::device::partitioned {
namespace {

/// What pairs a send with a receive: the receiver, the context and the tag.
using Route = std::tuple<ProcessId, matching::ContextId, int>;

/// A receive that has invited us, until its send is freed.
struct Invited {
  Sender* sender = nullptr;
  bool has_clearance = false;  // for a round that has yet to start here
};

/// Guarded by the progress lock. A multimap keeps the entries of one route in their order.
struct Pairing {
  std::multimap<Route, Invitation> unpaired_receives;
  std::multimap<Route, Sender*> unpaired_sends;  // one that is freed keeps its turn, as null
  std::map<std::pair<ProcessId, std::uint64_t>, Invited> invited;  // by receiver and number
};
Immortal<Pairing> pairing;

Route route_of(const Outgoing& message) noexcept {
  return {message.receiver, message.envelope.context, message.envelope.tag};
}

template <class Entry>
std::optional<Entry> take_oldest(std::multimap<Route, Entry>& entries, const Route& route) {
  const auto oldest = entries.lower_bound(route);
  if (oldest == entries.end() || oldest->first != route) return std::nullopt;
  return entries.extract(oldest).mapped();
}

/// Null unless stores reach the receiver's buffer.
std::byte* mapping_of(ProcessId receiver, const Invitation& buffer) noexcept {
  if (receiver == processes::self())
    return reinterpret_cast<std::byte*>(buffer.address);  // NOLINT(performance-no-int-to-ptr)
  const bool is_mapped = buffer.is_shared != 0 && processes::is_local(receiver);
  return is_mapped ? map_shared(buffer.shared, buffer.size, receiver) : nullptr;
}

void count_run(statistics::Path path, std::size_t size) noexcept {
  if (statistics::is_on()) statistics::count(path, size);
}

}  // namespace

/// It owns itself, until the receiver has pulled it.
class Sender::OfferedRun final : public Callback {
 public:
  OfferedRun(Sender& sender, const Notice& notice) noexcept
      : sender_(sender),
        slice_(sender.message_.data, notice.position, notice.size),
        partitions_(notice.partitions_ended) {}

  ConstBytes offer() {
    return rma::offer(sender_.message_.receiver, slice_.buffer(), false, *this);
  }

  void on_complete() override {
    sender_.count_off(partitions_);
    delete this;
  }

 private:
  Sender& sender_;
  Slice slice_;
  std::int64_t partitions_;
};

Sender::Sender(const Outgoing& message, int partitions)
    : message_(message),
      partitions_(partitions),
      partition_size_(message.data.size / static_cast<std::size_t>(partitions)),
      marked_(partitions),
      unsent_(partitions) {
  const ProgressGuard guard;
  const Route route = route_of(message_);
  if (const std::optional invitation = take_oldest(pairing->unpaired_receives, route)) {
    invitation_ = *invitation;
    pairing->invited[{message_.receiver, invitation_.number}].sender = this;
  } else {
    pairing->unpaired_sends.emplace(route, this);
  }
}

Sender::~Sender() {
  const ProgressGuard guard;
  pairing->invited.erase({message_.receiver, invitation_.number});
  if (invitation_.number != 0) return;
  for (auto [entry, end] = pairing->unpaired_sends.equal_range(route_of(message_)); entry != end;
       ++entry) {
    if (entry->second == this) entry->second = nullptr;
  }
}

void Sender::on_invitation(ProcessId receiver, const Invitation& invitation) {
  const Route route{receiver, invitation.context, invitation.tag};
  const std::optional<Sender*> sender = take_oldest(pairing->unpaired_sends, route);
  if (sender == nullptr) return;  // it has been freed
  pairing->invited[{receiver, invitation.number}] = {sender.value_or(nullptr)};
  if (sender) {
    (*sender)->invitation_ = invitation;
  } else {
    pairing->unpaired_receives.emplace(route, invitation);
  }
}

/// A receiver starts again only after our round's last notice, so it is at most one round ahead.
void Sender::on_clearance(ProcessId receiver, std::uint64_t number) {
  const auto found = pairing->invited.find({receiver, number});
  if (found == pairing->invited.end()) return;  // its send has been freed
  auto& [sender, has_clearance] = found->second;
  has_clearance = sender == nullptr || !sender->awaits_clearance_;
  if (!has_clearance) sender->use_clearance();
}

void Sender::forget_all() noexcept { *pairing = {}; }

const Operation& Sender::start() {
  const ProgressGuard guard;
  marked_.clear();
  // Relaxed: the program orders its marks after this call, and the lock orders the handlers.
  steps_left_.store(std::int64_t{2} * partitions_, std::memory_order_relaxed);
  const auto invited = pairing->invited.find({message_.receiver, invitation_.number});
  awaits_clearance_ =
      invited == pairing->invited.end() || !std::exchange(invited->second.has_clearance, false);
  is_cleared_.store(!awaits_clearance_, std::memory_order_relaxed);
  if (statistics::is_on()) {
    const auto kind = statistics::Kind::message;
    statistics::count(kind, message_.receiver, message_.data.size);
    statistics::count_in_group(facts_of_context(message_.envelope.context).name, kind,
                               message_.data.size);
  }
  return round_.emplace(message_, Mode::standard);
}

void Sender::use_clearance() {
  awaits_clearance_ = false;
  is_cleared_ = true;
  unsent_.take_runs({0, partitions_}, [this](Range run) { send_from_handler(run); });
}

std::optional<int> Sender::mark_ready(std::span<const Range> ranges) {
  if (const std::optional<int> repeated = marked_.add(ranges)) return repeated;
  // The clearance may have come unseen. Among threads, a poll takes the lock only if it is free.
  if (!is_cleared_) main_engine.poll(false);
  unsent_.add(ranges);
  std::int64_t steps = 0;
  Range around{partitions_, 0};
  for (const Range range : ranges) {
    steps += range.count();
    around = {std::min(around.first, range.first), std::max(around.end, range.end)};
  }
  if (is_cleared_) {
    const RacesExcused for_other_threads_partitions;
    unsent_.take_runs(around, [&](Range run) {
      put(run);
      steps += run.count();
    });
  }
  count_off(steps);
  return std::nullopt;
}

/// What the receiver has no room for is left out.
Notice Sender::notice_of(Kind kind, Range run) const noexcept {
  const auto position_of = [this](int partition) {
    return std::min<std::size_t>(static_cast<std::size_t>(partition) * partition_size_,
                                 invitation_.size);
  };
  return {kind,
          invitation_.number,
          position_of(run.first),
          position_of(run.end) - position_of(run.first),
          static_cast<std::uint32_t>(run.count()),
          static_cast<std::uint32_t>(partitions_),
          message_.data.size,
          message_.signature};
}

void Sender::put(Range run) {
  const ProcessId receiver = message_.receiver;
  const layout::Buffer& data = message_.data;
  rma::Context& context = contexts_.of_this_thread();
  const Notice notice = notice_of(Kind::put, run);
  if (std::byte* const mapped = mapping_of(receiver, invitation_)) {
    data.pack(notice.position, {mapped + notice.position, notice.size});
    count_run(statistics::Path::direct, notice.size);
  } else if (notice.size > transport::max_payload && invitation_.region != 0 &&
             data.is_contiguous()) {
    const rma::Target target{{receiver, {invitation_.region, notice.position}},
                             nullptr,
                             invitation_.address != 0 ? invitation_.address + notice.position : 0};
    count_run(
        rma::put(context, target, {data.origin + notice.position, notice.size}, rma::Next::signal),
        notice.size);
  } else {
    return carry(context, notice);
  }
  context.post(receiver, transport::HandlerId::partitioned, notice, {});
}

void Sender::carry(rma::Context& context, const Notice& whole) const {
  const layout::Buffer& data = message_.data;
  const std::size_t end = whole.position + whole.size;
  std::vector<std::byte> packed;
  Notice piece = whole;
  piece.kind = Kind::carried;
  do {
    piece.size = std::min<std::size_t>(end - piece.position, transport::max_payload);
    piece.partitions_ended = piece.position + piece.size == end ? whole.partitions_ended : 0;
    if (!data.is_contiguous()) {
      packed.resize(piece.size);
      data.pack(piece.position, packed);
    }
    context.post(message_.receiver, transport::HandlerId::partitioned, piece,
                 {data.is_contiguous() ? data.origin + piece.position : packed.data(), piece.size});
    piece.position += piece.size;
  } while (piece.position != end);
  count_run(rma::message_path(message_.receiver), whole.size);
}

void Sender::send_from_handler(Range run) {
  const transport::Address receiver{message_.receiver};
  Notice notice = notice_of(Kind::carried, run);
  if (notice.size > transport::max_payload) {
    notice.kind = Kind::offered;
    return transport::post(receiver, transport::HandlerId::partitioned, bytes_of(notice),
                           (new OfferedRun(*this, notice))->offer());
  }
  const transport::Payload data(message_.data, notice.position, notice.size);
  transport::main_endpoint->post(
      {receiver, transport::HandlerId::partitioned, bytes_of(notice), data},
      transport::WhenFull::queue);
  count_run(rma::message_path(receiver.process), notice.size);
  count_off(run.count());
}

/// Once the round is complete, only a holder of the progress lock may still touch this sender.
void Sender::count_off(std::int64_t steps) noexcept {
  // Acquire and release: the last to count passes on that all the others have read their sources.
  if (steps_left_.fetch_sub(steps, std::memory_order_acq_rel) == steps)
    round_->complete();  // NOLINT(bugprone-unchecked-optional-access): a round is under way
}

}  // namespace isomer::device::partitioned
