#include "mpi/tools/registrations.hpp"

#include <chrono>
#include <deque>
#include <mutex>
#include <thread>

#include "mpi/tools/handle_table.hpp"
#include "progress/engine.hpp"
#include "progress/program_tasks.hpp"
#include "util/immortal.hpp"

namespace isomer::mpi::tools {
namespace {

/// A registration that holds this many drops the next.
constexpr std::size_t most_queued_events = 4096;

struct EventCallback {
  MPI_T_event_cb_function* function;
  void* user_data;
};

struct Registration {
  explicit Registration(events::Type event_type) : type(event_type) {}

  /// That of the lowest level which is safe enough, or null.
  const EventCallback* callback_for(MPI_T_cb_safety required) const noexcept {
    const auto found = callbacks.lower_bound(required);
    return found != callbacks.end() ? &found->second : nullptr;
  }

  bool try_to_queue(const EventInstance& event) noexcept try {
    if (callbacks.empty() || queue.size() == most_queued_events) return false;
    queue.push_back(event);
    return true;
  } catch (const std::bad_alloc&) {
    return false;
  }

  events::Type type;
  std::map<MPI_T_cb_safety, EventCallback> callbacks;
  std::deque<EventInstance> queue;

  MPI_T_event_dropped_cb_function* on_drop = nullptr;
  MPI_Count dropped = 0;  // since `on_drop` was last called

  bool is_freed = false;  // it takes no more events, and goes once its queue is delivered
  MPI_T_event_free_cb_function* on_free = nullptr;
  void* data_for_free = nullptr;
};

/// Its mutex is taken under the progress lock, so its holder takes no other, and lets go of it to
/// run a callback. Any registration may be gone afterwards.
struct Registry {
  std::mutex mutex;
  HandleTable<MPI_T_event_registration, Registration> registrations;
  bool task_is_deferred = false;
  std::thread::id deliverer;  // or no thread's
  MPI_T_event_instance current_handle = nullptr;
  EventInstance current_event{};
};
Immortal<Registry> registry;

using RegistryLock = std::unique_lock<std::mutex>;

Registration& live_registration(MPI_T_event_registration handle) {
  Registration& registration = registry->registrations.at(handle);
  if (registration.is_freed) refuse(MPI_T_ERR_INVALID_HANDLE);
  return registration;
}

template <class Function, class... Arguments>
void call_unlocked(RegistryLock& lock, Function* function, Arguments... arguments) {
  lock.unlock();
  if (function != nullptr) function(arguments...);
  lock.lock();
}

/// Makes the next call that is due, if any. Events after `until` wait, or busy threads could keep
/// this one here for ever.
bool make_one_callback(RegistryLock& lock, MPI_T_cb_safety safety, MPI_Count until) {
  for (auto& [handle, registration] : registry->registrations) {
    const EventCallback* const callback = registration.callback_for(safety);
    auto& queue = registration.queue;
    const bool has_event =
        !queue.empty() && (queue.front().timestamp <= until || registration.is_freed);
    if (callback != nullptr && registration.dropped != 0 && (has_event || queue.empty())) {
      // The standard wants a loss reported before any later event.
      call_unlocked(lock, registration.on_drop, std::exchange(registration.dropped, 0), handle,
                    event_source, safety, callback->user_data);
    } else if (callback != nullptr && has_event) {
      registry->current_event = queue.front();
      registry->current_handle = fresh_handle<MPI_T_event_instance>();
      queue.pop_front();
      call_unlocked(lock, callback->function, registry->current_handle, handle, safety,
                    callback->user_data);
      registry->current_handle = nullptr;
    } else if (registration.is_freed) {
      MPI_T_event_registration freed = handle;
      auto* const on_free = registration.on_free;
      void* const user_data = registration.data_for_free;
      registry->registrations.remove(freed);
      call_unlocked(lock, on_free, freed, safety, user_data);
    } else {
      continue;
    }
    return true;
  }
  return false;
}

/// False if somebody is delivering already, perhaps this very thread.
bool try_to_deliver(RegistryLock& lock, MPI_T_cb_safety safety) noexcept {
  if (registry->deliverer != std::thread::id()) return false;
  registry->deliverer = std::this_thread::get_id();
  const MPI_Count until = event_clock_now();
  while (make_one_callback(lock, safety, until)) continue;
  registry->deliverer = {};
  return true;
}

class EventDelivery final : public ProgramTask {
 public:
  /// Under the progress lock and the registry's.
  void defer() noexcept try {
    // The end of MPI forgets all tasks, ours among them.
    if (registry->task_is_deferred && has_program_tasks.load(std::memory_order_relaxed)) return;
    defer_to_program(*this);
    registry->task_is_deferred = true;
  } catch (const std::bad_alloc&) {
    // The next event tries again.
  }

