// Buffered sends, and the buffers of the process, of sessions and of communicators.
#include <memory>
#include <utility>

#include "mpi/calls/call.hpp"
#include "mpi/checks/watched_request.hpp"
#include "mpi/point_to_point/send_buffer.hpp"
#include "mpi/point_to_point/transfer.hpp"
#include "mpi/requests/task_request.hpp"
#include "mpi_device/cancellation.hpp"

namespace isomer::mpi {
namespace {

using AttachedBuffer = std::shared_ptr<SendBuffer>;

class FlushRequest final : public TaskRequest {
 public:
  explicit FlushRequest(AttachedBuffer buffer) noexcept
      : buffer_(std::move(buffer)), mark_(buffer_->mark()) {}

 private:
  Step advance() override { return buffer_->is_flushed_to(mark_) ? Step::done : Step::stalled; }

  AttachedBuffer buffer_;
  std::uint64_t mark_;
};

/// It is complete from the start, unless a cancel gives it a verdict to wait for.
class BufferedRequest final : public Request {
 public:
  explicit BufferedRequest(BufferedSend send) noexcept
      : Request(&ready_send->operation()), send_(std::move(send)) {}

  void cancel() override {
    watch(send_.get());
    device::cancel(*send_);
  }

  void report(MPI_Status* status) const override {
    watches(*send_) ? report_send(*send_, status) : set_status(status);
  }

  void release() noexcept override { delete this; }

 private:
  BufferedSend send_;
};

MPI_Request request_for(BufferedSend send) {
  return send ? (new BufferedRequest(std::move(send)))->handle() : ready_send->handle();
}

AttachedBuffer& attachment_of(MPI_Comm comm) { return communicator_of(comm).send_buffer(); }
AttachedBuffer& attachment_of(MPI_Session session) { return session_of(session).send_buffer(); }

void attach_buffer(AttachedBuffer& attachment, void* address, MPI_Count size) {
  if (attachment) fail(MPI_ERR_BUFFER, "a buffer is attached already; detach it first");
  if (address == MPI_BUFFER_AUTOMATIC) size = 0;
  if (size < 0) fail(MPI_ERR_ARG, "size {} is negative", size);
  if (address == nullptr && size != 0) fail(MPI_ERR_BUFFER, "buffer is a null pointer");
  attachment = std::make_shared<SendBuffer>(address, static_cast<std::size_t>(size));
}

void flush_buffer(const AttachedBuffer& attachment) {
  if (attachment) attachment->flush();
}

/// `address` really points to a pointer. With no buffer attached, that becomes null.
template <class Count>
void detach_buffer(AttachedBuffer& attachment, void* address, Count* size) {
  void*& detached = required(static_cast<void**>(address), "buffer_addr");
  required(size, "size") =
      attachment ? count_or_undefined<Count>(static_cast<MPI_Count>(attachment->size())) : 0;
  detached = attachment ? attachment->address() : nullptr;
  flush_buffer(attachment);
  attachment.reset();
}

void start_flush(const AttachedBuffer& attachment, MPI_Request* request) {
  MPI_Request& handle = required(request, "request");
  handle = attachment ? (new FlushRequest(attachment))->launch() : ready_send->handle();
}

}  // namespace

ISOMER_MPI_TWINS(
    Bsend, (const void* buf, Count count, MPI_Datatype type, int dest, int tag, MPI_Comm comm),
    comm, { send_buffered(communicator_of(comm), outgoing(buf, count, type, dest, tag, comm)); })

ISOMER_MPI_TWINS(Ibsend,
                 (const void* buf, Count count, MPI_Datatype type, int dest, int tag, MPI_Comm comm,
                  MPI_Request* request),
                 comm, {
                   MPI_Request& handle = required(request, "request");
                   const device::Outgoing message = outgoing(buf, count, type, dest, tag, comm);
                   handle = request_for(send_buffered(communicator_of(comm), message));
                   if (checks::enabled) handle = watch_send(handle, message, type);
                 })

ISOMER_MPI_TWINS(Buffer_attach, (void* buffer, Count size), no_handle,
                 { attach_buffer(process_send_buffer(), buffer, size); })

ISOMER_MPI_TWINS(Buffer_detach, (void* buffer_addr, Count* size), no_handle,
                 { detach_buffer(process_send_buffer(), buffer_addr, size); })

ISOMER_MPI_CALL(Buffer_flush, (), no_handle, { flush_buffer(process_send_buffer()); })

ISOMER_MPI_CALL(Buffer_iflush, (MPI_Request * request), no_handle,
                { start_flush(process_send_buffer(), request); })

#define ISOMER_BUFFER_CALLS(Owner)                                                              \
  ISOMER_MPI_TWINS(Owner##_attach_buffer, (MPI_##Owner owner, void* buffer, Count size), owner, \
                   { attach_buffer(attachment_of(owner), buffer, size); })                      \
  ISOMER_MPI_TWINS(Owner##_detach_buffer, (MPI_##Owner owner, void* buffer_addr, Count* size),  \
                   owner, { detach_buffer(attachment_of(owner), buffer_addr, size); })          \
  ISOMER_MPI_CALL(Owner##_flush_buffer, (MPI_##Owner owner), owner,                             \
                  { flush_buffer(attachment_of(owner)); })                                      \
  ISOMER_MPI_CALL(Owner##_iflush_buffer, (MPI_##Owner owner, MPI_Request * request), owner,     \
                  { start_flush(attachment_of(owner), request); })

ISOMER_BUFFER_CALLS(Comm)
ISOMER_BUFFER_CALLS(Session)

}  // namespace isomer::mpi
