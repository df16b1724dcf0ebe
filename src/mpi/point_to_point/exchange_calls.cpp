// A send and a receive under one request.
#include <optional>

#include "mpi/calls/call.hpp"
#include "mpi/checks/watched_request.hpp"
#include "mpi/point_to_point/copied_message.hpp"
#include "mpi/point_to_point/nonblocking.hpp"
#include "mpi/point_to_point/poisoned_receive.hpp"
#include "mpi/requests/task_request.hpp"

namespace isomer::mpi {
namespace {

enum class Buffers { two, one };

class ExchangeRequest final : public TaskRequest {
 public:
  ExchangeRequest(const device::Outgoing& out, MPI_Datatype out_type, const Incoming& in,
                  Buffers buffers)
      : communicator_(in.communicator),
        out_type_(owner_of_layout(out.data, out_type)),
        in_type_(owner_of_layout(in.into, in.type)),
        copy_(buffers == Buffers::one ? std::optional<CopiedMessage>(out) : std::nullopt),
        send_(copy_ ? copy_->message() : out, mode_for()),
        receive_(in.pattern, in.into) {
    device::start(send_);
    if (in.is_from_nobody()) {
      receive_.match.source = MPI_PROC_NULL;
      receive_.stage = device::Receive::Stage::matched;
      receive_.complete();
    } else {
      device::start(receive_);
    }
  }

  void report(MPI_Status* status) const override {
    report_receive(*communicator_, receive_, status);
  }

  void cancel() override { device::cancel(receive_); }
  const device::Receive* reception() const noexcept override { return &receive_; }

 private:
  Step advance() override {
    return send_.is_complete() && receive_.is_complete() ? Step::done : Step::stalled;
  }

  Ref<const Communicator> communicator_;
  Ref<const Datatype> out_type_;
  Ref<const Datatype> in_type_;
  std::optional<CopiedMessage> copy_;
  device::Send send_;
  device::Receive receive_;
};

MPI_Request start_exchange(const device::Outgoing& out, MPI_Datatype out_type, const Incoming& in,
                           Buffers buffers, const char* function = __builtin_FUNCTION()) {
  const auto start = [&](const Incoming& real) {
    return is_sent_at_once(out) ? start_receive(real)
                                : (new ExchangeRequest(out, out_type, real, buffers))->launch();
  };
  MPI_Request request = buffers == Buffers::two ? poisoning(in, start) : start(in);
  return checks::enabled ? watch_exchange(request, out, out_type, in, function) : request;
}

}  // namespace

ISOMER_MPI_TWINS(Isendrecv,
                 (const void* sendbuf, Count sendcount, MPI_Datatype sendtype, int dest,
                  int sendtag, void* recvbuf, Count recvcount, MPI_Datatype recvtype, int source,
                  int recvtag, MPI_Comm comm, MPI_Request* request),
                 comm, {
                   MPI_Request& handle = required(request, "request");
                   handle = start_exchange(
                       outgoing(sendbuf, sendcount, sendtype, dest, sendtag, comm), sendtype,
                       incoming(recvbuf, recvcount, recvtype, source, recvtag, comm), Buffers::two);
                 })

ISOMER_MPI_TWINS(Isendrecv_replace,
                 (void* buf, Count count, MPI_Datatype type, int dest, int sendtag, int source,
                  int recvtag, MPI_Comm comm, MPI_Request* request),
                 comm, {
                   MPI_Request& handle = required(request, "request");
                   handle = start_exchange(outgoing(buf, count, type, dest, sendtag, comm), type,
                                           incoming(buf, count, type, source, recvtag, comm),
                                           Buffers::one);
                 })

}  // namespace isomer::mpi
