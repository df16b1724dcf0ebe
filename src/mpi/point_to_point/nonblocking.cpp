#include "mpi/point_to_point/nonblocking.hpp"

#include "mpi_device/cancellation.hpp"

namespace isomer::mpi {
namespace {

class SendRequest final : public PooledRequest<SendRequest> {
 public:
  SendRequest(const device::Outgoing& message, device::Mode mode, Ref<const Datatype> type) noexcept
      : PooledRequest(&send_), type_(std::move(type)), send_(message, mode) {}

  device::Send& send() noexcept { return send_; }

  void report(MPI_Status* status) const override { report_send(send_, status); }
  void cancel() override { device::cancel(send_); }

 private:
  Ref<const Datatype> type_;
  device::Send send_;
};

template <class Final, class... Args>
Final& make_request(Args&&... args) {
  const ProgressGuard guard;
  return *new (Final::room()) Final(std::forward<Args>(args)...);
}

}  // namespace

MPI_Request start_send_with_request(const device::Outgoing& message, MPI_Datatype type,
                                    device::Mode mode) {
  auto& request = make_request<SendRequest>(message, mode, owner_of_layout(message.data, type));
  device::start(request.send());
  return request.handle();
}

MPI_Request start_receive(const Incoming& message, device::Message& claimed) {
  auto& request =
      make_request<ReceiveRequest>(message, owner_of_layout(message.into, message.type));
  device::start(request.receive(), claimed);
  return request.handle();
}

}  // namespace isomer::mpi
