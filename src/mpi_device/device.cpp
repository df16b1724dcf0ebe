#include "mpi_device/device.hpp"

#include "job/job.hpp"
#include "mpi_device/arrival.hpp"
#include "mpi_device/backlog.hpp"
#include "mpi_device/lanes.hpp"
#include "progress/wait.hpp"
#include "rma/message.hpp"
#include "settings/settings.hpp"

namespace isomer::device {

Immortal<State> state;

namespace {

class DeviceProgress final : public ProgressSource {
  bool poll() override {
    const bool received = poll_lanes();
    return (has_queued_sends() && push_queued_sends()) || received;
  }

  bool polls_quickly() const noexcept override { return true; }

  bool may_have_work() const noexcept override {
    return has_queued_sends() || any_lane_has_packet();
  }

  /// A short standard message is no reason to disturb a rank that computes: nobody waits for it.
  void ring_slow_peers() override {
    state->peers.for_each([](Peer& peer) {
      const bool blocked = peer.first_queued != nullptr && rma::is_local(peer.rank());
      if (blocked || peer.out.has_urgent_packet()) rma::ring(peer.rank());
    });
  }

  bool has_backlog() const noexcept override { return has_queued_sends(); }
};
Immortal<DeviceProgress> device_progress;

bool is_well_formed(int sender, const Packet& packet, ConstBytes payload) noexcept {
  using enum Packet::Kind;
  if (packet.kind <= long_message) [[likely]] {
    return packet.envelope.shape() == matching::exact &&
           (packet.kind != long_message || payload.size() == sizeof(rma::Offer));
  }
  if (packet.kind == lane_given || packet.kind == lane_opened) return rma::is_local(sender);
  return packet.kind <= under_budget;
}

void on_channel_message(int sender, ConstBytes message) {
  const auto packet = rma::take_header<Packet>(message);
  if (!is_well_formed(sender, packet, message)) [[unlikely]] {
    isomer::fail("refused a malformed packet from rank {}", sender);
  }
  arrive(sender, packet, message);
  if (packet.kind <= Packet::Kind::long_message) consider_for_lane(sender);
}

void set_handlers(rma::Handler handler) {
  rma::set_handler(rma::Topic::device_control, handler);
  rma::set_handler(rma::Topic::device, handler);
}

}  // namespace

void start() {
  {
    const ProgressGuard guard;
    start_lanes(settings().polling, settings().lanes);
    start_unexpected(settings().unexpected_budget);
    set_handlers(on_channel_message);
  }
  add_progress_source(*device_progress);
}

void flush() {
  {
    const ProgressGuard guard;
    refuse_unexpected();
  }
  wait_until([] {
    const ProgressGuard guard;
    return all_sends_complete();
  });
}

void stop() {
  // Every send has left, but receives whose requests were freed may have yet to take their data.
  wait_until([] {
    const ProgressGuard guard;
    return !poll_sources() && all_pulls_complete();
  });
  remove_progress_source(*device_progress);
  const ProgressGuard guard;
  set_handlers([](int /*sender*/, ConstBytes /*message*/) {});
  stop_lanes();
  stop_unexpected();
  *state = {};
}

}  // namespace isomer::device
