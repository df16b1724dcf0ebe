// Sends and receives under way. Whoever starts one owns it, and keeps it until it is complete.
#pragma once

#include <cstddef>
#include <cstdint>

#include "layout/buffer.hpp"
#include "matching/posted_queue.hpp"
#include "mpi_device/packet.hpp"
#include "progress/completion.hpp"
#include "progress/wait.hpp"
#include "rma/pull.hpp"
#include "transport/backlog.hpp"

namespace isomer::device {

/// Any thread may complete it, so all that follows is the work of its owner, or of its callback.
class Operation {
 public:
  enum class Kind : std::uint8_t { other, send, receive };

  explicit Operation(Kind kind = Kind::other) noexcept : kind_(kind) {}
  Operation(const Operation&) = delete;
  Operation& operator=(const Operation&) = delete;

  bool is_complete() const noexcept { return completions_.has_reached(1); }

  [[gnu::always_inline]] void complete() noexcept {
    Callback* const then = then_;  // once the counter is set, the operation may be gone
    completions_.set(1);
    if (then != nullptr) then->on_complete();
  }

  /// Before it starts: has `callback` called as it completes.
  void then_call(Callback* callback) noexcept { then_ = callback; }

  [[gnu::always_inline]] void wait() const {
    wait_until([this] { return is_complete(); }, [this](Awaited& awaited) { describe(awaited); });
  }

  void describe(Awaited& awaited) const;

 private:
  Counter completions_;
  Callback* then_ = nullptr;
  Kind kind_;
};

/// What a receive or a probe with that pattern waits for.
void describe_receive(const Key& pattern, Awaited& awaited);

enum class Mode : std::uint8_t { standard, synchronous };

/// A message to send. The envelope's source is the sender's rank within the context.
struct Outgoing {
  ProcessId receiver;
  Key envelope;
  layout::Buffer data;
  std::uint64_t signature = 0;  // of its type, which goes with it for checks
};

struct Send final : Operation, Callback, transport::PendingSend {
  /// See cancellation.hpp. A send that is `discarded` has completed, and may yet be cancelled.
  enum class Fate : std::uint8_t { ordinary, cancel_asked, discarded, cancelled };

  Send(const Outgoing& outgoing, Mode send_mode) noexcept
      : Operation(Kind::send), message(outgoing), mode(send_mode) {}

  void on_complete() override;
  Step try_step() override;

  Outgoing message;
  Mode mode;
  bool owner_waits = false;
  bool is_queued = false;
  Fate fate = Fate::ordinary;
  ConstBytes announcement;  // of its offer, once it has made one
  std::uint64_t name;       // of its message, once that is discarded
};

/// What a receive or a probe has matched.
struct Match {
  int source;
  int tag;
  std::size_t size;  // as sent, which may be more than the receive had room for
};

struct Receive final : Operation, Callback, matching::Posted {
  enum class Stage : std::uint8_t { posted, matched, cancelled };

  // The links are left for posting to set.
  Receive(const Key& pattern, const layout::Buffer& buffer) noexcept
      : Operation(Kind::receive), into(buffer.in_registers()) {
    key = pattern;
  }

  void on_complete() override;

  layout::Buffer into;
  Match match{matching::any_source, matching::any_tag, 0};
  Stage stage = Stage::posted;
  std::uint64_t signature;  // the message's, once matched
};

}  // namespace isomer::device
