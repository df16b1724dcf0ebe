// A context: a stream of one-sided operations that is ordered and completed apart from others. It
// carries those that loads and stores cannot, by active messages or by a card's RDMA.
#pragma once

#include <atomic>
#include <memory>
#include <vector>

#include "platform/copy.hpp"
#include "platform/cpu.hpp"
#include "rma/atomic.hpp"
#include "rma/origin.hpp"
#include "transport/network.hpp"

namespace isomer::rma {

using transport::ProcessFilter;

/// When a fetched value may be read.
enum class Ready { on_return, after_quiet };

/// What a completion waits for.
enum class Depth { fetched_values, everything };

inline bool every_process(ProcessId /*process*/) noexcept { return true; }

inline auto only(ProcessId process) noexcept {
  return [process](ProcessId other) { return other == process; };
}

/// A place in another process's symmetric or exposed memory.
struct Remote {
  ProcessId process;
  symmetric::Place place;
};

/// Arguments have been checked, and sources may be reused on return. Calls take the lock that they
/// need, and may wait. Any number of threads may share a context, and contexts share no written
/// cache line. Its constructor is constant, so a face may keep one as a global.
class alignas(false_sharing_range) Context {
 public:
  /// Which endpoint it uses. That is settled at its first operation that needs one.
  using ChooseEndpoint = transport::Endpoint& (*)();

  /// Null chooses the main endpoint.
  constexpr explicit Context(ChooseEndpoint choose = nullptr) noexcept : choose_endpoint_(choose) {}
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  void settle_endpoint() { state(); }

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

  [[gnu::always_inline]] void put(Remote to, ConstBytes data) {
    State& own = state();
    if (data.size() > transport::max_payload || own.rdma) return put_long_or_by_rdma(to, data);
    post_request(own, to.process, transport::HandlerId::rma_request,
                 PutRequest{RequestKind::put, to.place}, data);
  }
  void get(Bytes into, Remote from, Ready ready);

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
    State& own = state();
    if (own.rdma) [[unlikely]] {
      flush_rdma_to(process);
    }
    post_request(own, process, handler, header, payload);
  }

  /// The same, for a handler that gives a reply, which fills `into`.
  void ask(ProcessId process, transport::HandlerId handler, ConstBytes header, ConstBytes payload,
           Bytes into, Ready ready);

  /// Calls `done` once `process` has handled the messages sent to it so far.
  void call_when_handled(ProcessId process, Callback& done);

  /// At each process, what this context has been given takes effect before what it is given next,
  /// even if that is a store.
  void order();

  /// Waits for what is outstanding now at the processes that `selects` is true of.
  void complete(const ProcessFilter& selects, Depth depth = Depth::everything);

 private:
  // What `outstanding_` holds while there are operations, and besides while some of those fetch.
  static constexpr int has_operations = 1;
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
    std::unique_ptr<transport::RdmaQueue> rdma;  // null unless the job uses RDMA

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
      if (own.until_poll != 0) [[likely]] {
        if (const CounterValue request = own.origin.try_post(
                {{process}, handler, bytes_of(header), payload, true})) [[likely]] {
          --own.until_poll;
          return track(own, process, request);
        }
      }
    }
    issue({{process}, handler, bytes_of(header), payload, true}, nullptr, Ready::after_quiet);
  }

  CounterValue issue(const transport::ActiveMessage& request, const Destination* reply,
                     Ready ready);
  void wait_for(CounterValue request);
  void put_long_or_by_rdma(Remote to, ConstBytes data);
  void put_by_messages(Remote to, ConstBytes data);
  void get_by_messages(Bytes into, Remote from, Ready ready);
  template <class TryRdma, class ByMessages>
  void transfer(Remote start, std::size_t size, TryRdma try_rdma, ByMessages by_messages);
  void flush_rdma(const ProcessFilter& selects);
  void flush_rdma_to(ProcessId process);
  void set_share(State& state, int share) noexcept;
  void forget_completed(State& state);

  std::atomic<int> outstanding_{0};
  std::atomic<State*> state_{nullptr};
  ChooseEndpoint choose_endpoint_;
};

/// A round trip on the main endpoint: returns once all that `process` had posted to it is handled.
void hear_from(ProcessId process);

}  // namespace isomer::rma
