#include "rma/network/link.hpp"

#include <algorithm>

#include "job/job.hpp"
#include "platform/races_excused.hpp"
#include "settings/settings.hpp"

namespace isomer::rma {
namespace {

using namespace std::chrono_literals;
using Kind = RecordHeader::Kind;

/// A message counts as following closely within this time. A round trip over TCP fits in it, so a
/// put and its flag leave together.
constexpr auto closely = 50us;

/// For each batch that is held: long enough that transmitting it costs little beside.
constexpr auto filling_time = 40us;
constexpr unsigned messages_between_clock_readings = 16;

/// No answer comes this soon after a transmission.
constexpr auto before_any_answer = 2us;

constexpr int most_in_flight_to_a_peer = 4;
constexpr std::size_t most_spare_batches = 16;

/// Silence is counted in checks, not in time, so a job that was suspended as a whole lives on.
constexpr unsigned life_checks_per_second = 4;

thread_local bool is_watcher_thread = false;

bool is_one_sided(Topic topic) noexcept {
  return topic == Topic::access || topic == Topic::window || topic == Topic::notification;
}

ucp_dt_iov_t piece_of(ConstBytes bytes) noexcept {
  return {const_cast<std::byte*>(bytes.data()), bytes.size()};
}

}  // namespace

Link::Link(const Ucx& ucx, int number, BiasedLock& lock, Deliver deliver)
    : ucx_(ucx),
      own_id_(job::rank() + number * job::size()),
      lock_(lock),
      deliver_(std::move(deliver)),
      worker_(ucx, [this](ConstBytes batch) { receive(batch); }) {}

void Link::this_thread_is_the_watcher() noexcept { is_watcher_thread = true; }

ucp_ep_h Link::endpoint_to(int rank) {
  Peer& other = peer(rank);
  if (other.endpoint == nullptr) connect(other, Ucx::card_of(rank).address);
  return other.endpoint;
}

std::byte* Link::try_reserve(int rank, Topic topic, std::size_t size) {
  lingering_.note_message_to(rank);
  holds_only_one_sided_ &= is_polling_ || is_one_sided(topic);
  return try_append(peer(rank), {static_cast<std::uint32_t>(size), Kind::message,
                                 static_cast<std::uint16_t>(topic)});
}

void Link::commit() {
  if (is_polling_) return;
  company_.note_message();
  if (holds_messages()) {
    if (++messages_held_ % messages_between_clock_readings == 0) transmit_part_of_stream();
    return;
  }
  const auto now = Alarm::Clock::now();
  if (now - last_transmission_ > closely || !company_.is_likely()) {
    transmit_held();
  } else {
    begin_holding(now);
  }
}

/// Its receivers can then work on it while the rest is made, as in a pipeline.
void Link::transmit_part_of_stream() {
  if (Alarm::Clock::now() - filling_since_ <= filling_time * holding_.size()) return;
  transmit_held();
  if (!is_sending()) alarm_.postpone_for_stream(last_transmission_);
}

bool Link::try_lend(int rank, Topic topic, ConstBytes header, ConstBytes payload, int& loans) {
  Peer& other = peer(rank);
  if (other.batches_in_flight == most_in_flight_to_a_peer) return false;
  const RecordHeader record{static_cast<std::uint32_t>(header.size() + payload.size()),
                            Kind::message, static_cast<std::uint16_t>(topic)};
  if (other.held == nullptr) {
    open_batch(other);
  } else {
    std::erase(holding_, &other);
    note_holding(!holding_.empty());
  }
  const bool fits_batch = other.held->batch.try_end_with(record, header);
  fits_batch ? try_transmit(other, payload, &loans) : try_transmit(other);
  last_transmission_ = Alarm::Clock::now();
  if (is_sending()) alarm_.ensure_set(last_transmission_);
  return fits_batch;
}

bool Link::poll() {
  company_.note_poll();
  bool was_busy = transmit_held();
  was_busy |= take_arrivals();
  send_held(Leeway::if_proven);
  if (is_watcher_thread) return was_busy;
  const auto now = Alarm::Clock::now();
  alarm_.postpone(now, !was_busy && now - last_transmission_ < before_any_answer);
  return was_busy;
}

bool Link::take_arrivals() {
  is_polling_ = true;  // what the handlers send leaves together, afterwards
  const bool was_busy = worker_.progress();
  is_polling_ = false;
  return was_busy;
}

bool Link::may_linger(Leeway leeway, Alarm::Clock::time_point now) const noexcept {
  return holding_.size() == 1 && holds_only_one_sided_ && now - last_transmission_ <= closely &&
         lingering_.is_allowed_by(leeway, now);
}

void Link::send_held(Leeway leeway) {
  if (holding_.empty()) return;
  if (leeway == Leeway::none || is_watcher_thread) return void(transmit_held());
  const int rank = holding_.front()->id;
  const auto now = Alarm::Clock::now();
  if (!may_linger(leeway, now)) {
    if (transmit_held()) lingering_.begin(last_transmission_, rank);
    return;
  }
  begin_holding(now);
  lingering_.begin(now, rank);
  if (leeway == Leeway::to_listen && lingering_.is_alone()) {
    listen_until(now + Lingering::longest_listen);
  }
}

/// The deadline counts from the first message that is held.
void Link::begin_holding(Alarm::Clock::time_point now) noexcept {
  if (holds_messages()) return;
  note_holding(true);
  filling_since_ = now;
  alarm_.ensure_set(now);
}

void Link::listen_until(Alarm::Clock::time_point end) {
  const RacesExcused for_all_threads;
  while (!take_arrivals() && Alarm::Clock::now() < end) {
  }
}

void Link::ring_slow_peers() {
  const auto now = Alarm::Clock::now();
  const std::size_t seconds = settings().network_timeout;
  if (now < next_life_check_ || seconds == 0) return;
  next_life_check_ = now + 1000ms / life_checks_per_second;
  const std::size_t limit = seconds * life_checks_per_second;
  for (auto& [id, other] : peers_) {
    if (id >= job::size()) continue;  // a rank's link 0 speaks for it
    if (++other.silent_checks > limit) {
      // Silence is never the launcher's doing, so there is nothing to give way to.
      die("network",
          fmt::format("lost the connection to rank {}: no answer for {} s (ISOMER_NETWORK_TIMEOUT)",
                      id, seconds));
    }
    if (other.silent_checks == limit / 2 || other.is_owed_a_ping) {
      other.is_owed_a_ping = try_append(other, {0, Kind::ping, 0}) == nullptr;
    }
  }
  transmit_held();
}

Link::Peer& Link::peer(int id) {
  Peer& found = peers_[id];
  found.id = id;
  return found;
}

void Link::connect(Peer& peer, ConstBytes address) {
  const int rank = peer.id % job::size();
  peer.password = Ucx::card_of(rank).password;
  peer.endpoint = worker_.connect(rank, address);
}

std::byte* Link::try_append(Peer& peer, RecordHeader record) {
  if (peer.held != nullptr) {
    if (std::byte* const room = peer.held->batch.try_append(record)) [[likely]] {
      return room;
    }
    if (!try_transmit(peer)) return nullptr;
    filling_since_ = Alarm::Clock::now();
  } else {
    holding_.push_back(&peer);
  }
  open_batch(peer);
  return peer.held->batch.try_append(record);
}

void Link::open_batch(Peer& peer) {
  if (spare_flights_.empty()) spare_flights_.emplace_front();
  flights_.splice(flights_.begin(), spare_flights_, spare_flights_.begin());
  peer.held = &flights_.front();
  peer.held->link = this;
  peer.held->peer = &peer;
  peer.held->place = flights_.begin();
  Batch& batch = peer.held->batch;
  batch.clear();
  if (own_id_ >= job::size() && peer.batches_sent == 0) {
    const std::vector<std::byte> address = worker_.address();
    copy_bytes(batch.try_append({static_cast<std::uint32_t>(address.size()), Kind::greeting, 0}),
               address);
  }
  if (std::exchange(peer.is_owed_a_ping, false)) batch.try_append({0, Kind::ping, 0});
}

bool Link::try_transmit(Peer& peer, ConstBytes lent, int* loans) {
  if (peer.batches_in_flight == most_in_flight_to_a_peer) return false;
  ucp_ep_h endpoint = peer.endpoint != nullptr ? peer.endpoint : endpoint_to(peer.id);
  Flight& flight = *std::exchange(peer.held, nullptr);
  const ConstBytes bytes = flight.batch.seal({peer.password, own_id_, peer.batches_sent++});
  flight.pieces = {piece_of(bytes), piece_of(lent)};
  flight.loans = loans;
  if (loans != nullptr) ++*loans;
  ++peer.batches_in_flight;
  if (worker_.send(peer.id % job::size(), endpoint, flight.pieces, on_sent, &flight)) {
    on_sent(nullptr, UCS_OK, &flight);
  }
  return true;
}

bool Link::transmit_held() {
  if (lingering_.has_begun()) lingering_.end(Alarm::Clock::now());
  if (holding_.empty()) return false;
  const bool sent_any = std::erase_if(holding_, [&](Peer* other) { return try_transmit(*other); });
  holds_only_one_sided_ |= holding_.empty();
  note_holding(!holding_.empty());
  filling_since_ = last_transmission_ = Alarm::Clock::now();  // a full link may go on holding
  if (is_sending()) alarm_.ensure_set(last_transmission_);
  return sent_any;
}

void Link::note_holding(bool holds) noexcept {
  if (holds == holds_messages()) return;
  // Relaxed: hints for threads without the lock. The alarm keeps the deadline whatever they see.
  holds_messages_.store(holds, std::memory_order_relaxed);
  sources_holding_messages.fetch_add(holds ? 1 : -1, std::memory_order_relaxed);
}

/// A send fails only with its connection, which the worker reports.
void Link::on_sent(void* request, ucs_status_t /*status*/, void* flight) {
  if (request != nullptr) ucp_request_free(request);
  const Flight& ended = *static_cast<Flight*>(flight);
  if (ended.loans != nullptr) --*ended.loans;
  --ended.peer->batches_in_flight;
  std::list<Flight>& spares = ended.link->spare_flights_;
  spares.splice(spares.begin(), ended.link->flights_, ended.place);
  if (spares.size() > most_spare_batches) spares.pop_back();
}

void Link::receive(ConstBytes batch) {
  const auto header = take_batch_header(batch, ucx_.password());
  if (!header) {
    if (!std::exchange(has_seen_stranger_, true)) {
      report("network", "refused messages that are not from this job");
    }
    return;
  }
  Peer& sender = peer(header->sender);
  sender.silent_checks = 0;
  batches_received_.store(batches_received() + 1, std::memory_order_relaxed);
  sender.order.arrive(header->number, batch, [&](ConstBytes records) {
    for_each_record(records, [&](RecordHeader record, ConstBytes message) {
      read_record(sender, record, message);
    });
  });
}

void Link::read_record(Peer& sender, RecordHeader record, ConstBytes message) {
  switch (record.kind) {
    case Kind::message: return deliver_(sender.id, static_cast<Topic>(record.topic), message);
    case Kind::greeting: return connect(sender, message);
    case Kind::ping: try_append(sender, {0, Kind::pong, 0}); return;  // a full link answers anyway
    case Kind::pong: return;
  }
}

}  // namespace isomer::rma
