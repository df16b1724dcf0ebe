#include "rma/network/rdma_carrier.hpp"

#include <algorithm>
#include <utility>

#include "progress/wait.hpp"

namespace isomer::rma {
namespace {

/// A flush does not tell gets from puts.
constexpr int owes_anything = owes_operations + owes_values;

const ucp_request_param_t plainly{};

/// Calls `visit(place, done, size)` for the parts of a range that each lie in one stretch.
template <class Visit>
void for_each_stretch(symmetric::Place start, std::size_t size, Visit visit) {
  for (std::size_t done = 0; done < size;) {
    const symmetric::Place place = advanced(start, static_cast<std::ptrdiff_t>(done));
    const std::size_t part = std::min(size - done, Stretch::size - place.offset % Stretch::size);
    visit(place, done, part);
    done += part;
  }
}

}  // namespace

RdmaCarrier::RdmaCarrier(const Ucx& ucx, Registrations& registrations, Link& link,
                         AccessOrigin& origin, std::atomic<int>& outstanding) noexcept
    : ucx_(ucx),
      registrations_(registrations),
      link_(link),
      origin_(origin),
      messages_(origin, outstanding),
      outstanding_(outstanding) {}

RdmaCarrier::~RdmaCarrier() {
  const BiasedLock::Guard guard(link_.lock());
  for (const auto& [packed, unpacked] : unpacked_) {
    if (unpacked.key != nullptr) ucp_rkey_destroy(unpacked.key);
  }
}

const RemoteKey* RdmaCarrier::key_for(Place place, int rank) {
  // Windows' regions are not symmetric, and read as empty here.
  const symmetric::Region region = symmetric::region(place.region);
  if (region.bytes.empty() || region.access == symmetric::Access::read) return nullptr;
  {
    const BiasedLock::Guard guard(link_.lock());
    const auto [known, is_new] = has_card_.try_emplace(rank);
    if (is_new) known->second = ucx_.uses_rdma_for(rank);
    if (!known->second) return nullptr;
  }
  const RemoteKey& key = registrations_.key_for(Stretch::around(place, rank));
  return key.is_registered() ? &key : nullptr;
}

/// Returns UCX's answer to `start(remote)`.
template <class Start>
void* RdmaCarrier::issue(const RemoteKey& packed, Place place, bool stays_outstanding,
                         Start start) {
  const int rank = packed.stretch.rank;
  const BiasedLock::Guard guard(link_.lock());
  ucp_ep_h endpoint = link_.endpoint_to(rank);
  auto& [edition, key] = unpacked_[&packed];
  if (edition != packed.edition) {
    if (key != nullptr) ucp_rkey_destroy(std::exchange(key, nullptr));
    check_ucx(ucp_ep_rkey_unpack(endpoint, packed.packed.data(), &key), "unpack a memory key");
    edition = packed.edition;
  }
  if (stays_outstanding) {
    // Relaxed: see `Context::has_outstanding`.
    if (unflushed_.empty()) outstanding_.fetch_add(owes_anything, std::memory_order_relaxed);
    unflushed_[rank] = ++operations_;
  }
  return start(Remote{endpoint, packed.address + place.offset % Stretch::size, key});
}

void RdmaCarrier::finish(void* request, int rank) {
  ucs_status_t status = UCS_PTR_STATUS(request);
  if (UCS_PTR_IS_PTR(request)) {
    origin_.wait_until([&] {
      const BiasedLock::Guard guard(link_.lock());
      status = ucp_request_check_status(request);
      if (status != UCS_INPROGRESS) ucp_request_free(request);
      return status != UCS_INPROGRESS;
    });
  }
  if (status != UCS_OK) die_of_lost_connection(rank, ucs_status_string(status));
}

/// The operation goes on, and the next flush of its rank completes it.
void RdmaCarrier::abandon(void* request, int rank) {
  if (!UCS_PTR_IS_PTR(request)) return finish(request, rank);
  const BiasedLock::Guard guard(link_.lock());
  ucp_request_free(request);
  link_.alarm().ensure_set(Alarm::Clock::now());
}

void RdmaCarrier::put(Place place, ConstBytes data, int rank) {
  for_each_stretch(place, data.size(), [&](Place start, std::size_t done, std::size_t size) {
    const RemoteKey* const key = key_for(start, rank);
    if (key == nullptr) return messages_.put(start, data.subspan(done, size), rank);
    const auto put = [&](const Remote& to) {
      return ucp_put_nbx(to.endpoint, data.data() + done, size, to.address, to.key, &plainly);
    };
    finish(issue(*key, start, true, put), rank);
  });
}

void RdmaCarrier::get(Bytes into, Place place, int rank, Ready ready) {
  const bool is_later = ready == Ready::after_quiet;
  for_each_stretch(place, into.size(), [&](Place start, std::size_t done, std::size_t size) {
    const RemoteKey* const key = key_for(start, rank);
    if (key == nullptr) return messages_.get(into.subspan(done, size), start, rank, ready);
    void* const request = issue(*key, start, is_later, [&](const Remote& from) {
      return ucp_get_nbx(from.endpoint, into.data() + done, size, from.address, from.key, &plainly);
    });
    is_later ? abandon(request, rank) : finish(request, rank);
  });
}

void RdmaCarrier::atomic(Place place, const Atomic& atomic, int rank, void* previous, Ready ready) {
  messages_.atomic(place, atomic, rank, previous, ready);
}

void RdmaCarrier::put_strided(Place first, const std::byte* source, Strides strides, int rank) {
  messages_.put_strided(first, source, strides, rank);
}

void RdmaCarrier::get_strided(std::byte* into, Place first, Strides strides, int rank) {
  messages_.get_strided(into, first, strides, rank);
}

void RdmaCarrier::post(const Letter& letter) {
  flush([&](int rank) { return rank == letter.rank; });
  messages_.post(letter);
}

void RdmaCarrier::ask(const Letter& letter, Bytes into, Ready ready) {
  flush([&](int rank) { return rank == letter.rank; });
  messages_.ask(letter, into, ready);
}

void RdmaCarrier::call_when_served(int rank, Completion& done) {
  messages_.call_when_served(rank, done);
}

void RdmaCarrier::complete(const RankFilter& selects, Depth depth) {
  flush(selects);
  messages_.complete(selects, depth);
}

void RdmaCarrier::flush(const RankFilter& selects) {
  struct Flush {
    int rank;
    std::uint64_t last_operation;
    void* request;
  };
  std::vector<Flush> flushes;
  {
    const BiasedLock::Guard guard(link_.lock());
    for (const auto& [rank, last] : unflushed_) {
      if (!selects(rank)) continue;
      flushes.push_back({rank, last, ucp_ep_flush_nbx(link_.endpoint_to(rank), &plainly)});
    }
  }
  for (const Flush& flush : flushes) {
    finish(flush.request, flush.rank);
    const BiasedLock::Guard guard(link_.lock());
    const auto entry = unflushed_.find(flush.rank);
    if (entry == unflushed_.end() || entry->second != flush.last_operation) continue;
    unflushed_.erase(entry);
    if (unflushed_.empty()) outstanding_.fetch_sub(owes_anything, std::memory_order_release);
  }
}

}  // namespace isomer::rma
