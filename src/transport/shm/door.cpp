#include "transport/shm/door.hpp"

#include <array>

#include "job/job.hpp"
#include "platform/threads.hpp"
#include "transport/shm/control_block.hpp"

namespace isomer::transport {
namespace {

/// Comes with its sender's arena.
struct Greeting {
  processes::Identity identity;
  std::int64_t receivers_id;
  std::uint64_t arena_size;
};

void greet(const UnixConnection& connection, ProcessId process) {
  const Greeting own{processes::own_identity(), process, arena::own_size()};
  connection.send(bytes_of(own), std::array{arena::own_segment().descriptor()});
}

void note_departure(ProcessId guest) {
  // Acquire: pairs with `note_own_leaving`.
  if (control_block_of(guest).has_left.load(std::memory_order_acquire))
    return processes::note_leaving(guest, true);
  if (processes::excuse_loss(guest)) return;
  job::give_way_to_launcher();
  die("connection", processes::label_of(guest) + " has ended without calling MPI_Finalize");
}

}  // namespace

Door::Door(std::function<void(ProcessId)> on_mapped) : on_mapped_(std::move(on_mapped)) {
  thread_ = start_thread("door", [this] { run(); });
}

Door::~Door() {
  {
    const std::lock_guard guard(mutex_);
    is_stopping_ = true;
  }
  news_.signal();
  thread_.join();
}

void Door::take_arena(ProcessId process, ProcessId own_id_there, std::size_t size,
                      Descriptor arena) {
  const std::lock_guard guard(mutex_);
  if (arena::base_of(process) != nullptr) return;  // the two have called at once
  processes::note_own_id_at(process, own_id_there);
  arena::map_peer(process, Segment(std::move(arena)), size);
  on_mapped_(process);
}

void Door::keep(ProcessId process, UnixConnection connection) {
  const std::lock_guard guard(mutex_);
  if (!processes::is_guest(process)) return;
  guests_.try_emplace(process, std::move(connection));
  news_.signal();
}

void Door::call_at(ProcessId process, const Invitation& theirs) {
  // Between jobs one call at a time, or each side might keep a different connection.
  static std::mutex calling;
  const std::lock_guard one_at_a_time(calling);
  if (const std::lock_guard guard(mutex_); arena::base_of(process) != nullptr) return;
  UnixConnection connection(theirs, job::rank());
  greet(connection, process);
  Greeting answer{};
  std::vector<Descriptor> files = connection.receive(writable_bytes_of(answer));
  take_arena(process, static_cast<ProcessId>(answer.receivers_id), answer.arena_size,
             std::move(files.at(0)));
  keep(process, std::move(connection));
}

void Door::answer(UnixConnection caller) try {
  Greeting theirs{};
  std::vector<Descriptor> files = caller.receive(writable_bytes_of(theirs));
  const ProcessId process = processes::admit(theirs.identity);
  take_arena(process, static_cast<ProcessId>(theirs.receivers_id), theirs.arena_size,
             std::move(files.at(0)));
  greet(caller, process);
  keep(process, std::move(caller));
} catch (const Error& error) {  // the caller gets no answer, and fails its call
  report("connection", error.what());
}

void Door::run() {
  for (;;) {
    std::vector<pollfd> events;
    std::vector<ProcessId> watched;
    {
      const std::lock_guard guard(mutex_);
      if (is_stopping_) return;
      for (const auto& [guest, connection] : guests_) {
        watched.push_back(guest);
        events.push_back({connection.descriptor(), POLLIN, 0});
      }
    }
    events.push_back({news_.descriptor(), POLLIN, 0});
    for (const pollfd& event : listener_.events()) events.push_back(event);
    poll(events.data(), events.size(), -1);
    news_.clear();

    for (std::size_t index = 0; index < watched.size(); ++index) {
      if (events[index].revents == 0) continue;
      if (const std::lock_guard guard(mutex_); guests_.erase(watched[index]) == 0) continue;
      note_departure(watched[index]);
    }
    while (std::optional<UnixConnection> caller = listener_.try_accept())
      answer(std::move(*caller));
  }
}

}  // namespace isomer::transport
