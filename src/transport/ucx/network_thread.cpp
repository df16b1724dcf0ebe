#include "transport/ucx/network_thread.hpp"

#include <poll.h>

#include <algorithm>
#include <span>
#include <utility>

#include "platform/threads.hpp"

namespace isomer::transport {
namespace {

using namespace std::chrono_literals;

constexpr auto retry_when_locked_out = 40us;
constexpr auto retry_when_still_busy = 1us;

/// UCX does not signal every step of a send, such as making its connection.
constexpr auto tick_while_sending = 500us;

/// A sleep on armed workers is bounded too. It doubles while nothing arrives, and starts again from
/// the shortest when something has arrived without a signal.
constexpr auto shortest_sleep_when_armed = 50us;
constexpr auto longest_sleep_on_mute_devices = 1ms;
constexpr auto longest_sleep_on_others = 250ms;

/// Says whether the transport's worker is now armed, and should signal what arrives.
bool look_at(UcxTransport& transport) {
  TakeoverTimer& timer = transport.timer();
  if (!timer.hands_over(TakeoverTimer::Clock::now())) return false;

  const BiasedLock::TryGuard guard(transport.engine().lock);
  if (!guard) {
    // A program that was interrupted in the middle of a poll does not need us soon.
    timer.set(TakeoverTimer::Clock::now(),
              transport.engine().holds_messages() ? retry_when_locked_out : TakeoverTimer::delay);
    return false;
  }
  const bool is_still_busy = transport.poll_for_network_thread();
  own_doorbell().wake_sleeping_program();
  if (is_still_busy || !transport.worker().try_to_arm()) {
    timer.set(TakeoverTimer::Clock::now(), retry_when_still_busy);
    return false;
  }
  if (transport.is_sending()) timer.set(TakeoverTimer::Clock::now(), tick_while_sending);
  return true;
}

}  // namespace

NetworkThread::NetworkThread(bool devices_signal)
    : longest_sleep_(devices_signal ? longest_sleep_on_others : longest_sleep_on_mute_devices) {
  thread_ = start_thread("network", [this] { run(); });
}

NetworkThread::~NetworkThread() {
  {
    const std::lock_guard guard(mutex_);
    is_stopping_ = true;
  }
  news_.signal();
  thread_.join();
}

void NetworkThread::watch(UcxTransport& transport, int arrivals) {
  {
    const BiasedLock::Guard guard(transport.engine().lock);
    transport.timer().ensure_set(TakeoverTimer::Clock::now());
  }
  const std::lock_guard guard(mutex_);
  newcomers_.push_back({&transport, arrivals});
  news_.signal();
}

/// A worker's descriptor is watched only while it is armed. In an epoll set, even a disabled one,
/// it would slow every message that the program receives by itself.
void NetworkThread::run() {
  constexpr int unwatched = -1;
  std::vector<Watched> watched;
  constexpr std::size_t events_for_each = 3;                    // its two timers, and its arrivals
  std::vector<pollfd> events{{news_.descriptor(), POLLIN, 0}};  // and then each transport's
  // The bound is a deadline, or one busy endpoint would keep us from ever looking at the others.
  auto sleep = longest_sleep_;
  for (auto deadline = TakeoverTimer::Clock::now() + sleep;;) {
    const std::chrono::nanoseconds left = deadline - TakeoverTimer::Clock::now();
    const timespec bound{0, std::max(left, 0ns).count()};
    if (ppoll(events.data(), events.size(), &bound, nullptr) < 0) continue;
    const auto now = TakeoverTimer::Clock::now();
    const bool is_overdue = now >= deadline;
    if (is_overdue) sleep = std::min(2 * sleep, longest_sleep_);
    for (std::size_t index = 0; index < watched.size(); ++index) {
      const auto its_events =
          std::span(events).subspan(1 + events_for_each * index, events_for_each);
      pollfd& arrivals = its_events.back();
      const bool has_signalled =
          std::ranges::any_of(its_events, [](const pollfd& each) { return each.revents != 0; });
      if (!has_signalled && !(is_overdue && arrivals.fd != unwatched)) continue;
      UcxTransport& transport = *watched[index].transport;
      const std::uint64_t batches_before = transport.batches_received();
      arrivals.fd = look_at(transport) ? watched[index].arrivals : unwatched;
      if (!has_signalled && transport.batches_received() != batches_before)
        sleep = shortest_sleep_when_armed;
    }
    if (is_overdue) deadline = now + sleep;
    if (events[0].revents == 0) continue;
    const std::lock_guard guard(mutex_);
    news_.clear();
    if (is_stopping_) return;
    for (const Watched& added : std::exchange(newcomers_, {})) {
      watched.push_back(added);
      for (const int timer : added.transport->timer().descriptors())
        events.push_back({timer, POLLIN, 0});
      events.push_back({unwatched, POLLIN, 0});
    }
  }
}

}  // namespace isomer::transport
