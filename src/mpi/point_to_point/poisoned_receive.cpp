#include "mpi/point_to_point/poisoned_receive.hpp"

#include <utility>
#include <vector>

#include "mpi/requests/wrapped_request.hpp"
#include "strict/delays.hpp"
#include "strict/poison.hpp"

namespace isomer::mpi {
namespace {

/// It starts as a copy of the buffer, so that bytes past the message's end get their values back.
class StandIn {
 public:
  explicit StandIn(const Incoming& message)
      : buffer_(message.into),
        type_(owner_of_layout(message.into, message.type)),
        bytes_(message.into.size) {}

  layout::Buffer own() const noexcept { return layout::Buffer::of(bytes_); }
  const layout::Buffer& programs() const noexcept { return buffer_; }

  void step_in() noexcept {
    buffer_.pack(0, bytes_);
    strict::poison(buffer_);
    is_in_ = true;
  }

  void deliver() noexcept {
    if (std::exchange(is_in_, false)) buffer_.unpack(0, bytes_);
  }

 private:
  layout::Buffer buffer_;
  Ref<const Datatype> type_;
  std::vector<std::byte> bytes_;
  bool is_in_ = false;
};

class PoisonedRequest final : public WrappedRequest {
 public:
  PoisonedRequest(MPI_Request real, StandIn stand_in)
      : WrappedRequest(real), stand_in_(std::move(stand_in)) {}

  const device::Receive* reception() const noexcept override { return real().reception(); }

  /// No call will tell of its completion, so the stand-in steps aside now.
  void abandon() override {
    if (is_active() && !try_redirect()) {
      reception()->wait();  // which is matched, and so needs no more of the sender's program
      stand_in_.deliver();
    }
    Request::abandon();  // NOLINT(bugprone-parent-virtual-call): the parent has none of its own
  }

 private:
  void before_start() override { stand_in_.step_in(); }
  void on_completion() const override { stand_in_.deliver(); }

  bool try_redirect() {
    const ProgressGuard guard;
    auto& receive = const_cast<device::Receive&>(*reception());
    if (receive.stage != device::Receive::Stage::posted) return false;
    stand_in_.deliver();
    receive.into = stand_in_.programs();
    return true;
  }

  mutable StandIn stand_in_;
};

}  // namespace

MPI_Request receive_by_stand_in(const Incoming& message,
                                const std::function<MPI_Request(const Incoming&)>& make,
                                Begins begins) {
  if (message.is_from_nobody() || message.into.size == 0 || message.into.size > strict::most_copied)
    return make(message);
  StandIn stand_in(message);
  if (begins == Begins::now) stand_in.step_in();
  MPI_Request real = make({message.communicator, message.pattern, stand_in.own(), message.type});
  return (new PoisonedRequest(real, std::move(stand_in)))->handle();
}

}  // namespace isomer::mpi
