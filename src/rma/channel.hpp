// The request channel: short messages that run a handler on another rank, on this node or not.
// Messages from one rank to another are handled in the order in which they were sent.
// Everything here is called under the progress lock, and nothing here waits.
#pragma once

#include <cstddef>
#include <cstdint>

#include "layout/buffer.hpp"
#include "util/bytes.hpp"

namespace isomer::rma {

/// Who handles a message.
enum class Topic : std::uint8_t {
  access,
  keys,
  pull,
  collective,
  device,
  device_control,
  notification,
  window,
  check,
  measurement,  // bare messages, which `isomer model` times
  count
};

/// The most that `header` and `payload` of one message may hold.
constexpr std::size_t max_header = 64;
constexpr std::size_t max_payload = 32 * kibibyte;

/// To another node, `try_send` takes this much.
constexpr std::size_t max_network_payload = 126 * kibibyte;

/// A message that is yet to be sent.
struct Letter {
  int rank;
  Topic topic;
  ConstBytes header;
  ConstBytes payload{};
};

/// Runs under the progress lock, on the program's thread or the helper, and may send. `message` is
/// the header followed by the payload, at any alignment, and is gone when the handler returns.
using Handler = void (*)(int sender, ConstBytes message);

/// Messages that arrive while a topic has no handler are kept, and handled once it has one.
void set_handler(Topic topic, Handler handler);

/// Sends, or returns false if there is no room now. A rank may send to itself.
bool try_send(int rank, Topic topic, ConstBytes header, ConstBytes payload = {});

/// The same, with `size` bytes of `buffer`, from `position` on, as the payload.
bool try_send(int rank, Topic topic, ConstBytes header, const layout::Buffer& buffer,
              std::size_t position, std::size_t size);

/// Sends, or keeps a copy that leaves when there is room. For what is small or rare.
void send(int rank, Topic topic, ConstBytes header, ConstBytes payload = {});

/// Whether `rank` is on this node, so that its arena is mapped here.
bool is_local(int rank) noexcept;

/// Makes a rank on this node poll soon, even if its program is computing. It costs a system call:
/// call it from `ProgressSource::ring_slow_peers`. The channel rings for its own messages.
void ring(int rank) noexcept;

}  // namespace isomer::rma
