// A context: a stream of one-sided operations that is ordered and completed apart from others. It
// carries those that loads and stores cannot, by active messages or by a card's RDMA.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "diagnostics/statistics.hpp"
#include "platform/copy.hpp"
#include "platform/cpu.hpp"
#include "rma/atomic.hpp"
#include "rma/origin.hpp"
#include "rma/rdma_stream.hpp"
#include "rma/window_keys.hpp"

namespace isomer::rma {

/// When the program may change a put's source.
enum class Reuse { on_return, after_quiet };

/// Whether a signal or a notification is about to follow an operation.
enum class Next { anything, signal };

/// When a fetched value may be read.
enum class Ready { on_return, after_quiet };

/// What a completion waits for. `fetched_values` includes the sources that are still in use.
enum class Depth { fetched_values, everything };

inline statistics::Path message_path(ProcessId process) noexcept {
  return processes::is_local(process) ? statistics::Path::inbox : statistics::Path::network;
}

inline bool every_process(ProcessId /*process*/) noexcept { return true; }

inline auto only(ProcessId process) noexcept {
  return [process](ProcessId other) { return other == process; };
}

/// A place in another process's symmetric or exposed memory.
struct Remote {
  ProcessId process;
  symmetric::Place place;
};

/// Arguments have been checked, and sources may be reused on return unless `Reuse` says otherwise.
/// Calls take the lock that they need, and may wait. Any number of threads may share a context, and
/// contexts share no written cache line. Its constructor is constant, so a face may keep one as a
/// global.
class alignas(false_sharing_range) Context {
 public:
  /// Which endpoint it uses. That is settled at its first operation that needs one.
  using ChooseEndpoint = transport::Endpoint& (*)();

  /// Null chooses the main endpoint.
  constexpr explicit Context(ChooseEndpoint choose = nullptr) noexcept : choose_endpoint_(choose) {}
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  void settle_endpoint() { state(); }

  /// For a window's, before its first operation. `keys` outlives it.
  void use_keys(const WindowKeys* keys) noexcept { window_keys_ = keys; }

  /// Gives back what a complete context holds. Its owner calls this before it drops the context or
  /// detaches from the runtime; there is no destructor, since peers are served during `exit`.
  void reset() noexcept;

  // Raising the count needs no order: a thread must see only its own operations, and those that it
  // has synchronised with. Acquire: another thread may have just completed ours.
  bool has_outstanding(Depth depth = Depth::everything) const noexcept {
    const int count = outstanding_.load(std::memory_order_acquire);
    return depth == Depth::everything ? count != 0 : count >= has_values_to_come;
  }

  /// For checks: 1 makes the next quiet take its slow path whatever is outstanding, and -1 undoes
  /// it.
  void count_as_outstanding(int change) noexcept { outstanding_ += change; }

  /// For delayed operations: from now on its fences and quiets take their slow paths.
  void note_delays() noexcept { outstanding_ |= has_delays; }

  /// These two say which way they took.
  [[gnu::always_inline]] statistics::Path put(Remote to, ConstBytes data,
                                              Reuse reuse = Reuse::on_return,
                                              Next next = Next::anything) {
    State& own = state();
    if (data.size() > transport::max_payload || own.rdma) {
      return transfer(Direction::put, to, {const_cast<std::byte*>(data.data()), data.size()},
                      reuse == Reuse::on_return, next);
    }
    post_request(own, to.process, transport::HandlerId::rma_request,
                 PutRequest{RequestKind::put, to.place}, data);
    return message_path(to.process);
  }
  statistics::Path get(Bytes into, Remote from, Ready ready, Next next = Next::anything) {
    return transfer(Direction::get, from, into, ready == Ready::on_return, next);
  }

  /// `previous` is null if the word's previous value is not wanted.
  void atomic(Remote word, const Atomic& atomic, void* previous, Ready ready);

  /// `first` is the first block.
  void put_strided(Remote first, const std::byte* source, Strides strides);
  void get_strided(std::byte* into, Remote first, Strides strides);

  /// An active message for another layer's handler, which follows the operations before it and is
  /// completed as they are.
  template <class Header>
  [[gnu::always_inline]] void post(ProcessId process, transport::HandlerId handler,
                                   const Header& header, ConstBytes payload) {
    post_request(state(), process, handler, header, payload);
  }

