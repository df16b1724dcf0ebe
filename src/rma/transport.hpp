// What carries the request channel: shared memory on this node, and the network beyond it.
#pragma once

#include <array>
#include <cstddef>

#include "progress/engine.hpp"
#include "rma/channel.hpp"
#include "rma/ticket.hpp"

namespace isomer::rma {

class NodeTransport;

/// Its `poll` hands each message that arrives to `deliver`, in the order of each sender.
class Transport : public ProgressSource {
 public:
  /// Room for a message, or null if there is none now. The caller fills it and
  /// calls `commit` before anything else.
  virtual std::byte* try_reserve(int rank, Topic topic, std::size_t size) = 0;
  virtual void commit() = 0;

  /// See `rma::try_lend`. A transport that must copy anyway does so at once.
  virtual bool try_lend(int rank, Topic topic, ConstBytes header, ConstBytes payload,
                        int& /*loans*/) {
    return try_send(rank, topic, header, layout::Buffer::of(payload), 0, payload.size());
  }

  /// Sends `header`, and `size` bytes of `buffer` from `position` on, if there is room.
  bool try_send(int rank, Topic topic, ConstBytes header, const layout::Buffer& buffer,
                std::size_t position, std::size_t size) {
    std::byte* const message = try_reserve(rank, topic, header.size() + size);
    if (message == nullptr) return false;
    copy_bytes(message, header);
    if (size < kibibyte) {
      buffer.pack(position, {message + header.size(), size});
    } else {
      pack_long(buffer, position, {message + header.size(), size});
    }
    commit();
    return true;
  }

 private:
  /// Fills part of the reserved message. A transport may know a faster way.
  virtual void pack_long(const layout::Buffer& buffer, std::size_t position, Bytes into) {
    buffer.pack(position, into);
  }
};

/// The longest payload that can be lent to a rank on another node.
constexpr std::size_t longest_loan = 512 * kibibyte;

/// The pieces in which `size` contiguous bytes are best lent to `rank`.
std::size_t piece_size(int rank, std::size_t size) noexcept;

/// Like `try_send` on the request channel, but spares a long payload the copy. It adds 1 to `loans`
/// for as long as it needs the payload. On this node the limit is still `max_payload`.
bool try_lend(int rank, Topic topic, ConstBytes header, ConstBytes payload, int& loans);

/// For the message that has just been sent to `rank`. Empty if that rank is on another node.
Ticket last_ticket_on_node(int rank) noexcept;

using Handlers = std::array<Handler, static_cast<std::size_t>(Topic::count)>;
extern Handlers handlers;

[[gnu::cold]] void keep_unhandled(int sender, Topic topic, ConstBytes message);

/// Runs a message's handler, or keeps the message until there is one.
inline void deliver(int sender, Topic topic, ConstBytes message) {
  const Handler handler = handlers[static_cast<std::size_t>(topic)];
  to_completion([&] {
    handler != nullptr ? handler(sender, message) : keep_unhandled(sender, topic, message);
  });
}

/// For the runtime, which polls the transports. These take the progress lock. `network` is null in
/// a job of one node.
void open_channel(NodeTransport& node, Transport* network);
void close_channel();

}  // namespace isomer::rma
