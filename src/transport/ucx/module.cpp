// The network on UCX: a transport for each endpoint, the registrations, and the network thread.
#include <array>
#include <mutex>
#include <optional>
#include <set>

#include "job/job.hpp"
#include "platform/threads.hpp"
#include "progress/wait.hpp"
#include "transport/network.hpp"
#include "transport/ucx/configuration.hpp"
#include "transport/ucx/network_thread.hpp"

namespace isomer::transport {
namespace {

/// A peer that is silent for so long has gone, though a card may take longer to say so.
constexpr std::chrono::seconds patience_for_a_farewell{20};

class UcxNetwork final : public Network {
 public:
  explicit UcxNetwork(NetworkPlan plan) : ucx_(plan) {}

  void connect(Endpoint& endpoint) override {
    const std::lock_guard guard(mutex_);
    const SignalsBlocked left_to_the_program;  // UCX may start a thread for a worker
    auto transport = std::make_unique<UcxTransport>(ucx_, registrations_.get(), endpoint);
    if (endpoint.index() == 0) {
      contact_ = ucx_.contact(transport->worker().address());
      thread_.emplace(ucx_.devices_signal());
    }
    const int arrivals = transport->worker().event_descriptor();  // the last step that can fail
    UcxTransport& kept = *(transports_.at(endpoint.index()) = std::move(transport));
    endpoint.attach(kept, kept.rdma());
    thread_->watch(kept, arrivals);
  }

  bool try_reserve_transport() override { return ucx_.try_pin_worker(); }

  std::vector<std::byte> contact() const override { return contact_; }

  void admit(std::span<const Peer> peers) override {
    std::vector<HostAddress> hosts;
    for (const auto& [process, contact] : peers) {
      processes::note_network_address(process, contact);
      for (const HostAddress& host : Ucx::hosts_in(contact)) hosts.push_back(host);
    }
    const std::lock_guard guard(mutex_);
    ucx_.admit_hosts(hosts);
  }

  void meet_job() override {
    const std::vector<HostAddress> hosts = ucx_.meet_job();
    const std::lock_guard guard(mutex_);
    ucx_.admit_hosts(hosts);
  }

  void say_farewell(Farewell whom) override {
    std::set<ProcessId> peers;
    for_each_transport([&](UcxTransport& transport) {
      transport.send_held();
      transport.worker().expect_departures(true);
      transport.list_peers(peers);
    });
    if (whom == Farewell::to_guests) std::erase_if(peers, std::not_fn(processes::is_guest));
    const auto deadline = std::chrono::steady_clock::now() + patience_for_a_farewell;
    wait_until([&] {
      const ProgressGuard guard;
      std::erase_if(peers, [&](ProcessId peer) { return transports_[0]->try_farewell(peer); });
      return peers.empty() || std::chrono::steady_clock::now() > deadline;
    });
  }

  void resume() override {
    for_each_transport([](UcxTransport& transport) { transport.resume(); });
  }

  void watch(ProcessId guest) override {
    wait_until([&] {
      const ProgressGuard guard;
      return transports_[0]->try_hail(guest);
    });
  }

  bool is_connected(Endpoint& endpoint, ProcessId guest) override {
    return transports_.at(endpoint.index())->is_connected(guest);
  }

  void disconnect(Endpoint& endpoint, ProcessId guest) override {
    transports_.at(endpoint.index())->disconnect(guest);
  }

  void stop_serving() override { thread_.reset(); }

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
  template <class Visit>
  void for_each_transport(Visit visit) {
    for (const auto& transport : transports_) {
      if (!transport) continue;
      const BiasedLock::Guard guard(transport->engine().lock);
      visit(*transport);
    }
  }

  std::mutex mutex_;  // guards the filter of hosts
  Ucx ucx_;
  std::vector<std::byte> contact_;
  std::shared_ptr<Registrations> registrations_ =
      ucx_.may_use_rdma() ? std::make_shared<Registrations>(ucx_) : nullptr;
  std::array<std::unique_ptr<UcxTransport>, most_engines> transports_;  // by endpoint
  std::optional<NetworkThread> thread_;
};

[[gnu::destructor]] void announce_unloading() {
  before_network_unloads();
  as_network_unloads();
}

}  // namespace

[[gnu::visibility("default")]] Network* isomer_make_network(const UcxLoading& loading,
                                                            NetworkPlan plan) {
  if (loading.is_first_user) give_signals_back(loading.signal_stack);
  if (loading.has_put_hooks_off) allow_hooks_on_demand();
  return new UcxNetwork(plan);
}

[[gnu::visibility("default")]] void isomer_describe_network(std::string& description) {
  description = describe_devices();
}

}  // namespace isomer::transport
