// Non-blocking sends and receives, and their requests.
#pragma once

#include <utility>

#include "mpi/point_to_point/transfer.hpp"
#include "mpi/requests/pooled_request.hpp"
#include "mpi_device/receive.hpp"
#include "mpi_device/send.hpp"

namespace isomer::mpi {

class ReceiveRequest final : public PooledRequest<ReceiveRequest> {
 public:
  ReceiveRequest(const Incoming& message, Ref<const Datatype> type) noexcept
      : PooledRequest(&receive_),
        communicator_(message.communicator),
        type_(std::move(type)),
        receive_(message.pattern, message.into) {}

  device::Receive& receive() noexcept { return receive_; }

  [[gnu::always_inline]] void report(MPI_Status* status) const override {
    report_receive(*communicator_, receive_, status);
  }

  void cancel() override { device::cancel(receive_); }
  const device::Receive* reception() const noexcept override { return &receive_; }

 private:
  Ref<const Communicator> communicator_;
  Ref<const Datatype> type_;
  device::Receive receive_;
};

MPI_Request start_send_with_request(const device::Outgoing& message, MPI_Datatype type,
                                    device::Mode mode);

[[gnu::always_inline]] inline MPI_Request start_send(const device::Outgoing& message,
                                                     MPI_Datatype type, device::Mode mode) {
  if (message.receiver == MPI_PROC_NULL ||
      (mode == device::Mode::standard &&
       device::try_send(message, device::Departure::may_coalesce))) [[likely]] {
    return ready_send->handle();
  }
  return start_send_with_request(
      {message.receiver, message.envelope, message.data, message.signature}, type, mode);
}

[[gnu::always_inline]] inline MPI_Request start_receive(const Incoming& message) {
  if (message.is_from_nobody()) return ready_null_receive->handle();
  Ref<const Datatype> layout_owner = owner_of_layout(message.into, message.type);
  const ProgressGuard guard;
  auto* const request =
      new (ReceiveRequest::room()) ReceiveRequest(message, std::move(layout_owner));
  device::start_locked(request->receive());
  return request->handle();
}

/// Receives a message that a matched probe has claimed.
MPI_Request start_receive(const Incoming& message, device::Message& claimed);

}  // namespace isomer::mpi
