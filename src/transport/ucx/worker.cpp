#include "transport/ucx/worker.hpp"

#include <fcntl.h>
#include <ucs/async/async_fwd.h>

#include <algorithm>
#include <utility>

#include "job/job.hpp"
#include "progress/engine.hpp"
#include "util/error.hpp"
#include "util/standard_streams.hpp"

namespace isomer::transport {
namespace {

constexpr unsigned batch_message_id = 0;

}  // namespace

void die_of_lost_connection(ProcessId process, std::string_view reason) noexcept {
  job::give_way_to_launcher();
  die("network",
      fmt::format("lost the connection to {}: {}", processes::label_of(process), reason));
}

Worker::Worker(const Ucx& ucx, std::function<void(ConstBytes)> receive)
    : receive_(std::move(receive)) {
  occupy_closed_streams();
  HostFilter* const filter = ucx.host_filter();
  const auto earlier = filter != nullptr ? tcp_listeners() : std::vector<TcpListener>();
  ucp_worker_params_t wanted{};
  wanted.field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE;
  wanted.thread_mode = UCS_THREAD_MODE_SERIALIZED;
  ucp_worker_h worker = nullptr;
  check_ucx(ucp_worker_create(ucx.context(), &wanted, &worker), "open a network worker");
  worker_.reset(worker);
  if (filter != nullptr) guard_ports(*filter, earlier);

  ucp_am_handler_param_t handler{};
  handler.field_mask = UCP_AM_HANDLER_PARAM_FIELD_ID | UCP_AM_HANDLER_PARAM_FIELD_FLAGS |
                       UCP_AM_HANDLER_PARAM_FIELD_CB | UCP_AM_HANDLER_PARAM_FIELD_ARG;
  handler.id = batch_message_id;
  handler.flags = UCP_AM_FLAG_WHOLE_MSG;
  handler.cb = on_message;
  handler.arg = this;
  check_ucx(ucp_worker_set_am_recv_handler(worker, &handler), "receive from the network");
  if (!ucx.has_card()) tagged_receives_.emplace(worker, receive_);
}

/// UCX does not hand out its listeners. They are the new ones whose ports are in its address.
void Worker::guard_ports(HostFilter& filter, const std::vector<TcpListener>& earlier) {
  const std::vector<std::byte> own = address();
  for (const TcpListener& listener : tcp_listeners()) {
    if (std::ranges::count(earlier, listener) != 0 ||
        memmem(own.data(), own.size(), &listener.port, sizeof listener.port) == nullptr)
      continue;
    filter.attach_to(listener);
    accept_watches_.emplace_back(listener.descriptor);
  }
}

Worker::AcceptWatch::AcceptWatch(int listener) : copy_(fcntl(listener, F_DUPFD_CLOEXEC, 0)) {
  if (!copy_) fail_system_call("watch a TCP port");
  const auto on_caller = [](int, ucs_event_set_types_t, void*) { occupy_closed_streams(); };
  check_ucx(ucs_async_set_event_handler(UCS_ASYNC_MODE_THREAD_SPINLOCK, copy_.get(),
                                        UCS_EVENT_SET_EVREAD, on_caller, nullptr, nullptr),
            "watch a TCP port");
}

Worker::AcceptWatch::~AcceptWatch() { ucs_async_remove_handler(copy_.get(), 1); }

Worker::~Worker() {
  accept_watches_.clear();
  expect_departures(true);
  receive_ = [](ConstBytes /*too_late*/) {};
  close(connections_);
  tagged_receives_.reset();
  worker_.reset();
}

void Worker::disconnect(ProcessId process) {
  std::list<UcpEndpoint> leaving;
  for (auto next = connections_.begin(); next != connections_.end();) {
    if (const auto each = next++; each->process == process)
      leaving.splice(leaving.end(), connections_, each);
  }
  close(leaving);
}

bool Worker::has_lost(ProcessId process) const noexcept {
  return std::ranges::any_of(connections_, [&](const UcpEndpoint& each) {
    return each.process == process && each.is_lost;
  });
}

void Worker::close(const std::list<UcpEndpoint>& connections) {
  ucp_request_param_t at_once{};
  at_once.op_attr_mask = UCP_OP_ATTR_FIELD_FLAGS;
  at_once.flags = UCP_EP_CLOSE_FLAG_FORCE;
  // All at once, or polling for one would carry on with another's transfers, whose keys are gone.
  std::vector<void*> closings;
  closings.reserve(connections.size());
  for (const UcpEndpoint& connection : connections)
    closings.push_back(ucp_ep_close_nbx(connection.endpoint, &at_once));
  for (void* const closing : closings) {
    if (!UCS_PTR_IS_PTR(closing)) continue;
    while (ucp_request_check_status(closing) == UCS_INPROGRESS) ucp_worker_progress(worker_.get());
    ucp_request_free(closing);
  }
}

std::vector<std::byte> Worker::address() const {
  ucp_address_t* address = nullptr;
  std::size_t size = 0;
  check_ucx(ucp_worker_get_address(worker_.get(), &address, &size), "get a network address");
  const ConstBytes bytes = bytes_at(address, size);
  std::vector<std::byte> copy(bytes.begin(), bytes.end());
  ucp_worker_release_address(worker_.get(), address);
  return copy;
}

ucp_ep_h Worker::connect(ProcessId process, ConstBytes address) {
  occupy_closed_streams();
  UcpEndpoint& connection = connections_.emplace_back(UcpEndpoint{this, process});
  ucp_ep_params_t wanted{};
  wanted.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS | UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE |
                      UCP_EP_PARAM_FIELD_ERR_HANDLER;
  wanted.address = reinterpret_cast<const ucp_address_t*>(address.data());
  wanted.err_mode = UCP_ERR_HANDLING_MODE_PEER;  // or a dead peer means a hang
  wanted.err_handler = {on_error, &connection};
  const ucs_status_t status = ucp_ep_create(worker_.get(), &wanted, &connection.endpoint);
  if (status != UCS_OK) die_of_lost_connection(process, ucs_status_string(status));
  return connection.endpoint;
}

bool Worker::send(ProcessId process, ucp_ep_h endpoint, bool takes_tags, const Pieces& message,
                  ucp_send_nbx_callback_t on_sent, void* user_data) {
  ucp_request_param_t how{};
  how.op_attr_mask =
      UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA | UCP_OP_ATTR_FIELD_MEMORY_TYPE;
  how.cb.send = on_sent;
  how.user_data = user_data;
  how.memory_type = UCS_MEMORY_TYPE_HOST;
  const std::size_t count = message[1].length != 0 ? 2 : 1;
  void* request = nullptr;
  if (takes_tags && count == 1 && message[0].length <= longest_tagged_batch) {
    request = ucp_tag_send_nbx(endpoint, message[0].buffer, message[0].length, batch_tag, &how);
  } else {
    // Even for one piece: UCX would send short contiguous data by `sendmsg`, which is slower.
    how.op_attr_mask |= UCP_OP_ATTR_FIELD_FLAGS | UCP_OP_ATTR_FIELD_DATATYPE;
    how.flags = UCP_AM_SEND_FLAG_EAGER;
    how.datatype = ucp_dt_make_iov();
    request = ucp_am_send_nbx(endpoint, batch_message_id, nullptr, 0, message.data(), count, &how);
  }
  if (UCS_PTR_IS_ERR(request)) check_transfer(process, UCS_PTR_STATUS(request));
  return !UCS_PTR_IS_PTR(request);
}

int Worker::event_descriptor() const {
  int descriptor = -1;
  check_ucx(ucp_worker_get_efd(worker_.get(), &descriptor), "watch the network");
  return descriptor;
}

bool Worker::try_to_arm() {
  const ucs_status_t status = ucp_worker_arm(worker_.get());
  if (status == UCS_ERR_BUSY) return false;
  check_ucx(status, "watch the network");
  return true;
}

ucs_status_t Worker::on_message(void* worker, const void* /*header*/, std::size_t /*header_size*/,
                                void* data, std::size_t size, const ucp_am_recv_param_t* details) {
  Worker& self = *static_cast<Worker*>(worker);
  // We send only eagerly. Anything else is a stranger's, and `data` is not its data.
  if ((details->recv_attr & UCP_AM_RECV_ATTR_FLAG_RNDV) != 0) return UCS_OK;
  to_completion([&] { self.receive_(bytes_at(data, size)); });
  return UCS_OK;
}

void Worker::on_error(void* connection, ucp_ep_h /*endpoint*/, ucs_status_t status) {
  UcpEndpoint& lost = *static_cast<UcpEndpoint*>(connection);
  lost.is_lost = true;
  lost.worker->check_transfer(lost.process, status);
}

}  // namespace isomer::transport
