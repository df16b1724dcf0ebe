#include "transport/endpoints.hpp"

#include <deque>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "diagnostics/statistics.hpp"
#include "job/job.hpp"
#include "platform/threads.hpp"
#include "progress/neighbours.hpp"
#include "progress/wait.hpp"
#include "transport/progress_thread.hpp"
#include "transport/shm/control_block.hpp"

namespace isomer::transport {
namespace {

struct FurtherEndpoint {
  explicit FurtherEndpoint(std::uint8_t index) : endpoint(index, engine) {}

  ProgressEngine engine;
  Endpoint endpoint;
};

struct Endpoints {
  /// Under the mutex.
  template <class Visit>
  void for_each(Visit visit) {
    visit(*main);
    for (FurtherEndpoint& each : further) visit(each.endpoint);
  }

  std::vector<std::shared_ptr<void>> held;
  std::unique_ptr<Network> network;  // outlives the endpoints, to which its transports are attached
  std::optional<Endpoint> main;
  std::mutex mutex;  // guards what follows, and the opening of the network after the start
  std::deque<FurtherEndpoint> further;
  std::vector<ProcessId> local_guests;
  std::size_t dealt = 0;
  bool is_main_dealt = false;
  std::optional<ProgressThread> progress_thread;
  std::optional<Door> door;
};

Endpoints* endpoints = nullptr;  // never destroyed by `exit`, during which peers are still served

/// Under the mutex. Where the system's limits leave no room for another, threads share those that
/// exist, and only speed is lost.
void try_add_endpoint() try {
  Network* const network = endpoints->network.get();
  if (engines().size() == most_engines || (network != nullptr && !network->try_reserve_transport()))
    return;
  FurtherEndpoint& added =
      endpoints->further.emplace_back(static_cast<std::uint8_t>(engines().size()));
  for (const ProcessId guest : endpoints->local_guests) added.endpoint.shm().connect(guest);
  if (network != nullptr) network->connect(added.endpoint);
  add_engine(added.engine);
} catch (const Error&) {
  if (endpoints->further.size() == engines().size()) endpoints->further.pop_back();
}

void connect_on_node(ProcessId process) {
  const std::lock_guard guard(endpoints->mutex);
  if (processes::is_guest(process)) endpoints->local_guests.push_back(process);
  endpoints->for_each([&](Endpoint& endpoint) { endpoint.shm().connect(process); });
  // A guest may well have to share our cores.
  if (processes::is_guest(process) && control_block_of(process).shares_cores)
    set_oversubscribed(true);
}

/// A guest may be unmapped at any moment.
Doorbell* doorbell_of(ProcessId process) noexcept {
  const bool is_mapped = !processes::is_guest(process) && processes::is_local(process) &&
                         arena::base_of(process) != nullptr;
  return is_mapped ? &control_block_of(process).doorbell : nullptr;
}

void note_own_leaving(bool has_left) noexcept {
  // Release: a guest that sees our connection end finds this.
  control_block_of(processes::self()).has_left.store(has_left, std::memory_order_release);
}

}  // namespace

void start() {
  endpoints = new Endpoints;
  open_control_block();
  set_own_doorbell(&control_block_of(processes::self()).doorbell);
  neighbours = {processes::self(), processes::local(), doorbell_of};
  if (job::node_count() > 1) {
    endpoints->network = open_network(
        {job::has_met() ? NetworkPlan::with_job : NetworkPlan::alone, job::nodes_are_simulated()});
  }
  if (network() != nullptr && statistics::is_on())
    statistics::name_network(network()->description());
  endpoints->main.emplace(0, main_engine);
  if (job::size() > 1) endpoints->progress_thread.emplace();
  if (network() == nullptr) return;
  network()->connect(*main_endpoint);
  if (job::has_met()) job::exchange(processes::network_key, network()->contact());
}

void meet_job() {
  for (const ProcessId process : processes::local()) connect_on_node(process);
  if (job::node_count() == 1) return;
  network()->meet_job();
  job::exchange(processes::network_key, network()->contact());
}

void rest() {
  note_own_leaving(true);
  if (network() != nullptr) network()->say_farewell(Network::Farewell::to_all);
}

void resume() {
  note_own_leaving(false);
  if (network() != nullptr) network()->resume();
}

void stop(Stop how) {
  note_own_leaving(true);
  if (network() != nullptr && how == Stop::with_job) {
    network()->say_farewell(Network::Farewell::to_guests);
    // Meanwhile the network thread sends what is left.
    if (job::node_count() > 1) job::exchange("network.leave", {});
  }
  endpoints->door.reset();
  if (network() != nullptr) network()->stop_serving();
  endpoints->progress_thread.reset();
  forget_further_engines();
  delete std::exchange(endpoints, nullptr);
  neighbours = {};
  set_own_doorbell(nullptr);
}

Network* network() noexcept { return endpoints->network.get(); }

Network& ensure_network(bool is_simulated) {
  const std::lock_guard guard(endpoints->mutex);
  if (network() != nullptr) return *network();
  const OwnThreads counted(OwnThreads::Count::only_if_alone);
  endpoints->network = open_network({NetworkPlan::for_guests, is_simulated});
  endpoints->for_each([](Endpoint& endpoint) { network()->connect(endpoint); });
  return *network();
}

Door& open_door() {
  const std::lock_guard guard(endpoints->mutex);
  if (endpoints->door) return *endpoints->door;
  if (!endpoints->progress_thread) {
    endpoints->progress_thread.emplace();
    OwnThreads::add_one();
  }
  Door& door = endpoints->door.emplace(connect_on_node);
  OwnThreads::add_one();
  return door;
}

bool try_disconnect(ProcessId guest, const std::function<void()>& forget_its_messages) {
  const std::lock_guard guard(endpoints->mutex);
  // Both ends of a connection count its batches, so ours stays for as long as the guest keeps its
  // own.
  bool is_connected = false;
  endpoints->for_each([&](Endpoint& endpoint) {
    const BiasedLock::Guard own_guard(endpoint.engine().lock);
    is_connected |= network() != nullptr && network()->is_connected(endpoint, guest);
  });
  if (is_connected) return false;
  {
    const ProgressGuard progress_guard;
    main_engine.poll_sources();
    if (!main_endpoint->shm().is_drained() || main_endpoint->backlog().has_backlog()) return false;
    forget_its_messages();
  }
  endpoints->for_each([&](Endpoint& endpoint) {
    const BiasedLock::Guard own_guard(endpoint.engine().lock);
    if (processes::is_local(guest)) return endpoint.shm().disconnect(guest);
    if (network() != nullptr) network()->disconnect(endpoint, guest);
  });
  if (processes::is_local(guest)) arena::unmap_peer(guest);
  std::erase(endpoints->local_guests, guest);
  return true;
}

void hold_until_stopped(std::shared_ptr<void> object) {
  endpoints->held.push_back(std::move(object));
}

Endpoint& deal_endpoint() {
  if (!calls_are_concurrent() || job::size() == 1) return *main_endpoint;
  const std::lock_guard guard(endpoints->mutex);
  try_add_endpoint();
  auto& further = endpoints->further;
  return further.empty() ? *main_endpoint : further[endpoints->dealt++ % further.size()].endpoint;
}

Endpoint& endpoint_of_this_thread() {
  // The runtime may have been stopped and started since this thread last asked.
  static constinit thread_local std::pair<Endpoint*, int> own{};
  if (own.first != nullptr && own.second == job::times_parted()) return *own.first;
  std::unique_lock guard(endpoints->mutex);
  const bool is_first = !std::exchange(endpoints->is_main_dealt, true);
  guard.unlock();
  own = {is_first ? main_endpoint : &deal_endpoint(), job::times_parted()};
  return *own.first;
}

}  // namespace isomer::transport
