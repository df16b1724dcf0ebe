#include "rma/network/worker.hpp"

#include <utility>

#include "base/error.hpp"
#include "job/job.hpp"

namespace isomer::rma {
namespace {

constexpr unsigned batch_message_id = 0;

}  // namespace

void die_of_lost_connection(int rank, std::string_view reason) noexcept {
  job::give_way_to_launcher();
  die("network", fmt::format("lost the connection to rank {}: {}", rank, reason));
}

Worker::Worker(const Ucx& ucx, std::function<void(ConstBytes)> receive)
    : receive_(std::move(receive)) {
  ucp_worker_params_t wanted{};
  wanted.field_mask = UCP_WORKER_PARAM_FIELD_THREAD_MODE;
  wanted.thread_mode = UCS_THREAD_MODE_SERIALIZED;
  ucp_worker_h worker = nullptr;
  check_ucx(ucp_worker_create(ucx.context(), &wanted, &worker), "open a network worker");
  worker_.reset(worker);

  ucp_am_handler_param_t handler{};
  handler.field_mask = UCP_AM_HANDLER_PARAM_FIELD_ID | UCP_AM_HANDLER_PARAM_FIELD_FLAGS |
                       UCP_AM_HANDLER_PARAM_FIELD_CB | UCP_AM_HANDLER_PARAM_FIELD_ARG;
  handler.id = batch_message_id;
  handler.flags = UCP_AM_FLAG_WHOLE_MSG;
  handler.cb = on_message;
  handler.arg = this;
  check_ucx(ucp_worker_set_am_recv_handler(worker, &handler), "receive from the network");
}

Worker::~Worker() {
  expect_departures();
  receive_ = [](ConstBytes /*too_late*/) {};
  ucp_request_param_t at_once{};
  at_once.op_attr_mask = UCP_OP_ATTR_FIELD_FLAGS;
  at_once.flags = UCP_EP_CLOSE_FLAG_FORCE;
  for (const Connection& connection : connections_) {
    void* const closing = ucp_ep_close_nbx(connection.endpoint, &at_once);
    if (!UCS_PTR_IS_PTR(closing)) continue;
    while (ucp_request_check_status(closing) == UCS_INPROGRESS) ucp_worker_progress(worker_.get());
    ucp_request_free(closing);
  }
  worker_.reset();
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

ucp_ep_h Worker::connect(int rank, ConstBytes address) {
  Connection& connection = connections_.emplace_back(Connection{this, rank});
  ucp_ep_params_t wanted{};
  wanted.field_mask = UCP_EP_PARAM_FIELD_REMOTE_ADDRESS | UCP_EP_PARAM_FIELD_ERR_HANDLING_MODE |
                      UCP_EP_PARAM_FIELD_ERR_HANDLER;
  wanted.address = reinterpret_cast<const ucp_address_t*>(address.data());
  wanted.err_mode = UCP_ERR_HANDLING_MODE_PEER;  // or a dead peer means a hang
  wanted.err_handler = {on_error, &connection};
  const ucs_status_t status = ucp_ep_create(worker_.get(), &wanted, &connection.endpoint);
  if (status != UCS_OK) die_of_lost_connection(rank, ucs_status_string(status));
  return connection.endpoint;
}

bool Worker::send(int rank, ucp_ep_h endpoint, const Pieces& message,
                  ucp_send_nbx_callback_t on_sent, void* user_data) {
  ucp_request_param_t how{};
  how.op_attr_mask = UCP_OP_ATTR_FIELD_FLAGS | UCP_OP_ATTR_FIELD_CALLBACK |
                     UCP_OP_ATTR_FIELD_USER_DATA | UCP_OP_ATTR_FIELD_MEMORY_TYPE;
  how.flags = UCP_AM_SEND_FLAG_EAGER;
  how.cb.send = on_sent;
  how.user_data = user_data;
  how.memory_type = UCS_MEMORY_TYPE_HOST;
  // Even for one piece: UCX would send short contiguous data by `sendmsg`, which is slower.
  how.op_attr_mask |= UCP_OP_ATTR_FIELD_DATATYPE;
  how.datatype = ucp_dt_make_iov();
  const std::size_t count = message[1].length != 0 ? 2 : 1;
  void* const request =
      ucp_am_send_nbx(endpoint, batch_message_id, nullptr, 0, message.data(), count, &how);
  if (UCS_PTR_IS_ERR(request) && !expects_departures_) {
    die_of_lost_connection(rank, ucs_status_string(UCS_PTR_STATUS(request)));
  }
  return !UCS_PTR_IS_PTR(request);
}

bool Worker::progress() {
  const bool was_busy = ucp_worker_progress(worker_.get()) != 0;
  if (failure_) [[unlikely]] {
    std::rethrow_exception(std::exchange(failure_, nullptr));
  }
  return was_busy;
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
  if ((details->recv_attr & UCP_AM_RECV_ATTR_FLAG_RNDV) != 0 || self.failure_) return UCS_OK;
  try {
    self.receive_(bytes_at(data, size));
  } catch (const std::exception&) {
    self.failure_ = std::current_exception();
  }
  return UCS_OK;
}

void Worker::on_error(void* connection, ucp_ep_h /*endpoint*/, ucs_status_t status) {
  const Connection& lost = *static_cast<Connection*>(connection);
  if (!lost.worker->expects_departures_)
    die_of_lost_connection(lost.rank, ucs_status_string(status));
}

}  // namespace isomer::rma
