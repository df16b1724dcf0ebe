// The network on UCX: a transport for each endpoint, the registrations, and the network thread.
#include <array>
#include <functional>
#include <optional>

#include "job/job.hpp"
#include "platform/threads.hpp"
#include "symmetric_heap/heap.hpp"
#include "transport/network.hpp"
#include "transport/ucx/configuration.hpp"
#include "transport/ucx/network_thread.hpp"
#include "transport/ucx/rdma_queue.hpp"

namespace isomer::transport {
namespace {

class UcxNetwork final : public Network {
 public:
  void connect(Endpoint& endpoint) override {
    const SignalsBlocked left_to_the_program;  // UCX may start a thread for a worker
    auto transport = std::make_unique<UcxTransport>(ucx_, endpoint);
    if (endpoint.index() == 0) {
      ucx_.publish(transport->worker().address());
      registrations_.emplace(ucx_);
      thread_.emplace(ucx_.devices_signal());
    }
    const int arrivals = transport->worker().event_descriptor();  // the last step that can fail
    UcxTransport& kept = *(transports_.at(endpoint.index()) = std::move(transport));
    endpoint.attach(kept);
    thread_->watch(kept, arrivals);
  }

  bool try_reserve_transport() override { return ucx_.try_pin_worker(); }

  void leave() override {
    for (const auto& transport : transports_) {
      if (!transport) continue;
      const BiasedLock::Guard guard(transport->engine().lock);
      transport->send_held();
      transport->worker().expect_departures();
    }
    job::exchange("network.leave", {});  // meanwhile the network thread sends what is left
    thread_.reset();
  }

  bool uses_rdma() const override { return ucx_.may_use_rdma(); }

  std::unique_ptr<RdmaQueue> make_rdma_queue(Endpoint& endpoint) override {
    return std::make_unique<UcxRdmaQueue>(ucx_, *registrations_, *transports_.at(endpoint.index()));
  }

  void watch_symmetric_memory() override {
    if (!uses_rdma()) return;
    heap::allow_pinning({Chunk::size, std::bind_front(&Registrations::drop, &*registrations_),
                         std::bind_front(&Registrations::unless_pinned, &*registrations_)});
  }

  void forget_symmetric_memory() override { registrations_->clear(); }

 private:
  Ucx ucx_;
  std::optional<Registrations> registrations_;
  std::array<std::unique_ptr<UcxTransport>, most_engines> transports_;  // by endpoint
  std::optional<NetworkThread> thread_;
};

[[gnu::destructor]] void announce_unloading() { before_network_unloads(); }

}  // namespace

[[gnu::visibility("default")]] Network* isomer_make_network(const UcxLoading& loading) {
  if (loading.is_first_user) give_signals_back(loading.signal_stack);
  if (loading.has_put_hooks_off) allow_hooks_on_demand();
  return new UcxNetwork;
}

}  // namespace isomer::transport
