// Active messages: a header and a payload that run a handler in another process, on this node or
// not. Those from one endpoint to another are handled in the order in which they were posted, once
// their handlers are set.
#pragma once

#include <cstdint>
#include <functional>

#include "job/processes.hpp"
#include "layout/buffer.hpp"
#include "progress/completion.hpp"
#include "progress/engine.hpp"
#include "util/error.hpp"

namespace isomer::transport {

enum class HandlerId : std::uint8_t {
  rma_request,
  rma_reply,
  pull,
  device,
  notification,
  window,
  partitioned,
  check,
  window_check,
  hold_check,
  global_exit,
  measurement,  // bare messages, which `isomer model` times
  count
};

/// The most that the header and the payload of one message may hold.
constexpr std::size_t max_header = 64;
constexpr std::size_t max_payload = 32 * kibibyte;

/// To another node a payload may be this long, or longer still if it is sent without a copy in a
/// job that has no RDMA. With their headers they fill two and four of TCP's largest packets. A
/// receiver copies one piece while the next is sent, so longer ones only keep it waiting.
constexpr std::size_t max_network_payload = 126 * kibibyte;
constexpr std::size_t max_zero_copy_payload = 252 * kibibyte;

/// One endpoint of one process. Requests go to the main endpoint, which is 0, and a reply goes back
/// to wherever its request came from.
struct Address {
  ProcessId process;
  std::uint8_t endpoint = 0;

  /// For tables.
  std::int64_t key() const noexcept { return std::int64_t{process} << 8 | endpoint; }
};

/// `size` bytes of a buffer, from `position` on.
struct Payload {
  Payload() = default;
  [[gnu::always_inline]] Payload(ConstBytes bytes) noexcept
      : buffer(layout::Buffer::of(bytes)), size(bytes.size()) {}
  [[gnu::always_inline]] Payload(const layout::Buffer& whole) noexcept
      : buffer(whole.in_registers()), size(whole.size) {}
  Payload(const layout::Buffer& whole, std::size_t start, std::size_t length) noexcept
      : buffer(whole), position(start), size(length) {}

  [[gnu::always_inline]] void pack(std::byte* into) const noexcept {
    buffer.pack(position, {into, size});
  }

  layout::Buffer buffer;
  std::size_t position = 0;
  std::size_t size = 0;
};

struct ActiveMessage {
  Address to;
  HandlerId handler;
  ConstBytes header;
  Payload payload{};

  /// Its sender has yet to ask for its completion, so a socket may hold it back for a moment.
  bool may_coalesce = false;

  /// Offers a contiguous payload to be sent without a copy. It stays in use until this counts one.
  Counter* payload_released = nullptr;
};

/// Runs under its endpoint's lock, on any thread, and may post. `message` is the header followed by
/// the payload, at any alignment, and is gone when the handler returns.
using Handler = std::function<void(Address sender, ConstBytes message)>;

/// Removes a `Header` from the front of `message`, which leaves the payload.
template <class Header>
Header take_header(ConstBytes& message) {
  if (message.size() < sizeof(Header)) fail("refused a message of only {} bytes", message.size());
  const auto header = load_unaligned<Header>(message.data());
  message = message.subspan(sizeof(Header));
  return header;
}

}  // namespace isomer::transport
