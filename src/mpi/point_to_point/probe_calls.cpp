// Probes, and receives of what a matched probe has found.
#include <optional>

#include "mpi/calls/call.hpp"
#include "mpi/checks/watched_request.hpp"
#include "mpi/point_to_point/nonblocking.hpp"
#include "mpi/point_to_point/poisoned_receive.hpp"

namespace isomer::mpi {
namespace {

/// What an MPI_Message stands for.
class ProbedMessage final : public Object {
 public:
  using Handle = MPI_Message;
  static constexpr Kind kind = Kind::message;

  ProbedMessage(Communicator& communicator, device::Message& claimed) noexcept
      : Object(kind, nullptr), communicator_(communicator), claimed_(claimed) {}

  Handle handle() const noexcept { return static_cast<Handle>(untyped_handle()); }

  /// Without a request. False if the arguments or `--check` need the general way.
  bool try_receive(void* address, MPI_Count count, MPI_Datatype type, device::Match& match,
                   std::size_t& room) const {
    if (checks::enabled || !is_plain_buffer(address, count, type, room)) return false;
    device::Receive receive(claimed_.packet.envelope, layout::Buffer::of(bytes_at(address, room)));
    device::start(receive, claimed_);
    receive.wait();
    match = receive.match;
    return true;
  }

  const Ref<Communicator>& communicator() const noexcept { return communicator_; }

  MPI_Request start(void* address, MPI_Count count, MPI_Datatype type, const char* function) const {
    try {
      const Incoming message{*communicator_, claimed_.packet.envelope,
                             message_buffer(address, count, type), type};
      MPI_Request request = poisoning(
          message, [this](const Incoming& real) { return start_receive(real, claimed_); });
      return checks::enabled ? watch_receive(request, message, function) : request;
    } catch (const Failure& failure) {
      fail_on(*communicator_, failure.code(), "{}", failure.what());
    }
  }

 private:
  Ref<Communicator> communicator_;
  device::Message& claimed_;
};

/// If `message` is not null, the probe is a matched one, and that is where its handle goes.
bool look_for_message(Communicator& communicator, const device::Key& pattern, MPI_Message* message,
                      MPI_Status* status) {
  std::optional<device::Match> match;
  if (pattern.source == MPI_PROC_NULL) {
    match = {MPI_PROC_NULL, MPI_ANY_TAG, 0};
    if (message != nullptr) *message = MPI_MESSAGE_NO_PROC;
  } else if (message == nullptr) {
    match = device::peek(pattern);
  } else if (device::Message* const claimed = device::claim(pattern)) {
    match = claimed->match();
    *message = give_handle(*make_object<ProbedMessage>(communicator, *claimed));
  }
  if (match) set_status(status, match->source, match->tag, match->size);
  return match.has_value();
}

void probe(int source, int tag, MPI_Comm comm, MPI_Message* message, MPI_Status* status) {
  Communicator& communicator = communicator_of(comm);
  const device::Key pattern = pattern_of(communicator, source, tag);
  std::optional<std::uint64_t> arrivals;
  const auto is_found = [&] {
    const std::uint64_t now = device::unexpected_arrivals.value();
    return std::exchange(arrivals, now) != now &&
           look_for_message(communicator, pattern, message, status);
  };
  wait_until(is_found, [&](Awaited& awaited) { device::describe_receive(pattern, awaited); });
}

void probe_once(int source, int tag, MPI_Comm comm, int& flag, MPI_Message* message,
                MPI_Status* status) {
  Communicator& communicator = communicator_of(comm);
  const device::Key pattern = pattern_of(communicator, source, tag);
  flag = 1;
  send_held_messages();
  if (look_for_message(communicator, pattern, message, status)) return;
  poll_once();
  if (!look_for_message(communicator, pattern, message, status)) flag = 0;
}

MPI_Request receive_probed(void* address, MPI_Count count, MPI_Datatype type, MPI_Message& handle,
                           const char* function = __builtin_FUNCTION()) {
  MPI_Request request = ready_null_receive->handle();
  if (handle != MPI_MESSAGE_NO_PROC) {
    auto* const message = Object::behind<ProbedMessage>(handle);
    if (message == nullptr) {
      fail_handle({MPI_ERR_REQUEST, "message", "MPI_MESSAGE_NULL"}, handle, MPI_MESSAGE_NULL);
    }
    request = message->start(address, count, type, function);
    message->drop_handle();
  }
  handle = MPI_MESSAGE_NULL;
  return request;
}

bool try_receive_probed(void* address, MPI_Count count, MPI_Datatype type, MPI_Message& handle,
                        MPI_Status* status) {
  auto* const message = Object::behind<ProbedMessage>(handle);
  device::Match match{};
  std::size_t room = 0;
  if (message == nullptr || !message->try_receive(address, count, type, match, room)) return false;
  const Ref<Communicator> communicator = message->communicator();
  handle = MPI_MESSAGE_NULL;
  message->drop_handle();
  report_match(*communicator, match, room, status);
  return true;
}

}  // namespace

ISOMER_MPI_CALL(Probe, (int source, int tag, MPI_Comm comm, MPI_Status* status), comm,
                { probe(source, tag, comm, nullptr, status); })

ISOMER_MPI_CALL(Iprobe, (int source, int tag, MPI_Comm comm, int* flag, MPI_Status* status), comm,
                { probe_once(source, tag, comm, required(flag, "flag"), nullptr, status); })

ISOMER_MPI_CALL(Mprobe,
                (int source, int tag, MPI_Comm comm, MPI_Message* message, MPI_Status* status),
                comm, { probe(source, tag, comm, &required(message, "message"), status); })

ISOMER_MPI_CALL(Improbe,
                (int source, int tag, MPI_Comm comm, int* flag, MPI_Message* message,
                 MPI_Status* status),
                comm, {
                  probe_once(source, tag, comm, required(flag, "flag"),
                             &required(message, "message"), status);
                })

ISOMER_MPI_TWINS(Mrecv,
                 (void* buf, Count count, MPI_Datatype type, MPI_Message* message,
                  MPI_Status* status),
                 no_handle, {
                   MPI_Message& probed = required(message, "message");
                   if (!try_receive_probed(buf, count, type, probed, status)) {
                     MPI_Request handle = receive_probed(buf, count, type, probed);
                     Request::of(handle).wait_and_finish(handle, status);
                   }
                 })

ISOMER_MPI_TWINS(Imrecv,
                 (void* buf, Count count, MPI_Datatype type, MPI_Message* message,
                  MPI_Request* request),
                 no_handle, {
                   MPI_Request& handle = required(request, "request");
                   handle = receive_probed(buf, count, type, required(message, "message"));
                 })

}  // namespace isomer::mpi
