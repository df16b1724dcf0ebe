// Persistent sends and receives. Their arguments are checked once, when they are made.
#include <optional>

#include "mpi/calls/call.hpp"
#include "mpi/checks/watched_request.hpp"
#include "mpi/point_to_point/poisoned_receive.hpp"
#include "mpi/point_to_point/send_buffer.hpp"
#include "mpi/point_to_point/transfer.hpp"
#include "mpi/requests/persistent_request.hpp"
#include "mpi_device/cancellation.hpp"
#include "mpi_device/receive.hpp"

namespace isomer::mpi {
namespace {

enum class SendMode { standard, synchronous, buffered };

class PersistentSend final : public PersistentRequest {
 public:
  PersistentSend(const device::Outgoing& message, MPI_Datatype type, MPI_Comm comm, SendMode mode)
      : message_(message),
        mode_(mode),
        communicator_(communicator_of(comm)),
        type_(owner_of_layout(message.data, type)) {}

  void start() override {
    if (try_without_waiting()) return settle();
    device::Send& send = send_.emplace(
        message_, mode_ == SendMode::standard ? mode_for() : device::Mode::synchronous);
    device::start(send);
    watch(&send);
  }

  /// A buffered send is settled by its start, but now has a verdict to wait for.
  void cancel() override {
    if (buffered_ && is_active()) {
      watch(buffered_.get());
      device::cancel(*buffered_);
    } else if (send_ && watches(*send_)) {
      device::cancel(*send_);
    }
  }

 private:
  void report_operation(MPI_Status* status) const override {
    report_send(static_cast<const device::Send&>(operation()), status);
  }

  bool try_without_waiting() {
    if (mode_ == SendMode::standard) return is_sent_at_once(message_);
    if (mode_ == SendMode::synchronous) return message_.receiver == MPI_PROC_NULL;
    buffered_ = send_buffered(*communicator_, message_);
    return true;
  }

  device::Outgoing message_;
  SendMode mode_;
  Ref<Communicator> communicator_;
  Ref<const Datatype> type_;
  std::optional<device::Send> send_;
  BufferedSend buffered_;
};

class PersistentReceive final : public PersistentRequest {
 public:
  explicit PersistentReceive(const Incoming& message)
      : message_(message),
        communicator_(message.communicator),
        type_(owner_of_layout(message.into, message.type)) {}

  void start() override {
    if (message_.is_from_nobody()) return settle({MPI_PROC_NULL, MPI_ANY_TAG});
    device::Receive& receive = receive_.emplace(message_.pattern, message_.into);
    device::start(receive);
    watch(&receive);
  }

  void cancel() override {
    if (receive_) device::cancel(*receive_);
  }

  const device::Receive* reception() const noexcept override {
    return receive_ ? &*receive_ : nullptr;
  }

 private:
  void report_operation(MPI_Status* status) const override {
    if (receive_) report_receive(*communicator_, *receive_, status);
  }

  Incoming message_;
  Ref<const Communicator> communicator_;
  Ref<const Datatype> type_;
  std::optional<device::Receive> receive_;
};

}  // namespace

#define ISOMER_PERSISTENT_SEND(name, mode)                                                         \
  ISOMER_MPI_TWINS(name,                                                                           \
                   (const void* buf, Count count, MPI_Datatype type, int dest, int tag,            \
                    MPI_Comm comm, MPI_Request* request),                                          \
                   comm, {                                                                         \
                     MPI_Request& handle = required(request, "request");                           \
                     const device::Outgoing message = outgoing(buf, count, type, dest, tag, comm); \
                     handle = (new PersistentSend(message, type, comm, SendMode::mode))->handle(); \
                     if (checks::enabled) handle = watch_send(handle, message, type);              \
                   })

ISOMER_PERSISTENT_SEND(Send_init, standard)
ISOMER_PERSISTENT_SEND(Rsend_init, standard)
ISOMER_PERSISTENT_SEND(Ssend_init, synchronous)
ISOMER_PERSISTENT_SEND(Bsend_init, buffered)

ISOMER_MPI_TWINS(Recv_init,
                 (void* buf, Count count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
                  MPI_Request* request),
                 comm, {
                   MPI_Request& handle = required(request, "request");
                   const Incoming message = incoming(buf, count, type, source, tag, comm);
                   handle = poisoning(
                       message,
                       [](const Incoming& real) { return (new PersistentReceive(real))->handle(); },
                       Begins::at_each_start);
                   if (checks::enabled) handle = watch_receive(handle, message);
                 })

}  // namespace isomer::mpi
