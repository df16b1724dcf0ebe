#include "rma/channel.hpp"

#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "model/tuning.hpp"
#include "progress/wait.hpp"
#include "rma/node/transport.hpp"

namespace isomer::rma {

NodeTransport* clear_node_transport = nullptr;
Handlers handlers{};

namespace {

struct KeptMessage {
  int sender;
  Topic topic;
  std::vector<std::byte> bytes;
};

/// Adds to a transport what it lacks: a backlog for when it is full, and a handler for each topic.
class Channel final : public ProgressSource {
 public:
  Channel(NodeTransport& node, Transport* network) noexcept : node_(node), network_(network) {
    note_backlog();
  }
  ~Channel() override {
    clear_node_transport = nullptr;
    handlers = {};
  }

  NodeTransport& node() const noexcept { return node_; }

  /// Null while earlier messages to `rank` wait in the backlog.
  Transport* clear_way_to(int rank) const noexcept {
    return !backlog_.empty() && backlog_.contains(rank) ? nullptr : &way_to(rank);
  }

  void send_later(int rank, Topic topic, std::vector<std::byte> message) {
    backlog_[rank].push_back({rank, topic, std::move(message)});
    note_backlog();
    call_helper();
  }

  void keep(int sender, Topic topic, ConstBytes message) {
    unhandled_.push_back({sender, topic, {message.begin(), message.end()}});
  }

  void set_handler(Topic topic, Handler handler) {
    if (std::exchange(handlers[static_cast<std::size_t>(topic)], handler) != nullptr) return;
    for (const KeptMessage& kept : std::exchange(unhandled_, {})) {
      deliver(kept.sender, kept.topic, kept.bytes);
    }
  }

  bool poll() override { return !backlog_.empty() && work_off_backlog(); }
  bool may_have_work() const noexcept override { return has_backlog(); }

  // Relaxed: a hint for threads that have yet to take the lock.
  bool has_backlog() const noexcept override {
    return has_backlog_.load(std::memory_order_relaxed);
  }

 private:
  Transport& way_to(int rank) const noexcept {
    return network_ == nullptr || node_.reaches(rank) ? node_ : *network_;
  }

  [[gnu::noinline]] bool work_off_backlog() {
    bool sent_any = false;
    for (auto& [rank, queue] : backlog_) {
      for (; !queue.empty(); queue.pop_front()) {
        const KeptMessage& kept = queue.front();
        if (!way_to(rank).try_send(rank, kept.topic, kept.bytes, {}, 0, 0)) break;
        sent_any = true;
      }
    }
    std::erase_if(backlog_, [](const auto& entry) { return entry.second.empty(); });
    note_backlog();
    return sent_any;
  }

  void note_backlog() noexcept {
    has_backlog_.store(!backlog_.empty(), std::memory_order_relaxed);
    clear_node_transport = backlog_.empty() ? &node_ : nullptr;
  }

  NodeTransport& node_;
  Transport* network_;
  std::map<int, std::deque<KeptMessage>> backlog_;  // by receiver; no queue is empty
  std::atomic<bool> has_backlog_{false};
  std::vector<KeptMessage> unhandled_;
};

Channel* channel = nullptr;

}  // namespace

void open_channel(NodeTransport& node, Transport* network) {
  channel = new Channel(node, network);
  add_progress_source(*channel);
}

void close_channel() {
  remove_progress_source(*channel);
  delete std::exchange(channel, nullptr);
}

NodeTransport& node_transport() noexcept { return channel->node(); }

void keep_unhandled(int sender, Topic topic, ConstBytes message) {
  channel->keep(sender, topic, message);
}

std::size_t piece_size(int rank, std::size_t size) noexcept {
  if (!is_local(rank)) return longest_loan;
  // Ranks that take turns on a core overlap nothing.
  return is_crowded() ? max_payload : std::min(model::tuning().staged_piece(size), max_payload);
}

Ticket last_ticket_on_node(int rank) noexcept {
  NodeTransport& node = node_transport();
  return node.reaches(rank) ? node.last_ticket(rank) : Ticket();
}

void set_handler(Topic topic, Handler handler) { channel->set_handler(topic, handler); }

bool try_send(int rank, Topic topic, ConstBytes header, const layout::Buffer& buffer,
              std::size_t position, std::size_t size) {
  Transport* const way = channel->clear_way_to(rank);
  return way != nullptr && way->try_send(rank, topic, header, buffer, position, size);
}

bool try_send(int rank, Topic topic, ConstBytes header, ConstBytes payload) {
  return (clear_node_transport != nullptr &&
          clear_node_transport->try_send_short(rank, topic, header, payload, [](Ticket) {})) ||
         try_send(rank, topic, header, layout::Buffer::of(payload), 0, payload.size());
}

bool try_lend(int rank, Topic topic, ConstBytes header, ConstBytes payload, int& loans) {
  Transport* const way = channel->clear_way_to(rank);
  return way != nullptr && way->try_lend(rank, topic, header, payload, loans);
}

void send(int rank, Topic topic, ConstBytes header, ConstBytes payload) {
  if (try_send(rank, topic, header, payload)) return;
  std::vector<std::byte> message(header.size() + payload.size());
  copy_bytes(message.data(), header);
  copy_bytes(message.data() + header.size(), payload);
  channel->send_later(rank, topic, std::move(message));
}

}  // namespace isomer::rma
