#include "mpi_device/claimed.hpp"

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "mpi_device/arrival.hpp"
#include "mpi_device/cancellation.hpp"

namespace isomer::device {
namespace {

class ClaimedCopy final : public Callback {
 public:
  explicit ClaimedCopy(const Message& message)
      : bytes_(message.match().size),
        filling_(message.packet.envelope, layout::Buffer::of(bytes_)) {
    filling_.then_call(this);
    deliver(filling_, message.sender, message.packet, message.payload());
  }

  /// From here on it owns itself, until it is full and `receive` has its bytes.
  void hand_to(Receive& receive) {
    receive.stage = Receive::Stage::matched;
    heir_ = &receive;
    if (filling_.is_complete()) on_complete();
  }

  void on_complete() override {
    if (heir_ == nullptr) return;
    heir_->signature = filling_.signature;
    deliver_eager(*heir_, filling_.key, bytes_);
    delete this;
  }

 private:
  std::vector<std::byte> bytes_;
  Receive filling_;
  Receive* heir_ = nullptr;
};

using SenderAndName = std::pair<ProcessId, std::uint64_t>;

struct Claims {
  std::map<SenderAndName, const Message*> awaited;
  std::map<const Message*, std::unique_ptr<ClaimedCopy>> copied;  // their names may be used again
};
Immortal<Claims> claims;

SenderAndName sender_and_name_of(const Message& message) noexcept {
  return {message.sender, name_of_waiting(message.packet, message.payload())};
}

}  // namespace

void note_claimed(const Message& message) {
  if (message.packet.kind != Packet::Kind::eager)
    claims->awaited.emplace(sender_and_name_of(message), &message);
}

void release_claimed_sender(ProcessId sender, std::uint64_t name) {
  if (const auto claim = claims->awaited.extract({sender, name}))
    claims->copied.emplace(claim.mapped(), std::make_unique<ClaimedCopy>(*claim.mapped()));
}

void deliver_claimed(Receive& receive, Message& message) {
  if (message.packet.kind != Packet::Kind::eager) {
    if (const auto copy = claims->copied.extract(&message)) {
      free_message(message);
      return copy.mapped().release()->hand_to(receive);
    }
    claims->awaited.erase(sender_and_name_of(message));
  }
  deliver_unexpected(receive, message);
}

void forget_claimed() noexcept { *claims = {}; }

}  // namespace isomer::device
