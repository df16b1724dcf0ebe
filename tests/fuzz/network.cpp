// The input reaches a rank from the network, and goes to the real handlers. What they send is
// dropped. Each buffer is an allocation of its own, so that AddressSanitizer guards it.
#include "fuzz/network.hpp"

#include <deque>
#include <map>
#include <optional>

#include "collectives/mail.hpp"
#include "job/job.hpp"
#include "mpi_device/device.hpp"
#include "mpi_device/receive.hpp"
#include "mpi_device/windows/target_side.hpp"
#include "rma/access_origin.hpp"
#include "rma/network/batch.hpp"
#include "rma/node/transport.hpp"

namespace fuzz::network {
namespace {

using namespace isomer;
using Memory = std::vector<std::byte>;
using matching::any_source;
using matching::any_tag;

class DeadEnd final : public rma::Transport {
  std::byte* try_reserve(int /*rank*/, rma::Topic /*topic*/, std::size_t size) override {
    message_ = Memory(size);
    return message_.data();
  }
  void commit() override {}
  bool poll() override { return false; }

  Memory message_;
};

/// What lasts from one input to the next: a job of one rank, with no launcher.
struct Process {
  Process() {
    job::join();
    arena::open();
    node.emplace();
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
  std::optional<rma::NodeTransport> node;
};

/// A rank with something under way for every handler.
class Rank {
 public:
  explicit Rank(Process& process) {
    rma::open_channel(*process.node, &network_);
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
    early_mail_.receive(peer, new_memory());

    const ProgressGuard guard;
    rma::start_access();
    rma::offer(peer, layout::Buffer::of(new_memory()), false, done_);
    const auto kind = rma::AccessKind::get;
    const rma::Letter question{peer, rma::Topic::access, bytes_of(kind)};
    rma::shared_origin().try_ask(question, {new_memory().data(), {8}});
    rma::shared_origin().try_ask(question, {new_memory().data(), {8, 2, memory_size - 8}});
    expectation_.key = {0, any_source, early_tag};
    expectation_.missing = 2;
    expectation_.done = &done_;
    windows_.front().mailbox().expect(expectation_);
  }

  ~Rank() {
    {
      const ProgressGuard guard;
      for (device::Receive& receive : receives_) {
        const bool is_pulling = receive.stage == device::Receive::Stage::matched;
        if (is_pulling && !receive.is_complete()) receive.on_transferred();
      }
      collectives::Mail::forget_all();
    }
    device::flush();
    device::stop();
    windows_.clear();
    rma::stop_access();
    rma::stop_pulls();
    rma::close_channel();
  }

  Rank(const Rank&) = delete;
  Rank& operator=(const Rank&) = delete;

  /// As a link does.
  void take(ConstBytes batch) {
    const ProgressGuard guard;
    const auto header = rma::take_batch_header(batch, password);
    if (!header) return;
    orders_[header->sender].arrive(header->number, batch, [&](ConstBytes records) {
      rma::for_each_record(records, [&](rma::RecordHeader record, ConstBytes message) {
        const auto topic = static_cast<rma::Topic>(record.topic);
        if (record.kind != rma::RecordHeader::Kind::message || is_trusted(topic, message)) return;
        // Not by `rma::deliver`, which ends the job when a handler refuses a message.
        if (const rma::Handler handler = rma::handlers[record.topic]) {
          handler(header->sender, Memory(message.begin(), message.end()));
        }
      });
    });
    poll_sources();
  }

  /// Asks, with every shape of pattern, for what has come unexpected.
  void catch_up() {
    late_mail_.receive(peer, new_memory());
    for (const int source : {peer, any_source}) {
      for (const int tag : {late_tag, any_tag}) {
        const matching::Key pattern{0, source, tag};
        receive(pattern);
        const ProgressGuard guard;
        matching::Key taken = pattern;
        windows_.front().mailbox().try_take(pattern, taken);
        require(pattern.matches(taken), "a notification fits its pattern");
      }
    }
  }

 private:
  /// The token of this packet is an address: see docs/network.md.
  static bool is_trusted(rma::Topic topic, ConstBytes message) {
    return (topic == rma::Topic::device || topic == rma::Topic::device_control) &&
           message.size() >= sizeof(device::Packet) &&
           load_unaligned<device::Packet>(message.data()).kind == device::Packet::Kind::matched;
  }

  Bytes new_memory() { return memories_.emplace_back(memory_size); }

  void receive(const matching::Key& pattern) {
    device::start(receives_.emplace_back(pattern, layout::Buffer::of(new_memory())));
  }

  DeadEnd network_;
  std::map<int, rma::BatchOrder> orders_;
  std::deque<Memory> memories_;
  std::deque<device::TargetSide> windows_;
  std::deque<device::Receive> receives_;
  collectives::Mail early_mail_{early_group};
  collectives::Mail late_mail_{late_group};
  notify::Expectation expectation_;
  rma::CompletionFlag done_;
};

void take_batches(std::string_view input) {
  static Process& process = *new Process;
  Rank rank(process);
  for (ConstBytes rest = bytes_at(input.data(), input.size()); rest.size() > sizeof(BatchSize);) {
    const std::size_t claimed = rma::take_header<BatchSize>(rest);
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
