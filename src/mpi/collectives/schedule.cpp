#include "mpi/collectives/schedule.hpp"

#include <algorithm>
#include <utility>

#include "checks/collectives.hpp"
#include "mpi_device/receive.hpp"
#include "mpi_device/send.hpp"

namespace isomer::mpi {

void Schedule::send(int rank, const layout::Buffer& data) {
  steps_.push_back({.action = Action::send, .rank = rank, .from = data});
}

void Schedule::receive(int rank, const layout::Buffer& into, Fit fit) {
  steps_.push_back({.action = Action::receive, .fit = fit, .rank = rank, .to = into});
}

void Schedule::copy(const layout::Buffer& to, const layout::Buffer& from) {
  if (from.size == 0 || (to.origin == from.origin && to.layout == from.layout)) return;
  steps_.push_back({.action = Action::copy, .from = from, .to = to});
}

void Schedule::combine(const layout::Buffer& left, const layout::Buffer& right,
                       const layout::Buffer& out) {
  if (out.size == 0) return;
  steps_.push_back({.action = Action::combine, .from = left, .to = out, .right = right.origin});
}

void Schedule::end_round() { steps_.emplace_back(); }

layout::Buffer Schedule::temporary(std::size_t size) {
  if (size == 0) return {};
  return {temporaries_.emplace_back(std::make_unique_for_overwrite<std::byte[]>(size)).get(), size};
}

void Schedule::keep(const Operand& operand) {
  if (operand.owner) types_.push_back(operand.owner);
}

void Schedule::keep(const Parts& parts) {
  types_.insert(types_.end(), parts.owners().begin(), parts.owners().end());
}

void Schedule::seal() {
  std::size_t width = 0;
  std::size_t widest = 0;
  for (const Step& step : steps_) {
    if (step.action == Action::end_round) width = 0;
    if (step.action == Action::send || step.action == Action::receive) ++width;
    widest = std::max(widest, width);
  }
  transfers_ = std::vector<Transfer>(widest);
  tag_ = comm_->next_collective_tag();
}

Schedule::Progress Schedule::advance() {
  Progress progress = Progress::stalled;
  while (finish_round()) {
    if (next_step_ == steps_.size()) {
      next_step_ = 0;
      send_held_messages();
      if (const auto misfit = std::exchange(misfit_, std::nullopt)) fail_misfit(*misfit);
      return Progress::done;
    }
    progress = Progress::advanced;
    while (next_step_ != steps_.size()) {
      const Step& step = steps_[next_step_++];
      if (step.action == Action::end_round) break;
      take(step);
    }
  }
  return progress;
}

void Schedule::take(const Step& step) {
  const ContextId context = comm_->context(Traffic::collective);
  if (step.action == Action::send) {
    const int self = comm_->group().rank_of(comm_->rank());
    const device::Outgoing message{step.rank, {context, self, tag_}, step.from};
    if (device::try_send(message)) return;
    device::start(
        transfers_[started_++].operation.emplace<device::Send>(message, device::Mode::standard));
  } else if (step.action == Action::receive) {
    Transfer& transfer = transfers_[started_++];
    transfer.fit = step.fit;
    device::start(transfer.operation.emplace<device::Receive>(device::Key{context, step.rank, tag_},
                                                              step.to));
  } else if (step.action == Action::copy) {
    layout::copy(step.to, step.from);
  } else if (combiner_) {
    const layout::Reduction reduction = combiner_->reduction();
    reduction(step.from.origin, step.right, step.to.origin, step.to.size / reduction.element_size);
  }
}

bool Schedule::finish_round() {
  for (; finished_ != started_; ++finished_) {
    const Transfer& transfer = transfers_[finished_];
    const auto* const receive = std::get_if<device::Receive>(&transfer.operation);
    if (receive == nullptr) {
      if (!std::get<device::Send>(transfer.operation).is_complete()) return false;
      continue;
    }
    if (!receive->is_complete()) return false;
    const std::size_t sent = receive->match.size;
    const std::size_t room = receive->into.size;
    if (!misfit_ && (sent > room || (sent < room && transfer.fit == Fit::exact))) {
      misfit_ = Misfit{receive->match.source, sent, room};
    }
  }
  started_ = finished_ = 0;
  return true;
}

void Schedule::fail_misfit(Misfit misfit) const {
  checks::await_verdict();
  fail_on(*comm_, misfit.sent > misfit.expected ? MPI_ERR_TRUNCATE : MPI_ERR_COUNT,
          "in a collective, rank {} of the job sent {} bytes where this rank expected {}",
          misfit.rank, misfit.sent, misfit.expected);
}

}  // namespace isomer::mpi