  bool run() override {
    RegistryLock lock(registry->mutex);
    registry->task_is_deferred = false;
    if (try_to_deliver(lock, MPI_T_CB_REQUIRE_MPI_RESTRICTED)) return true;
    lock.unlock();
    const ProgressGuard guard;
    const RegistryLock again(registry->mutex);
    defer();
    return false;
  }
};
Immortal<EventDelivery> event_delivery;

void queue_event(events::Type type, const events::Values& values) noexcept {
  const std::lock_guard guard(registry->mutex);
  for (auto& [handle, registration] : registry->registrations) {
    if (registration.type != type || registration.is_freed) continue;
    const bool is_queued = registration.try_to_queue({type, event_clock_now(), values});
    if (!is_queued && registration.on_drop != nullptr) ++registration.dropped;
    event_delivery->defer();
  }
}

}  // namespace

MPI_Count event_clock_now() noexcept {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

MPI_T_event_registration add_registration(events::Type type) {
  const std::lock_guard guard(registry->mutex);
  events::listener = queue_event;
  return registry->registrations.add(Registration(type));
}

void check_registration(MPI_T_event_registration handle) {
  const std::lock_guard guard(registry->mutex);
  live_registration(handle);
}

void check_safety(MPI_T_cb_safety safety) {
  if (safety != MPI_T_CB_REQUIRE_NONE && safety != MPI_T_CB_REQUIRE_MPI_RESTRICTED &&
      safety != MPI_T_CB_REQUIRE_THREAD_SAFE && safety != MPI_T_CB_REQUIRE_ASYNC_SIGNAL_SAFE) {
    refuse(MPI_T_ERR_INVALID);
  }
}

void set_event_callback(MPI_T_event_registration handle, MPI_T_cb_safety safety,
                        MPI_T_event_cb_function* function, void* user_data) {
  const std::lock_guard guard(registry->mutex);
  auto& callbacks = live_registration(handle).callbacks;
  check_safety(safety);
  if (function != nullptr) {
    callbacks[safety] = {function, user_data};
  } else {
    callbacks.erase(safety);
  }
}

void set_dropped_handler(MPI_T_event_registration handle,
                         MPI_T_event_dropped_cb_function* function) {
  const std::lock_guard guard(registry->mutex);
  Registration& registration = live_registration(handle);
  registration.on_drop = function;
  registration.dropped = 0;
}

void free_registration(MPI_T_event_registration handle, MPI_T_event_free_cb_function* function,
                       void* user_data) {
  RegistryLock lock(registry->mutex);
  Registration& registration = live_registration(handle);
  registration.is_freed = true;
  registration.on_free = function;
  registration.data_for_free = user_data;
  // A callback that frees a registration wants to hear no more of it.
  if (registry->deliverer == std::this_thread::get_id()) registration.callbacks.clear();
  try_to_deliver(lock, MPI_T_CB_REQUIRE_NONE);
}

EventInstance instance_of(MPI_T_event_instance handle) {
  const std::lock_guard guard(registry->mutex);
  if (handle == nullptr || handle != registry->current_handle) refuse(MPI_T_ERR_INVALID_HANDLE);
  return registry->current_event;
}

void deliver_events() noexcept {
  RegistryLock lock(registry->mutex);
  try_to_deliver(lock, MPI_T_CB_REQUIRE_NONE);
}

void forget_registrations() noexcept {
  const std::lock_guard guard(registry->mutex);
  events::listener = nullptr;
  registry->registrations.clear();
}

}  // namespace isomer::mpi::tools
