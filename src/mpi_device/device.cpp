#include "mpi_device/device.hpp"

#include "mpi_device/arrival.hpp"
#include "mpi_device/cancellation.hpp"
#include "mpi_device/claimed.hpp"
#include "mpi_device/lanes.hpp"
#include "mpi_device/partitioned/messages.hpp"
#include "mpi_device/send.hpp"
#include "progress/wait.hpp"
#include "settings/settings.hpp"
#include "transport/active_message.hpp"
#include "transport/shm/control_block.hpp"

namespace isomer::device {

namespace {

class DeviceProgress final : public ProgressSource {
  bool poll() override { return poll_lanes(); }
  bool polls_quickly() const noexcept override { return true; }
  bool may_have_work() const noexcept override { return any_lane_has_packet(); }

  /// An eager standard message is no reason to disturb a rank that computes: nobody waits for it.
  void ring_slow_peers() override {
    state->peers.for_each([](Peer& peer) {
      const bool is_blocked = peer.queued_sends != 0;
      if (peer.rdma_out) peer.rdma_out->ring_if_slow(is_blocked);
      if ((is_blocked && peer.out.is_open()) || peer.out.has_urgent_packet())
        transport::ring(peer.process);
    });
  }
};
Immortal<DeviceProgress> device_progress;

void on_active_message(ProcessId sender, ConstBytes message) {
  const Packet packet = Packet::from_the_wire(
      transport::take_header<std::array<std::byte, Packet::wire_size>>(message).data());
  if (packet.is_message() && !is_well_formed_message(packet, message)) [[unlikely]] {
    refuse_packet_from(sender);
  }
  arrive(sender, packet, message);
  if (packet.is_message()) consider_for_lane(sender);
}

}  // namespace

void start() {
  {
    const ProgressGuard guard;
    start_lanes(settings().polling, settings().lanes);
    start_unexpected(settings().unexpected_budget);
    partitioned::start();
    transport::set_handler(transport::HandlerId::device,
                           [](transport::Address sender, ConstBytes message) {
                             on_active_message(sender.process, message);
                           });
  }
  main_engine.add(*device_progress);
}

void flush() {
  {
    const ProgressGuard guard;
    refuse_unexpected();
  }
  wait_until([] {
    const ProgressGuard guard;
    return all_sends_complete() && all_cancels_handled();
  });
}

void drain() {
  // Every send has left, but receives whose requests were freed may have yet to take their data.
  wait_until([] {
    const ProgressGuard guard;
    return !main_engine.poll_sources() && all_pulls_complete();
  });
  const ProgressGuard guard;
  warn_of_refused();
  for (matching::Posted* const receive : state->posted.list()) {
    if (!outlives_mpi(receive->key)) state->posted.remove(*receive);
  }
}

void settle() {
  wait_until([] {
    const ProgressGuard guard;
    return all_sends_complete() && all_cancels_handled() && all_pulls_complete() &&
           !transport::main_endpoint->backlog().has_backlog();
  });
}

void reopen() {
  const ProgressGuard guard;
  accept_unexpected();
}

void forget(ProcessId guest) {
  drop_unexpected_from(guest);
  if (Peer* const peer = state->peers.find(guest)) {
    peer->over_budget = false;
    state->peers.tidy(*peer);
  }
}

void stop() {
  main_engine.remove(*device_progress);
  const ProgressGuard guard;
  transport::set_handler(transport::HandlerId::device,
                         [](transport::Address /*sender*/, ConstBytes /*message*/) {});
  partitioned::stop();
  stop_lanes();
  forget_claimed();
  stop_unexpected();
  *state = {};
}

}  // namespace isomer::device
