#include "mpi/point_to_point/blocking.hpp"

#include "mpi/point_to_point/copied_message.hpp"

namespace isomer::mpi {
namespace {

void conclude_receive(const device::Receive& receiving, const Incoming& in, MPI_Status* status,
                      const char* function) {
  if (checks::enabled && in.into.size != 0) {
    check_stamp(receiving, datatype_of(in.type), in.communicator, function);
  }
  report_match(in.communicator, receiving.match, in.into.size, status);
}

void exchange_side_by_side(const device::Outgoing& out, const Incoming& in, MPI_Status* status,
                           const char* function) {
  if (in.is_from_nobody()) {
    device::send_and_wait(out, mode_for());
    return set_status(status, MPI_PROC_NULL);
  }
  device::Send sending(out, mode_for());
  sending.owner_waits = true;
  device::start(sending);
  device::Receive receiving(in.pattern, in.into);
  device::start(receiving);
  wait_until([&] { return receiving.is_complete() && sending.is_complete(); },
             [&](Awaited& awaited) {
               receiving.is_complete() ? sending.describe(awaited) : receiving.describe(awaited);
             });
  conclude_receive(receiving, in, status, function);
}

}  // namespace

void fail_truncated(const Communicator& communicator, device::Match match, std::size_t room,
                    MPI_Status* status) {
  set_status(status, match.source, match.tag, room);
  fail_on(communicator, MPI_ERR_TRUNCATE,
          "the message from rank {} with tag {} has {} bytes, but the buffer holds only {}",
          match.source, match.tag, match.size, room);
}

void receive_with_checks(const Incoming& message, MPI_Status* status, const char* function) {
  device::Receive receiving(message.pattern, message.into);
  device::start(receiving);
  receiving.wait();
  conclude_receive(receiving, message, status, function);
}

void send_and_receive(const device::Outgoing& out, const Incoming& in, MPI_Status* status,
                      const char* function) {
  if (is_sent_at_once(out)) return receive(in, status, function);
  exchange_side_by_side(out, in, status, function);
}

void send_and_replace(const device::Outgoing& out, const Incoming& in, MPI_Status* status,
                      const char* function) {
  if (is_sent_at_once(out)) return receive(in, status, function);
  const CopiedMessage copy(out);
  exchange_side_by_side(copy.message(), in, status, function);
}

}  // namespace isomer::mpi
