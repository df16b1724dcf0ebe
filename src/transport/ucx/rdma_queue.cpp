#include "transport/ucx/rdma_queue.hpp"

#include <utility>

#include "progress/wait.hpp"

namespace isomer::transport {
namespace {

const ucp_request_param_t plainly{};

}  // namespace

UcxRdmaQueue::~UcxRdmaQueue() {
  const BiasedLock::Guard guard(engine_.lock);
  for (const auto& [packed, unpacked] : unpacked_) {
    if (unpacked.key != nullptr) ucp_rkey_destroy(unpacked.key);
  }
}

const RemoteKey* UcxRdmaQueue::key_for(ProcessId process, symmetric::Place place) {
  // Windows' regions are not symmetric, and read as empty here.
  const symmetric::Region region = symmetric::region(place.region);
  if (region.bytes.empty() || region.access == symmetric::Access::read) return nullptr;
  {
    const BiasedLock::Guard guard(engine_.lock);
    const auto [known, is_new] = has_card_.try_emplace(process);
    if (is_new) known->second = ucx_.uses_rdma_for(process);
    if (!known->second) return nullptr;
  }
  const RemoteKey& key = registrations_.key_for(process, place);
  return key.is_registered() ? &key : nullptr;
}

/// Returns UCX's answer to `start(connection, address, key)`.
template <class Start>
void* UcxRdmaQueue::issue(ProcessId process, const RemoteKey& packed, symmetric::Place place,
                          bool stays_outstanding, Start start) {
  const BiasedLock::Guard guard(engine_.lock);
  ucp_ep_h connection = transport_.ucp_endpoint_to(process);
  auto& [edition, key] = unpacked_[&packed];
  if (edition != packed.edition) {
    if (key != nullptr) ucp_rkey_destroy(std::exchange(key, nullptr));
    check_ucx(ucp_ep_rkey_unpack(connection, packed.packed.data(), &key), "unpack a memory key");
    edition = packed.edition;
  }
  if (stays_outstanding) unflushed_[process] = ++operations_;
  return start(connection, packed.address + place.offset % Chunk::size, key);
}

void UcxRdmaQueue::finish(void* request, ProcessId process) {
  ucs_status_t status = UCS_PTR_STATUS(request);
  if (UCS_PTR_IS_PTR(request)) {
    const auto has_ended = [&] {
      const BiasedLock::Guard guard(engine_.lock);
      status = ucp_request_check_status(request);
      if (status != UCS_INPROGRESS) ucp_request_free(request);
      return status != UCS_INPROGRESS;
    };
    wait_until(has_ended, {}, engine_);
  }
  if (status != UCS_OK) die_of_lost_connection(process, ucs_status_string(status));
}

/// The next flush of its process completes the operation.
void UcxRdmaQueue::leave_running(void* request, ProcessId process) {
  if (!UCS_PTR_IS_PTR(request)) return finish(request, process);
  const BiasedLock::Guard guard(engine_.lock);
  ucp_request_free(request);
  transport_.timer().ensure_set(TakeoverTimer::Clock::now());
}

bool UcxRdmaQueue::try_put(ProcessId process, symmetric::Place place, ConstBytes data) {
  const RemoteKey* const packed = key_for(process, place);
  if (packed == nullptr) return false;
  const auto put = [&](ucp_ep_h connection, std::uint64_t address, ucp_rkey_h key) {
    return ucp_put_nbx(connection, data.data(), data.size(), address, key, &plainly);
  };
  finish(issue(process, *packed, place, true, put), process);
  return true;
}

bool UcxRdmaQueue::try_get(ProcessId process, symmetric::Place place, Bytes into, bool waits) {
  const RemoteKey* const packed = key_for(process, place);
  if (packed == nullptr) return false;
  const auto get = [&](ucp_ep_h connection, std::uint64_t address, ucp_rkey_h key) {
    return ucp_get_nbx(connection, into.data(), into.size(), address, key, &plainly);
  };
  void* const request = issue(process, *packed, place, !waits, get);
  waits ? finish(request, process) : leave_running(request, process);
  return true;
}

void UcxRdmaQueue::flush(const ProcessFilter& selects) {
  struct Flush {
    ProcessId process;
    std::uint64_t last_operation;
    void* request;
  };
  std::vector<Flush> flushes;
  {
    const BiasedLock::Guard guard(engine_.lock);
    for (const auto& [process, last] : unflushed_) {
      if (!selects(process)) continue;
      flushes.push_back(
          {process, last, ucp_ep_flush_nbx(transport_.ucp_endpoint_to(process), &plainly)});
    }
  }
  for (const Flush& flush : flushes) {
    finish(flush.request, flush.process);
    const BiasedLock::Guard guard(engine_.lock);
    const auto entry = unflushed_.find(flush.process);
    if (entry != unflushed_.end() && entry->second == flush.last_operation) unflushed_.erase(entry);
  }
}

}  // namespace isomer::transport