  /// The same, for a handler that gives a reply, which fills `into`.
  void ask(ProcessId process, transport::HandlerId handler, ConstBytes header, ConstBytes payload,
           Bytes into, Ready ready);

  /// Calls `done` once `process` has carried out what it has been given so far.
  void call_when_handled(ProcessId process, Callback& done);

  /// At each process, what this context has been given takes effect before what it is given next,
  /// even if that is a store.
  void order();

  /// Whatever its endpoint posts to the selected processes from now on, by this context or not,
  /// follows this context's operations.
  void order_all_messages_behind(const ProcessFilter& selects);

  /// Waits for what is outstanding now at the processes that `selects` is true of.
  void complete(const ProcessFilter& selects, Depth depth = Depth::everything);

 private:
  // What `outstanding_` holds while there are operations, and besides while some of those fetch.
  static constexpr int has_operations = 1;
  static constexpr int has_delays = 1 << 4;
  static constexpr int has_values_to_come = 1 << 8;

  /// A process that only ever sends still serves its peers this often.
  static constexpr unsigned operations_between_polls = 1024;

  /// On this node a later request may be handled while a reply is on its way, so both count.
  struct Outstanding {
    bool is_complete() const noexcept { return !last.is_pending() && !last_fetch.is_pending(); }

    ProcessId process = 0;
    CounterValue last;        // empty unless it is among `State::open`
    CounterValue last_fetch;  // empty if there has been none
  };

  struct alignas(false_sharing_range) State {
    ProgressEngine& engine;
    Origin& origin;
    std::unique_ptr<RdmaStream> rdma;  // null unless the job uses RDMA

    // Guarded by the engine's lock.
    SparseMap<Outstanding> by_process{};
    std::vector<Outstanding*> open{};
    int share = 0;  // of `outstanding_`
    unsigned until_poll = operations_between_polls;

    /// Relaxed: as when `outstanding_` is raised.
    std::atomic<bool> has_open_on_node{false};
  };

  /// Acquire: threads that share a context may race to make its state.
  [[gnu::always_inline]] State& state() {
    State* const made = state_.load(std::memory_order_acquire);
    return made != nullptr ? *made : make_state();
  }
  State& make_state();

  /// Under the lock: notes a request that has left.
  [[gnu::always_inline]] void track(State& state, ProcessId process, CounterValue request) {
    Outstanding& outstanding = state.by_process[process];
    if (!outstanding.last) open(state, outstanding, process);
    outstanding.last = request;
  }
  void open(State& state, Outstanding& outstanding, ProcessId process);

  /// The first attempt is inline, and anything unusual is left to `issue`.
  template <class Header>
  [[gnu::always_inline]] void post_request(State& own, ProcessId process,
                                           transport::HandlerId handler, Header header,
                                           ConstBytes payload) {
    {
      const BiasedLock::Guard guard(own.engine.lock);
      if (own.until_poll != 0 && (!own.rdma || processes::is_local(process))) [[likely]] {
        if (const CounterValue request = own.origin.try_post(
                {{process}, handler, bytes_of(header), payload, true})) [[likely]] {
          --own.until_poll;
          return track(own, process, request);
        }
      }
    }
    issue({{process}, handler, bytes_of(header), payload, true}, nullptr, Ready::after_quiet);
  }

  CounterValue issue(transport::ActiveMessage request, const Destination* reply, Ready ready);
  void wait_for(CounterValue request);
  void put_by_messages(Remote to, ConstBytes data);
  void get_by_messages(Bytes into, Remote from, Ready ready);
  void set_share(State& state, int share) noexcept;
  void forget_completed(State& state);

  // These are in context_rdma.cpp. A caller that `waits` needs the local bytes on return.
  enum class Direction { put, get };
  statistics::Path transfer(Direction direction, Remote start, Bytes local, bool waits, Next next);
  bool choose_rdma(State& own, ProcessId process, std::size_t size, Next next);
  RdmaStream::Key key_for(State& own, Remote start, std::size_t size);
  bool try_rdma(State& own, Direction direction, Remote start, Bytes local, bool waits);
  static bool try_call_after_flush(State& own, ProcessId process, Callback& done);

  std::atomic<int> outstanding_{0};
  std::atomic<State*> state_{nullptr};
  ChooseEndpoint choose_endpoint_;
  const WindowKeys* window_keys_ = nullptr;
};

/// A round trip on the main endpoint: returns once all that `process` had posted to it is handled.
void hear_from(ProcessId process);

}  // namespace isomer::rma
