#include "transport/ucx/ucx_transport.hpp"

#include <algorithm>

#include "settings/settings.hpp"
#include "transport/progress_thread.hpp"

namespace isomer::transport {
namespace {

using namespace std::chrono_literals;
using Kind = RecordHeader::Kind;

/// A round trip over TCP fits in it, so a put and its flag leave together.
constexpr auto coalescing_window = 50us;

/// For each batch that is held: long enough that transmitting it costs little beside.
constexpr auto filling_time = 40us;
constexpr unsigned messages_between_clock_readings = 16;

/// No reply comes this soon after a transmission.
constexpr auto before_any_reply = 2us;

/// Reading the clock slows a poll by a fifth, so of idle polls in quick succession few do.
constexpr unsigned untimed_idle_polls = 15;
constexpr auto quick_succession = 10us;

constexpr int most_in_flight_to_a_peer = 4;
constexpr std::size_t most_spare_batches = 16;

/// Silence is counted in checks, not in time, so a job that was suspended as a whole lives on.
constexpr unsigned life_checks_per_second = 4;

ucp_dt_iov_t piece_of(ConstBytes bytes) noexcept {
  return {const_cast<std::byte*>(bytes.data()), bytes.size()};
}

}  // namespace

UcxTransport::UcxTransport(const Ucx& ucx, Registrations* registrations, Endpoint& endpoint)
    : ucx_(ucx),
      endpoint_(endpoint.index()),
      engine_(endpoint.engine()),
      dispatcher_(endpoint.dispatcher()),
      worker_(ucx, [this](ConstBytes batch) { receive(batch); }) {
  if (registrations != nullptr) rdma_.emplace(ucx, *registrations, *this);
}

UcxTransport::~UcxTransport() {
  if (rdma_) rdma_->close();
}

bool UcxTransport::poll_for_network_thread() {
  is_taken_over_ = true;
  const bool is_still_busy = poll_while_busy(engine_);
  is_taken_over_ = false;
  return is_still_busy;
}

UcxTransport::Connection& UcxTransport::connection_to(Address peer) {
  Connection& found = connections_[peer.key()];
  found.peer = peer;
  return found;
}

[[gnu::noinline]] void UcxTransport::connect(Connection& connection, ConstBytes address) {
  const ProcessId process = connection.peer.process;
  connection.password = Ucx::contact_of(process).password;
  connection.is_socket = ucx_.uses_socket_for(process);
  connection.takes_tags = ucx_.uses_tags_for(process);
  connection.uses_rdma = ucx_.uses_rdma_for(process);
  connection.ucp_endpoint = worker_.connect(process, address);
}

/// A further endpoint has published no address, but its greeting has connected us before any reply.
UcxTransport::Connection& UcxTransport::connected(Connection& connection) {
  if (connection.ucp_endpoint == nullptr)
    connect(connection, Ucx::contact_of(connection.peer.process).address);
  return connection;
}

ucp_ep_h UcxTransport::ucp_endpoint_to(ProcessId process) {
  return connected(connection_to({process})).ucp_endpoint;
}

/// Flat, since every return after a system call is mispredicted.
[[gnu::flatten]] bool UcxTransport::try_send(const ActiveMessage& message) {
  Connection& to = connected(connection_to(message.to));
  const RecordHeader record{
      static_cast<std::uint32_t>(message.header.size() + message.payload.size), Kind::message,
      static_cast<std::uint16_t>(message.handler)};
  // On a card, UCX would register a long message, and end the job if it could not.
  if (message.payload_released != nullptr && !(rdma_ && ucx_.has_card()))
    return try_send_without_copy(to, record, message);
  std::byte* const room = try_append(to, record);
  if (room == nullptr) return false;
  copy_bytes(room, message.header);
  message.payload.pack(room + message.header.size());
  if (message.payload_released != nullptr) message.payload_released->increment();
  // What handlers send leaves together, at the end of the poll.
  is_polling_ ? timer_.note_service()
              : hold_or_transmit(bursts_.add(message.may_coalesce && to.is_socket));
  return true;
}

void UcxTransport::hold_or_transmit(bool may_hold) {
  if (!may_hold) return void(transmit_held());
  if (!engine_.holds_messages() || is_backed_up_) {
    const auto now = Clock::now();
    if (now - last_transmission_ > coalescing_window) return void(transmit_held());
    engine_.note_holding(true);
    is_backed_up_ = false;
    filling_since_ = now;
    timer_.ensure_set(now);  // the deadline counts from the first message that is held
  } else if (++messages_held_ % messages_between_clock_readings == 0 &&
             Clock::now() - filling_since_ > filling_time * holding_.size()) {
    transmit_held();  // the receivers can work on it while the rest is made, as in a pipeline
    if (!is_sending()) timer_.postpone_for_stream(last_transmission_);
  }
}

/// The header ends a batch, and the payload follows that from the sender's own memory.
[[gnu::noinline]] bool UcxTransport::try_send_without_copy(Connection& to, RecordHeader record,
                                                           const ActiveMessage& message) {
  if (to.batches_in_flight == most_in_flight_to_a_peer) return false;
  if (to.held == nullptr) {
    open_batch(to);
  } else {
    std::erase(holding_, &to);
    engine_.note_holding(!holding_.empty());
  }
  const auto start = Clock::now();
  const auto& [buffer, position, size] = message.payload;
  const bool fits_batch = to.held->batch.try_end_with(record, message.header);
  fits_batch ? try_transmit(to, {buffer.origin + position, size}, message.payload_released)
             : try_transmit(to);
  last_transmission_ = Clock::now();
  untimed_polls_left_ = 0;
  if (!is_taken_over_) timer_.note_transfer(last_transmission_ - start);
  if (is_sending()) timer_.ensure_running(last_transmission_);
  return fits_batch;
}

/// Nothing slow comes between a short message's arrival and the return.
bool UcxTransport::poll() {
  bursts_.end();
  bool was_busy = transmit_held();
  if (untimed_polls_left_ != 0) {
    --untimed_polls_left_;
  } else {
    if (engine_.has_backlog() || is_sending())
      timer_.note_service();  // such as a collective's next round
    if (!is_taken_over_) postpone_takeover();
  }
  is_polling_ = true;
  was_busy |= worker_.progress();
  is_polling_ = false;
  transmit_held();
  if (rdma_) rdma_->registrations().tidy();
  if (was_busy || is_taken_over_) untimed_polls_left_ = 0;
  if (std::exchange(has_read_long_batch_, false) && !is_taken_over_)
    timer_.note_transfer(Clock::now() - timer_.last_poll());
  return was_busy;
}

void UcxTransport::postpone_takeover() {
  const auto now = Clock::now();
  if (now - timer_.last_poll() < quick_succession) untimed_polls_left_ = untimed_idle_polls;
  timer_.postpone(now, now - last_transmission_ < before_any_reply);
}

void UcxTransport::ring_slow_peers() {
  const auto now = Clock::now();
  const std::size_t seconds = settings().network_timeout;
  if (now < next_life_check_ || seconds == 0) return;
  next_life_check_ = now + 1000ms / life_checks_per_second;
  const std::size_t limit = seconds * life_checks_per_second;
  for (auto& [key, other] : connections_) {
    if (other.peer.endpoint != 0) continue;  // a process's main endpoint speaks for it
    if (other.has_left) continue;
    if (++other.silent_checks > limit) {
      other.has_left = processes::excuse_loss(other.peer.process);
      if (other.has_left) continue;
      // Silence is never the launcher's doing, so there is nothing to give way to.
      die("network",
          fmt::format("lost the connection to {}: no answer for {} s (ISOMER_NETWORK_TIMEOUT)",
                      processes::label_of(other.peer.process), seconds));
    }
    if (other.silent_checks == limit / 2 || other.is_owed_a_ping) {
      other.is_owed_a_ping = try_append(other, {0, Kind::ping, 0}) == nullptr;
    }
  }
  transmit_held();
}

void UcxTransport::list_peers(std::set<ProcessId>& peers) {
  for (const auto& [key, other] : connections_) peers.insert(other.peer.process);
}

bool UcxTransport::try_farewell(ProcessId peer) {
  using enum Connection::Farewell;
  Connection& to = connection_to({peer});
  if (to.farewell == heard || worker_.has_lost(peer)) return true;
  if (to.farewell == unsaid && try_append(to, {0, Kind::farewell, 0}) != nullptr)
    to.farewell = said;
  transmit_held();
  return false;
}

void UcxTransport::resume() {
  worker_.expect_departures(false);
  for (auto& [key, other] : connections_) other.farewell = Connection::Farewell::unsaid;
}

bool UcxTransport::try_hail(ProcessId peer) {
  Connection& to = connection_to({peer});
  if (to.batches_sent == 0 && to.held == nullptr) try_append(to, {0, Kind::ping, 0});
  transmit_held();
  return to.has_answered;
}

bool UcxTransport::is_connected(ProcessId guest) {
  std::set<ProcessId> peers;
  list_peers(peers);
  return peers.contains(guest) && !worker_.has_lost(guest);
}

void UcxTransport::disconnect(ProcessId guest) {
  const auto is_its = [&](const Connection& each) { return each.peer.process == guest; };
  std::erase_if(holding_, [&](Connection* each) {
    if (is_its(*each)) sends_.erase(each->held->position);
    return is_its(*each);
  });
  engine_.note_holding(!holding_.empty());
  is_polling_ = true;
  worker_.disconnect(guest);  // which ends its sends
  is_polling_ = false;
  connections_.erase_if(is_its);
  transmit_held();
}

std::byte* UcxTransport::try_append(Connection& to, RecordHeader record) {
  if (to.held != nullptr) {
    if (std::byte* const room = to.held->batch.try_append(record)) [[likely]] {
      return room;
    }
    if (!try_transmit(to)) return nullptr;
    filling_since_ = Clock::now();
  } else {
    holding_.push_back(&to);
  }
  open_batch(to);
  return to.held->batch.try_append(record);
}

void UcxTransport::open_batch(Connection& to) {
  if (spare_sends_.empty()) spare_sends_.emplace_front();
  sends_.splice(sends_.begin(), spare_sends_, spare_sends_.begin());
  to.held = &sends_.front();
  to.held->transport = this;
  to.held->connection = &to;
  to.held->position = sends_.begin();
  Batch& batch = to.held->batch;
  batch.clear();
  if (endpoint_ != 0 && to.batches_sent == 0) {
    const std::vector<std::byte> address = worker_.address();
    copy_bytes(batch.try_append({static_cast<std::uint32_t>(address.size()), Kind::greeting, 0}),
               address);
  }
  if (std::exchange(to.is_owed_a_ping, false)) batch.try_append({0, Kind::ping, 0});
  if (std::exchange(to.is_owed_an_answer, false)) batch.try_append({0, Kind::farewell_heard, 0});
}

bool UcxTransport::try_transmit(Connection& to, ConstBytes payload, Counter* payload_released) {
  if (to.batches_in_flight == most_in_flight_to_a_peer) return false;
  connected(to);
  SendDescriptor& send = *std::exchange(to.held, nullptr);
  const BatchHeader header{to.password, processes::name_of(processes::self()), endpoint_,
                           to.batches_sent++};
  send.pieces = {piece_of(send.batch.seal(header)), piece_of(payload)};
  send.payload_released = payload_released;
  ++to.batches_in_flight;
  // A peer connects to us as it reads our first batch, which crashes UCX 1.13 if that is tagged.
  const bool takes_tags = to.takes_tags && to.has_answered;
  if (worker_.send(to.peer.process, to.ucp_endpoint, takes_tags, send.pieces, on_sent, &send))
    on_sent(nullptr, UCS_OK, &send);
  return true;
}

bool UcxTransport::transmit_held() {
  if (holding_.empty()) return false;
  const bool sent_any = std::erase_if(holding_, [&](Connection* to) { return try_transmit(*to); });
  is_backed_up_ = !holding_.empty();
  engine_.note_holding(is_backed_up_);
  filling_since_ = last_transmission_ = Clock::now();
  untimed_polls_left_ = 0;
  if (is_sending()) timer_.ensure_running(last_transmission_);
  return sent_any;
}

/// A send fails only with its connection, which the worker reports.
void UcxTransport::on_sent(void* request, ucs_status_t status, void* descriptor) {
  if (request != nullptr) ucp_request_free(request);
  const SendDescriptor& ended = *static_cast<SendDescriptor*>(descriptor);
  // One that is cancelled as the worker closes has outlived its sender.
  if (ended.payload_released != nullptr && status != UCS_ERR_CANCELED)
    ended.payload_released->increment();
  --ended.connection->batches_in_flight;
  std::list<SendDescriptor>& spares = ended.transport->spare_sends_;
  spares.splice(spares.begin(), ended.transport->sends_, ended.position);
  if (spares.size() > most_spare_batches) spares.pop_back();
}

void UcxTransport::receive(ConstBytes batch) {
  const auto header = take_batch_header(batch, ucx_.password());
  const auto sender = header ? processes::id_of(header->sender) : std::nullopt;
  if (!header || !sender) {
    if (!std::exchange(has_seen_stranger_, true)) {
      report("network", "refused messages that are not from this job");
    }
    return;
  }
  Connection& from = connection_to({*sender, static_cast<std::uint8_t>(header->senders_endpoint)});
  from.silent_checks = 0;
  from.has_answered = true;
  has_read_long_batch_ |= batch.size() > max_payload;
  batches_received_.store(batches_received() + 1, std::memory_order_relaxed);
  from.order.arrive(header->number, batch, [&](ConstBytes records) {
    for_each_record(records, [&](RecordHeader record, ConstBytes message) {
      read_record(from, record, message);
    });
  });
}

void UcxTransport::read_record(Connection& from, RecordHeader record, ConstBytes message) {
  switch (record.kind) {
    case Kind::message:
      if (from.has_left) [[unlikely]] {
        processes::note_leaving(from.peer.process, from.has_left = false);
      }
      // One of MPI's packets counts only if it draws a reply, or a collective is under way.
      if (static_cast<HandlerId>(record.handler) != HandlerId::device) timer_.note_service();
      return dispatcher_.deliver(from.peer, static_cast<HandlerId>(record.handler), message);
    case Kind::greeting: return connect(from, message);
    case Kind::ping:
      try_append(from, {0, Kind::pong, 0});
      break;  // if it is full, its data shows life
    case Kind::pong: return;
    case Kind::farewell:
      processes::note_leaving(from.peer.process, from.has_left = true);
      from.is_owed_an_answer = try_append(from, {0, Kind::farewell_heard, 0}) == nullptr;
      return;
    case Kind::farewell_heard: from.farewell = Connection::Farewell::heard;
  }
}

}  // namespace isomer::transport
