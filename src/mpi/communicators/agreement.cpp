#include "mpi/communicators/agreement.hpp"

#include <algorithm>
#include <bit>

#include "collectives/collectives.hpp"
#include "mpi/checks/collective_arguments.hpp"
#include "mpi_device/receive.hpp"
#include "mpi_device/send.hpp"

namespace isomer::mpi {

device::Outgoing Courier::to(int rank, ConstBytes data) const noexcept {
  return {rank, from(processes::self()), layout::Buffer::of(data)};
}

void Courier::trade(int rank, ConstBytes own, Bytes theirs) const {
  device::Receive receive(from(rank), layout::Buffer::of(theirs));
  device::start(receive);
  device::send_and_wait(to(rank, own), device::Mode::standard);
  receive.wait();
}

std::vector<int> all_ranks(const Communicator::Members& members) {
  std::vector<int> ranks = members.local;
  const bool remote_leads = !members.remote.empty() && members.remote.front() < ranks.front();
  ranks.insert(remote_leads ? ranks.begin() : ranks.end(), members.remote.begin(),
               members.remote.end());
  return ranks;
}

Agreement::Agreement(const Courier& courier, Communicator& child)
    : courier_(courier),
      child_(child),
      ranks_(all_ranks({child.local_ranks(), child.remote_ranks()})),
      own_(
          static_cast<std::size_t>(std::ranges::find(ranks_, processes::self()) - ranks_.begin())) {
  if (own_ == 0) {
    context_ = new_context();
    pass_on();
  } else {
    const int parent = ranks_[own_ - std::bit_floor(own_)];
    device::start(
        receive_.emplace(courier_.from(parent), layout::Buffer::of(writable_bytes_of(context_))));
  }
}

void Agreement::pass_on() {
  for (std::size_t step = std::bit_ceil(own_ + 1); own_ + step < ranks_.size(); step *= 2) {
    const device::Outgoing message = courier_.to(ranks_[own_ + step], bytes_of(context_));
    if (device::try_send(message)) continue;
    device::start(sends_.emplace_front(message, device::Mode::standard));
  }
  send_held_messages();
}

bool Agreement::advance() {
  if (receive_) {
    if (!receive_->is_complete()) return false;
    receive_.reset();
    pass_on();
  }
  sends_.remove_if([](const device::Send& send) { return send.is_complete(); });
  if (!sends_.empty()) return false;
  child_->identify(context_);
  return true;
}

void Agreement::wait() {
  while (!advance()) {
    if (receive_) {
      receive_->wait();
    } else {
      sends_.front().wait();
    }
  }
}

void gather_from_both_groups(Communicator& among, ConstBytes own, Bytes all) {
  if (checks::enabled) announce::call(among);
  collectives::allgather(among.group(), own, all.data());
  if (!among.is_inter()) return;
  const std::size_t local_size = own.size() * among.local_ranks().size();
  const Courier courier(among);
  if (among.rank() == 0) {
    courier.trade(among.process_of(0), all.first(local_size), all.subspan(local_size));
  }
  collectives::broadcast(among.group(), all.subspan(local_size), 0);
}

}  // namespace isomer::mpi
