// Active messages between the processes of one node, through their inboxes.
#pragma once

#include <vector>

#include "symmetric_heap/arena.hpp"
#include "transport/shm/inbox.hpp"
#include "transport/shm/stores.hpp"
#include "transport/transport.hpp"
#include "util/sparse_map.hpp"

namespace isomer::transport {

class ShmTransport final : public Transport {
 public:
  /// For the endpoint with that index. The arena is open.
  ShmTransport(std::uint8_t endpoint, ProgressEngine& engine, Dispatcher& dispatcher);

  /// Once that process's arena is mapped. It needs no lock, since nothing is sent there before.
  void connect(ProcessId process);
  void disconnect(ProcessId guest);

  bool is_drained() const noexcept { return inbox_.is_empty(); }

  /// The receiver is on this node. Inlined, a short message is a claim and a few stores.
  [[gnu::always_inline]] bool try_send(const ActiveMessage& message) override {
    // Read before any atomic instruction, after which the compiler would forget their values.
    const std::size_t header_size = message.header.size();
    const std::size_t payload_size = message.payload.size;
    const std::size_t size = header_size + payload_size;
    if (payload_size > size) __builtin_unreachable();  // spares code for a sum that wraps
    Connection& to = connection_to(message.to);
    Inbox::Position at;
    const bool has_room = to.inbox->try_claim(size, to.known_head, at);
    // These come first, since every store after the slot's waits for the transfer of its line.
    to.awaited = to.known_head.widened(at.slot) + (has_room ? 1 : 0);
    if (!to.is_awaited) [[unlikely]] {
      start_awaiting(to);
    }
    if (!has_room) [[unlikely]] {
      return false;
    }
    Inbox::Slot& slot = to.inbox->slot(at.slot);

    std::byte* const room = to.inbox->message_at(at, size, to.known_head);
    // A header of a known size goes from registers. Overlapping moves would stall on its fields.
    __builtin_constant_p(header_size) && header_size != 0
        ? void(std::memcpy(room, message.header.data(), header_size))
        : copy_bytes(room, message.header.data(), header_size);
    if (Inbox::is_inline(size)) [[likely]] {
      message.payload.buffer.pack(message.payload.position, {room + header_size, payload_size});
    } else {
      write_payload(to.process, Payload(message.payload), room + header_size);
    }
    Inbox::publish(slot, at,
                   {to.own_id_there, static_cast<std::uint16_t>(size), message.handler, endpoint_});
    to.doorbell->wake_if_wanted();

    if (message.payload_released != nullptr) message.payload_released->increment();
    // A put must arrive even if neither program calls the library again.
    if (message.handler == HandlerId::rma_request && !has_unread_request_) [[unlikely]] {
      has_unread_request_ = true;
      engine_.call_progress_thread();
    }
    return true;
  }

  /// Reached once the message that has just been sent to `process` has been handled.
  [[gnu::always_inline]] CounterValue when_handled(ProcessId process) noexcept {
    const Connection& to = connection_to({process});
    return {&to.inbox->handled(), to.awaited};
  }

  bool poll() override;
  bool polls_quickly() const noexcept override { return true; }
  bool may_have_work() const noexcept override;
  void ring_slow_peers() override;
  bool has_backlog() const noexcept override { return has_unread_request_; }

 private:
  /// What we know of one inbox that we send to.
  struct Connection {
    Inbox* inbox = nullptr;
    Doorbell* doorbell = nullptr;
    ProcessId process = 0;
    ProcessId own_id_there = 0;
    bool is_awaited = false;    // it is among `awaited_`
    std::uint64_t awaited = 0;  // we may come to wait for it to have handled so many messages
    Inbox::Head known_head{};
  };

  [[gnu::always_inline]] Connection& connection_to(Address address) {
    if (address.endpoint != 0) [[unlikely]] {
      return connection_to_further(address);
    }
    return to_main_endpoints_[static_cast<unsigned>(processes::local_index(address.process))];
  }
  Connection& connection_to_further(Address address);
  void start_awaiting(Connection& to);
  static void write_payload(ProcessId reader, const Payload& payload, std::byte* room) noexcept;
  bool handle_from(const Inbox::Slot* slot);

  ProcessId self_ = processes::self();
  std::uint8_t endpoint_;
  bool was_idle_ = true;
  bool has_unread_request_ = false;
  ProgressEngine& engine_;
  Dispatcher& dispatcher_;
  arena::Block further_inbox_;  // unless this is the main endpoint
  Inbox& inbox_;
  Inbox::Head head_{};
  std::vector<Connection> to_main_endpoints_;  // by local index
  SparseMap<Connection> to_further_endpoints_;
  std::vector<Connection*> awaited_;
};

}  // namespace isomer::transport
