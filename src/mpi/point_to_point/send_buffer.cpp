#include "mpi/point_to_point/send_buffer.hpp"

#include <limits>
#include <set>

#include "mpi/errors/failure.hpp"
#include "mpi_device/send.hpp"
#include "rma/context.hpp"
#include "util/immortal.hpp"

namespace isomer::mpi {

BufferedSend SendBuffer::send(const Communicator& communicator, const device::Outgoing& message) {
  const std::size_t size = message.data.size;
  if (room_for(size) < size) {
    hear_from_receivers(size);
    if (const std::size_t room = room_for(size); room < size) {
      fail_on(communicator, MPI_ERR_BUFFER,
              "the message has {} bytes, but only {} of the attached buffer's {} are free", size,
              room, size_);
    }
  }
  return device::try_send(message) ? nullptr : hold(message);
}

std::uint64_t SendBuffer::mark() const noexcept {
  const ProgressGuard guard;
  return next_number_;
}

bool SendBuffer::is_flushed_to(std::uint64_t mark) noexcept {
  const ProgressGuard guard;
  while (!held_.empty() && held_.front()->send.is_complete()) {
    bytes_held_ -= held_.front()->copy.message().data.size;
    held_.pop_front();
  }
  return held_.empty() || held_.front()->number >= mark;
}

void SendBuffer::flush() {
  wait_until([this, until = mark()] { return is_flushed_to(until); });
}

/// Sweeps only if it must or the list has doubled, so that a send costs a constant on average.
std::size_t SendBuffer::room_for(std::size_t wanted) noexcept {
  const ProgressGuard guard;
  const auto room = [this]() -> std::size_t {
    if (address_ == MPI_BUFFER_AUTOMATIC) return std::numeric_limits<std::size_t>::max();
    return bytes_held_ < size_ ? size_ - bytes_held_ : 0;  // racing threads may overdraw
  };
  if (room() < wanted || held_.size() >= next_sweep_at_) sweep();
  return room();
}

/// The program may know that its messages have been received before word of that has come here.
void SendBuffer::hear_from_receivers(std::size_t wanted) {
  std::set<int> receivers;
  {
    const ProgressGuard guard;
    for (const auto& held : held_) receivers.insert(held->copy.message().receiver);
  }
  for (const int rank : receivers) {
    rma::hear_from(rank);
    progress();  // a send ends in the poll after the one that released its data
    if (room_for(wanted) >= wanted) return;
  }
}

BufferedSend SendBuffer::hold(const device::Outgoing& message) {
  const auto held = std::make_shared<Held>(message);
  std::list<std::shared_ptr<Held>> fresh{held};
  device::start(held->send);
  const ProgressGuard guard;
  held->number = next_number_++;
  bytes_held_ += message.data.size;
  held_.splice(held_.end(), fresh);
  return {held, &held->send};
}

void SendBuffer::sweep() noexcept {
  held_.remove_if([this](const std::shared_ptr<Held>& held) {
    if (!held->send.is_complete()) return false;
    bytes_held_ -= held->copy.message().data.size;
    return true;
  });
  next_sweep_at_ = 2 * held_.size();
}

std::shared_ptr<SendBuffer>& process_send_buffer() noexcept {
  // A program that exits without MPI_Finalize must not wait for a flush.
  static Immortal<std::shared_ptr<SendBuffer>> buffer;
  return *buffer;
}

BufferedSend send_buffered(Communicator& communicator, const device::Outgoing& message) {
  if (message.receiver == MPI_PROC_NULL) return nullptr;
  SendBuffer* buffer = communicator.send_buffer().get();
  if (buffer == nullptr && communicator.session())
    buffer = communicator.session()->send_buffer().get();
  if (buffer == nullptr) buffer = process_send_buffer().get();
  if (buffer == nullptr) {
    fail_on(communicator, MPI_ERR_BUFFER,
            "a buffered send needs a buffer, and none is attached (see MPI_Buffer_attach)");
  }
  return buffer->send(communicator, message);
}

}  // namespace isomer::mpi
