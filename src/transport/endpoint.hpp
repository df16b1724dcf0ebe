// An endpoint owns all that it takes to exchange active messages: an inbox, a connection to the
// network, a backlog, handlers, and the progress engine whose lock guards them.
//
// Every process has a main endpoint, which carries MPI's messages and serves all requests of peers.
// Threads that make one-sided calls side by side are dealt further ones: see endpoints.hpp.
#pragma once

#include "transport/backlog.hpp"
#include "transport/rdma.hpp"
#include "transport/shm/shm_transport.hpp"
#include "transport/transport.hpp"

namespace isomer::transport {

/// What has become of a message. One that is `queued` was copied, and leaves when there is room.
enum class PostResult { done, queued, retry };

/// `queue` is for what is small or rare, and for handlers, which cannot wait.
enum class WhenFull { queue, retry };

/// Callers hold `engine().lock`, except where a function says otherwise. Nothing here waits.
class Endpoint {
 public:
  /// These take the lock. The arena is open.
  Endpoint(std::uint8_t index, ProgressEngine& engine);
  ~Endpoint();
  Endpoint(const Endpoint&) = delete;
  Endpoint& operator=(const Endpoint&) = delete;

  /// Before the first message to another node. It takes the lock. Both outlive us,
  /// and `rdma` is null unless the job uses that carrier.
  void attach(Transport& network, Rdma* rdma = nullptr);

  std::uint8_t index() const noexcept { return index_; }
  ProgressEngine& engine() const noexcept { return engine_; }
  Dispatcher& dispatcher() noexcept { return dispatcher_; }
  Backlog& backlog() noexcept { return backlog_; }
  ShmTransport& shm() noexcept { return shm_; }

  /// Needs no lock.
  bool has_rdma() const noexcept { return rdma_ != nullptr; }

  /// Null unless RDMA is the carrier to `process`.
  Rdma* rdma_to(ProcessId process) {
    return has_rdma() && !processes::is_local(process) && rdma_->reaches(process) ? rdma_ : nullptr;
  }

  /// Holds back the active messages that are posted to `process` from now on, until the RDMA that
  /// has been started for it is complete. Then it calls `done`, if that is given.
  void order_behind_rdma(ProcessId process, std::shared_ptr<Callback> done = nullptr);

  /// The one way to send an active message. A process may post to itself.
  [[gnu::always_inline]] PostResult post(const ActiveMessage& message, WhenFull when_full) {
    if (!backlog_.holds(message.to, Backlog::Queue::active_messages) && try_send(message))
        [[likely]] {
      return PostResult::done;
    }
    if (when_full == WhenFull::retry) return PostResult::retry;
    queue_copy(ActiveMessage(message));  // a copy, as in `try_send`
    return PostResult::queued;
  }

 private:
  class CopiedMessage;
  class Gate;

  [[gnu::always_inline]] bool try_send(const ActiveMessage& message) {
    if (processes::is_local(message.to.process)) [[likely]] {
      return shm_.try_send(message);
    }
    // A copy, so that the path above may keep the original in registers.
    return network_->try_send(ActiveMessage(message));
  }

  void queue_copy(const ActiveMessage& message);

  std::uint8_t index_;
  ProgressEngine& engine_;
  Transport* network_ = nullptr;
  Rdma* rdma_ = nullptr;
  Backlog backlog_;
  Dispatcher dispatcher_;
  ShmTransport shm_;
};

/// It exists while the runtime is running.
extern Endpoint* main_endpoint;

/// Short forms for the main endpoint, under the progress lock. This `post` queues if it must.
void post(Address to, HandlerId handler, ConstBytes header, ConstBytes payload = {});
void set_handler(HandlerId id, Handler handler);

/// The payloads into which `size` contiguous bytes for `process` are best cut.
std::size_t piece_size(ProcessId process, std::size_t size) noexcept;

}  // namespace isomer::transport
