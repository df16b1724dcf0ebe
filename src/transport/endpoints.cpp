#include "transport/endpoints.hpp"

#include <deque>
#include <mutex>
#include <optional>
#include <utility>
#include <vector>

#include "diagnostics/statistics.hpp"
#include "job/job.hpp"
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
  std::vector<std::shared_ptr<void>> held;
  std::unique_ptr<Network> network;  // outlives the endpoints, to which its transports are attached
  std::optional<Endpoint> main;
  std::mutex mutex;  // guards the next three
  std::deque<FurtherEndpoint> further;
  std::size_t dealt = 0;
  bool is_main_dealt = false;
  std::optional<ProgressThread> progress_thread;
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
  if (network != nullptr) network->connect(added.endpoint);
  add_engine(added.engine);
} catch (const Error&) {
  if (endpoints->further.size() == engines().size()) endpoints->further.pop_back();
}

}  // namespace

void start() {
  endpoints = new Endpoints;
  open_control_block();
  set_own_doorbell(&control_block_of(processes::self()).doorbell);
  if (job::node_count() > 1) endpoints->network = open_network();
  if (network() != nullptr && statistics::is_on())
    statistics::name_network(network()->description());
  endpoints->main.emplace(0, main_engine);
  if (job::size() > 1) endpoints->progress_thread.emplace();
  if (network() != nullptr) network()->connect(*main_endpoint);
}

void stop() {
  if (network() != nullptr) network()->leave();
  endpoints->progress_thread.reset();
  forget_further_engines();
  delete std::exchange(endpoints, nullptr);
  set_own_doorbell(nullptr);
}

Network* network() noexcept { return endpoints->network.get(); }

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
  static constinit thread_local Endpoint* own = nullptr;
  if (own != nullptr) return *own;
  std::unique_lock guard(endpoints->mutex);
  const bool is_first = !std::exchange(endpoints->is_main_dealt, true);
  guard.unlock();
  return *(own = is_first ? main_endpoint : &deal_endpoint());
}

}  // namespace isomer::transport
