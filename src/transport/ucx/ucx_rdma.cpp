#include "transport/ucx/ucx_rdma.hpp"

#include <utility>

#include "transport/ucx/ucx_transport.hpp"

namespace isomer::transport {
namespace {

constexpr std::size_t most_spares = 64;

/// UCX copies a transfer this long through its own buffers.
constexpr std::size_t longest_copied = shortest_zero_copy / 2;

}  // namespace

class UcxRdma::OpenKey final : public RemoteMemory {
 public:
  OpenKey(ProcessId of, ucp_ep_h through, ucp_rkey_h unpacked, std::uint64_t start,
          std::shared_ptr<DroppedKeys> dropped) noexcept
      : owner(of),
        connection(through),
        key(unpacked),
        address(start),
        dropped_(std::move(dropped)) {}
  ~OpenKey() override {
    const std::lock_guard guard(dropped_->mutex);
    dropped_->keys.push_back(key);
  }

  ProcessId owner;
  ucp_ep_h connection;
  ucp_rkey_h key;
  std::uint64_t address;

 private:
  std::shared_ptr<DroppedKeys> dropped_;
};

UcxRdma::UcxRdma(const Ucx& ucx, Registrations& registrations, UcxTransport& transport)
    : ucx_(ucx), registrations_(registrations), transport_(transport) {}

void UcxRdma::close() noexcept {
  is_closed_ = true;
  for (ucp_rkey_h key : std::exchange(keys_, {})) ucp_rkey_destroy(key);
}

bool UcxRdma::reaches(ProcessId process) { return transport_.uses_rdma_for(process); }

std::shared_ptr<RemoteMemory> UcxRdma::open(ProcessId owner, const MemoryKey& key) {
  {
    const std::lock_guard guard(dropped_->mutex);
    for (ucp_rkey_h dropped : dropped_->keys) ucp_rkey_destroy(keys_.extract(dropped).value());
    dropped_->keys.clear();
  }
  ucp_ep_h connection = transport_.ucp_endpoint_to(owner);
  ucp_rkey_h unpacked = nullptr;
  check_ucx(ucp_ep_rkey_unpack(connection, key.packed.data(), &unpacked), "unpack a memory key");
  keys_.insert(unpacked);
  return std::make_shared<OpenKey>(owner, connection, unpacked, key.address, dropped_);
}

void UcxRdma::write(RemoteBytes to, ConstBytes data, const std::shared_ptr<Callback>& done) {
  transfer(data, to, done, ucp_put_nbx);
}

void UcxRdma::read(Bytes into, RemoteBytes from, const std::shared_ptr<Callback>& done) {
  transfer(into, from, done, ucp_get_nbx);
}

Bytes UcxRdma::prepare(std::size_t size) {
  std::vector<std::byte>& prepared = next_operation().prepared;
  prepared.resize(size);
  return prepared;
}

void UcxRdma::write_prepared(RemoteBytes to) { write(to, next_operation().prepared, nullptr); }

void UcxRdma::flush(ProcessId process, const std::shared_ptr<Callback>& done) {
  Operation& operation = next_operation();
  operation.process = process;
  const ucp_request_param_t how = parameters_for(operation);
  note_request(operation, ucp_ep_flush_nbx(transport_.ucp_endpoint_to(process), &how));
  leave_running(operation, done);
}

UcxRdma::Operation& UcxRdma::next_operation() {
  if (spares_.empty()) {
    spares_.emplace_front().rdma = this;
    spares_.front().position = spares_.begin();
  }
  return spares_.front();
}

/// UCX would register a long buffer by itself, and end the job if it could not. So it gets one
/// whole only when we have.
template <class Start>
void UcxRdma::transfer(ConstBytes local, RemoteBytes remote, const std::shared_ptr<Callback>& done,
                       Start start) {
  const auto& key = static_cast<const OpenKey&>(*remote.memory);
  Operation& operation = next_operation();
  operation.process = key.owner;
  const auto start_part = [&](std::size_t position, std::size_t size) {
    const ucp_request_param_t how = parameters_for(operation);
    return start(key.connection, const_cast<std::byte*>(local.data()) + position, size,
                 key.address + remote.offset + position, key.key, &how);
  };

  const bool is_long = local.size() >= shortest_zero_copy && ucx_.has_card();
  if (is_long) operation.local = registrations_.register_buffer(local);
  if (operation.local) {
    // UCX 1.13 passes over our registration and makes another, which `ulimit -l` may refuse.
    const UcxMayFail with_copies_to_fall_back_on;
    void* const request = start_part(0, local.size());
    UCS_PTR_IS_ERR(request) ? operation.local.reset() : note_request(operation, request);
  }
  const std::size_t longest = is_long ? longest_copied : local.size();
  for (std::size_t position = 0; !operation.local && position < local.size(); position += longest) {
    note_request(operation, start_part(position, std::min(longest, local.size() - position)));
  }
  if (operation.requests != 0) operation.remote = remote.memory;
  leave_running(operation, done);
}

ucp_request_param_t UcxRdma::parameters_for(Operation& operation) noexcept {
  ucp_request_param_t how{};
  how.op_attr_mask =
      UCP_OP_ATTR_FIELD_CALLBACK | UCP_OP_ATTR_FIELD_USER_DATA | UCP_OP_ATTR_FIELD_MEMORY_TYPE;
  how.cb.send = on_finished;
  how.user_data = &operation;
  how.memory_type = UCS_MEMORY_TYPE_HOST;
  if (operation.local) {
    how.op_attr_mask |= UCP_OP_ATTR_FIELD_MEMH;
    how.memh = operation.local->handle();
  }
  return how;
}

void UcxRdma::note_request(Operation& operation, void* request) {
  if (UCS_PTR_IS_PTR(request)) {
    ++operation.requests;
  } else {
    operation.rdma->transport_.worker().check_transfer(operation.process, UCS_PTR_STATUS(request));
  }
}

void UcxRdma::leave_running(Operation& operation, const std::shared_ptr<Callback>& done) {
  if (operation.requests == 0) {
    operation.local.reset();
    if (done) done->on_complete();
    return;
  }
  operation.done = done;
  operations_.splice(operations_.end(), spares_, operation.position);
  transport_.keep_polling();
}

void UcxRdma::on_finished(void* request, ucs_status_t status, void* operation) {
  ucp_request_free(request);
  auto& ended = *static_cast<Operation*>(operation);
  UcxRdma& self = *ended.rdma;
  if (self.is_closed_) return;
  self.transport_.worker().check_transfer(ended.process, status);
  if (--ended.requests != 0) return;
  const std::shared_ptr done = std::move(ended.done);
  ended.remote.reset();
  ended.local.reset();
  self.spares_.splice(self.spares_.end(), self.operations_, ended.position);
  if (self.spares_.size() > most_spares) self.spares_.pop_back();
  if (done) to_completion([&] { done->on_complete(); });
}

}  // namespace isomer::transport
