#include "collectives/transfers.hpp"

#include <utility>
#include <variant>

#include "checks/collectives.hpp"
#include "diagnostics/statistics.hpp"
#include "mpi_device/receive.hpp"
#include "mpi_device/send.hpp"
#include "util/immortal.hpp"
#include "util/object_pool.hpp"
#include "util/sparse_map.hpp"

namespace isomer::collectives {

struct Transfers::Transfer {
  std::variant<std::monostate, device::Send, device::Receive> operation;
  Fit fit = Fit::exact;
  Transfer* older = nullptr;
};

namespace {

/// A rank that only sends, as in a run of gathers, would otherwise fill a late receiver's memory
/// with short messages, which the device's budget does not limit. So one in so many is synchronous.
constexpr unsigned most_messages_ahead = 1024;

// Guarded by the progress lock.
ObjectPool<Transfers::Transfer, 256> spare_transfers;
Immortal<SparseMap<unsigned>> messages_sent;  // by receiver

}  // namespace

Transfers::Transfer& Transfers::add_transfer() {
  auto* const added = new (spare_transfers.take()) Transfer;
  added->older = std::exchange(newest_, added);
  return *added;
}

bool Transfers::send(const Step& step) {
  const device::Outgoing message{step.peer, envelope_.from(processes::self_at(step.peer)),
                                 step.from};
  const bool paces = ++(*messages_sent)[step.peer] % most_messages_ahead == 0;
  if (!paces && device::try_send_locked(message)) return false;
  auto& send = add_transfer().operation.emplace<device::Send>(
      message, paces ? device::Mode::synchronous : device::Mode::standard);
  send.owner_waits = on_each_ == nullptr;
  send.then_call(on_each_);
  device::start_locked(send);
  return true;
}

void Transfers::receive(const Step& step) {
  Transfer& transfer = add_transfer();
  transfer.fit = step.fit;
  auto& receive = transfer.operation.emplace<device::Receive>(envelope_.from(step.peer), step.to);
  receive.then_call(on_each_);
  device::start_locked(receive);
}

void Transfers::end_round() noexcept {
  while (newest_ != nullptr) {
    Transfer* const ended = std::exchange(newest_, newest_->older);
    if (const auto* const receive = std::get_if<device::Receive>(&ended->operation)) {
      check_size(receive->match.source, receive->match.size, receive->into.size, ended->fit);
    }
    ended->~Transfer();
    spare_transfers.give_back(ended);
  }
}

void Transfers::wait() const {
  for (const Transfer* transfer = newest_; transfer != nullptr; transfer = transfer->older) {
    if (const auto* const receive = std::get_if<device::Receive>(&transfer->operation))
      receive->wait();
    if (const auto* const send = std::get_if<device::Send>(&transfer->operation)) send->wait();
  }
}

void Transfers::fail_misfit(const Misfit& misfit) {
  checks::await_verdict();
  const auto& [sender, sent, expected, fit] = misfit;
  const std::string text =
      fit == Fit::exact
          ? fmt::format(
                "this rank is in a collective on {} bytes, but rank {} is in one on {} bytes",
                expected, sender, sent)
          : fmt::format("rank {} sent {} bytes where this rank expects {}", sender, sent, expected);
  if (sent > expected) throw Truncation(text);
  throw Shortfall(text);
}

void count_collective(const Envelope& envelope, std::size_t contribution) {
  if (!statistics::is_on()) return;
  statistics::count_in_group(facts_of_context(envelope.context).name, statistics::Kind::collective,
                             contribution);
}

}  // namespace isomer::collectives
