// The sending side of `rma/access.hpp`: what has been asked of each rank, and what it has answered.
#pragma once

#include <atomic>
#include <cstdint>
#include <deque>

#include "progress/wait.hpp"
#include "rma/access.hpp"
#include "rma/pull.hpp"
#include "rma/rank_map.hpp"
#include "rma/transport.hpp"

namespace isomer::rma {

/// Where the data of an answer goes.
struct Destination {
  void* first = nullptr;
  Blocks blocks{0};
  Completion* done = nullptr;
};

/// Calls are made under `lock()` unless they say otherwise. An empty ticket means that there is no
/// room yet.
class AccessOrigin {
 public:
  /// Sends by the request channel.
  AccessOrigin() noexcept : lock_(progress_lock) {}

  /// Sends by a transport that carries nothing else, and which gives its messages to `take_answer`.
  AccessOrigin(BiasedLock& lock, Transport& transport) noexcept
      : lock_(lock), transport_(&transport) {}

  BiasedLock& lock() const noexcept { return lock_; }

  bool uses_channel() const noexcept { return transport_ == nullptr; }

  /// Without the lock: lets requests leave and answers arrive.
  void poll();

  /// Without the lock: waits, and polls meanwhile.
  template <class Done>
  void wait_until(Done done) {
    isomer::wait_until([&] {
      if (transport_ != nullptr) poll();
      return done();
    });
  }

  /// A request that gets no answer.
  Ticket try_post(const Letter& letter);

  /// The same, with the payload lent as by `rma::try_lend`.
  Ticket try_post(const Letter& letter, int& loans);

  Ticket try_ask(const Letter& letter, const Destination& destination);

  /// For a rank on another node: sees to it that an answer is on its way which serves `ticket`.
  /// False if there is no room.
  bool try_confirm(int rank, const Ticket& ticket);

  void take_answer(int rank, ConstBytes message);

 private:
  struct Awaited {
    std::uint64_t number;
    Destination destination;
  };

  struct Target {
    std::uint64_t sent = 0;
    std::uint64_t last_asked = 0;
    std::atomic<std::uint64_t> served{0};
    std::deque<Awaited> awaited;
    std::size_t awaited_bytes = 0;
  };

  bool try_send_letter(const Letter& letter);
  Ticket ticket_if(bool sent, int rank);

  BiasedLock& lock_;
  Transport* transport_ = nullptr;
  RankMap<Target> targets_;
};

/// Starts and stops both sides of `rma/access.hpp`. Under the progress lock.
void start_access();
void stop_access() noexcept;

/// The origin whose requests go by the request channel.
AccessOrigin& shared_origin() noexcept;

}  // namespace isomer::rma
