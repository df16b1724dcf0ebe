#include "mpi_device/partitioned/messages.hpp"

#include "mpi_device/partitioned/receiver.hpp"
#include "mpi_device/partitioned/sender.hpp"

namespace isomer::device::partitioned {
namespace {

void handle(transport::Address from, ConstBytes message) {
  using transport::take_header;
  ConstBytes rest = message;
  switch (take_header<Kind>(rest)) {
    case Kind::invitation:
      return Sender::on_invitation(from.process, take_header<Invitation>(message));
    case Kind::clearance:
      return Sender::on_clearance(from.process, take_header<Clearance>(message).number);
    case Kind::put:
    case Kind::carried:
    case Kind::offered: {
      const auto notice = take_header<Notice>(message);
      return Receiver::on_notice(from.process, notice, message);
    }
  }
  isomer::fail("refused an unknown kind of partitioned message from rank {}", from.process);
}

}  // namespace

void start() { transport::set_handler(transport::HandlerId::partitioned, handle); }

void stop() {
  transport::set_handler(transport::HandlerId::partitioned,
                         [](transport::Address /*from*/, ConstBytes /*message*/) {});
  Sender::forget_all();
  Receiver::forget_all();
}

}  // namespace isomer::device::partitioned
