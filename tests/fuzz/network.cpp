// The input reaches a rank from the network, and goes to the real handlers. What they send is
// dropped. Each buffer is an allocation of its own, so that AddressSanitizer guards it.
#include "fuzz/network.hpp"

#include <deque>
#include <map>
#include <optional>

#include "job/job.hpp"
#include "mpi_device/device.hpp"
#include "mpi_device/receive.hpp"
#include "mpi_device/windows/target_side.hpp"
#include "rma/origin.hpp"
#include "transport/ucx/batch.hpp"

namespace fuzz::network {
namespace {

using namespace isomer;
using Memory = std::vector<std::byte>;
using matching::any_source;
using matching::any_tag;

class DeadEnd final : public transport::Transport {
  bool try_send(const transport::ActiveMessage& message) override {
    Memory payload(message.payload.size);
    message.payload.pack(payload.data());
    if (message.payload_released != nullptr) message.payload_released->increment();
    return true;
  }
  bool poll() override { return false; }
};

/// What lasts from one input to the next: a job of one rank, with no launcher.
struct Process {
  Process() {
    job::join();
    job::meet();
    arena::open_with_job();
    symmetric::expose(std::to_array<symmetric::Region>(
        {{heap_memory, symmetric::Access::write}, {constant_memory, symmetric::Access::read}}));
    device::reduction_named = [](std::uint16_t operation, std::uint16_t type) {
      if (operation != 0 || type > 1) fail("refused an unknown reduction");
      return type == 0 ? layout::reduction_for<long>(layout::Operation::sum)
                       : layout::reduction_for<short>(layout::Operation::sum);
    };
  }

  Memory heap_memory = Memory(memory_size);
  Memory constant_memory = Memory(memory_size);
};

/// A rank with something under way for every handler.
class Rank {
 public:
  Rank() {
    endpoint_->attach(network_);
    rma::start_pulls();
    device::start();
    windows_.emplace_back(new_memory(), false);
    windows_.emplace_back(new_memory(), true);
    windows_.emplace_back(std::nullopt, true);
    windows_.back().attach(writable_bytes_of(first_attached));
    windows_.back().attach(writable_bytes_of(second_attached));
    receive({0, peer, early_tag});
    receive({0, any_source, early_tag});
    receive({1, peer, any_tag});

    const ProgressGuard guard;
    transport::set_handler(transport::HandlerId::rma_request, rma::serve_request);
    rma::offer(peer, layout::Buffer::of(new_memory()), false, done_);
    const auto kind = rma::RequestKind::get;
    const transport::ActiveMessage question{
        {peer}, transport::HandlerId::rma_request, bytes_of(kind)};
    rma::origin_of(*endpoint_).try_ask(question, {new_memory().data(), {8}});
    rma::origin_of(*endpoint_).try_ask(question, {new_memory().data(), {8, 2, memory_size - 8}});
    expectation_.key = {0, any_source, early_tag};
    expectation_.missing = 2;
    expectation_.done = &done_;
    windows_.front().notifications().expect(expectation_);
  }

  ~Rank() {
    {
      const ProgressGuard guard;
      for (device::Receive& receive : receives_) {
        const bool is_pulling = receive.stage == device::Receive::Stage::matched;
        if (is_pulling && !receive.is_complete()) receive.on_complete();
      }
    }
    device::flush();
    device::drain();
    device::stop();
    windows_.clear();
    endpoint_.reset();
    rma::stop_pulls();
    rma::forget_origins();
  }

  Rank(const Rank&) = delete;
  Rank& operator=(const Rank&) = delete;

  /// As the UCX transport does.
  void take(ConstBytes batch) {
    const ProgressGuard guard;
    const auto header = transport::take_batch_header(batch, password);
    if (!header || header->sender.rank <= 0) return;
    const transport::Address sender{header->sender.rank,
                                    static_cast<std::uint8_t>(header->senders_endpoint)};
    orders_[sender.key()].arrive(header->number, batch, [&](ConstBytes records) {
      transport::for_each_record(records, [&](transport::RecordHeader record, ConstBytes message) {
        const auto id = static_cast<transport::HandlerId>(record.handler);
        if (record.kind != transport::RecordHeader::Kind::message || is_trusted(id, message))
          return;
        // Not by `deliver`, which ends the job when a handler refuses a message.
        if (const transport::Handler handler = endpoint_->dispatcher().handler(id)) {
          handler(sender, Memory(message.begin(), message.end()));
        }
      });
    });
    main_engine.poll_sources();
  }

  /// Asks, with every shape of pattern, for what has come unexpected.
  void catch_up() {
    for (const int source : {peer, any_source}) {
      for (const int tag : {late_tag, any_tag}) {
        const matching::Key pattern{0, source, tag};
        receive(pattern);
        const ProgressGuard guard;
        matching::Key taken = pattern;
        windows_.front().notifications().try_take(pattern, taken);
        require(pattern.matches(taken), "a notification fits its pattern");
      }
    }
  }

 private:
  /// The token of these packets may be an address: see docs/network.md.
  static bool is_trusted(transport::HandlerId id, ConstBytes message) {
    using Kind = device::Packet::Kind;
    if (id != transport::HandlerId::device || message.size() < device::Packet::wire_size)
      return false;
    const auto kind = load_unaligned<Kind>(&message[offsetof(device::Packet, kind)]);
    return kind == Kind::matched || kind == Kind::discarded;
  }

  Bytes new_memory() { return memories_.emplace_back(memory_size); }

  void receive(const matching::Key& pattern) {
    device::start(receives_.emplace_back(pattern, layout::Buffer::of(new_memory())));
  }

  DeadEnd network_;
  std::optional<transport::Endpoint> endpoint_{std::in_place, 0, main_engine};
  std::map<std::int64_t, transport::BatchOrder> orders_;
  std::deque<Memory> memories_;
  std::deque<device::TargetSide> windows_;
  std::deque<device::Receive> receives_;
  notify::Expectation expectation_;
  CountingCallback done_;
};

void take_batches(std::string_view input) {
  static Process& process = *new Process;
  Rank rank;
  for (ConstBytes rest = bytes_at(input.data(), input.size()); rest.size() > sizeof(BatchSize);) {
    const std::size_t claimed = transport::take_header<BatchSize>(rest);
    const ConstBytes batch = rest.first(std::min(claimed, rest.size()));
    rank.take(Memory(batch.begin(), batch.end()));
    require(process.constant_memory == Memory(memory_size), "constants stay as they are");
    rest = rest.subspan(batch.size());
  }
  rank.catch_up();
}

const Enrolment network_target({"network", take_batches, seeds});

}  // namespace
}  // namespace fuzz::network
