// The network on UCX: a transport for each endpoint, the registrations, and the network thread.
#include <array>
#include <optional>

#include "job/job.hpp"
#include "platform/threads.hpp"
#include "transport/network.hpp"
#include "transport/ucx/configuration.hpp"
#include "transport/ucx/network_thread.hpp"

namespace isomer::transport {
namespace {

class UcxNetwork final : public Network {
 public:
  void connect(Endpoint& endpoint) override {
    const SignalsBlocked left_to_the_program;  // UCX may start a thread for a worker
    auto transport = std::make_unique<UcxTransport>(ucx_, registrations_.get(), endpoint);
    if (endpoint.index() == 0) {
      ucx_.publish(transport->worker().address());
      thread_.emplace(ucx_.devices_signal());
    }
    const int arrivals = transport->worker().event_descriptor();  // the last step that can fail
    UcxTransport& kept = *(transports_.at(endpoint.index()) = std::move(transport));
    endpoint.attach(kept, kept.rdma());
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

  std::string description() const override { return ucx_.description(); }
  bool uses_rdma() const override { return ucx_.may_use_rdma(); }

  std::shared_ptr<Registration> register_memory(ConstBytes memory) override {
    return registrations_->register_memory(memory);
  }

  std::shared_ptr<Registration> register_buffer(ConstBytes buffer) override {
    return registrations_->register_buffer(buffer);
  }

  bool is_in_use(ConstBytes memory) override { return registrations_->is_in_use(memory); }

 private:
  Ucx ucx_;
  std::shared_ptr<Registrations> registrations_ =
      ucx_.may_use_rdma() ? std::make_shared<Registrations>(ucx_) : nullptr;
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

[[gnu::visibility("default")]] void isomer_describe_network(std::string& description) {
  description = describe_devices();
}

}  // namespace isomer::transport
