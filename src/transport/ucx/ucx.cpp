#include "transport/ucx/ucx.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <string>

#include "job/job.hpp"
#include "platform/copy.hpp"
#include "platform/random.hpp"
#include "platform/room.hpp"
#include "settings/settings.hpp"
#include "transport/active_message.hpp"
#include "transport/ucx/devices.hpp"
#include "util/error.hpp"

namespace isomer::transport {
namespace {

/// UCX 1.13 and 1.22 pin 75 MiB for a worker on one card, and more when many sends are under way.
constexpr std::size_t pinned_for_each_card = 128 * mebibyte;

struct ContactHeader {
  std::uint64_t password;
  std::uint32_t has_card;
  std::uint32_t has_rdma;
};

enum class CardState : std::uint32_t { in_use, absent, beyond_lock_limit };

/// A privileged process may pin more than its limit says, and only trying tells.
std::size_t pinnable_bytes() noexcept {
  rlimit limit{};
  getrlimit(RLIMIT_MEMLOCK, &limit);
  if (limit.rlim_cur == RLIM_INFINITY) return SIZE_MAX;
  const std::size_t size = limit.rlim_cur + mebibyte;
  void* const start =
      mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_LOCKED, -1, 0);
  if (start == MAP_FAILED) return limit.rlim_cur;
  munmap(start, size);
  return SIZE_MAX;
}

/// What some ranks have in common. The addresses of their hosts follow it.
struct DeviceSummary {
  std::int32_t all_have_cards = 1;
  std::int32_t first_beyond_lock_limit = INT32_MAX;  // a rank
};

job::Value merge_summaries(std::span<const job::Value> summaries) {
  DeviceSummary all;
  job::Value merged(sizeof all);
  for (ConstBytes rest : summaries) {
    const auto theirs = take_header<DeviceSummary>(rest);
    all.all_have_cards &= theirs.all_have_cards;
    all.first_beyond_lock_limit =
        std::min(all.first_beyond_lock_limit, theirs.first_beyond_lock_limit);
    merged.insert(merged.end(), rest.begin(), rest.end());
  }
  copy_bytes(merged.data(), bytes_of(all));
  return merged;
}

/// Collective. Gives the addresses of the job's hosts if any rank is without a card.
std::optional<std::vector<HostAddress>> hosts_for_tcp(CardState card, const std::string& warning) {
  const DeviceSummary own{card == CardState::in_use ? 1 : 0,
                          card == CardState::beyond_lock_limit ? job::rank() : INT32_MAX};
  job::Value of_node = merge_summaries(job::exchange_on_node("card", bytes_of(own)));
  if (job::rank() == job::local_ranks().front()) {
    for (const HostAddress& address : own_host_addresses()) {
      of_node.insert(of_node.end(), bytes_of(address).begin(), bytes_of(address).end());
    }
  }
  const job::Value of_job = job::decide_for_nodes("devices", of_node, merge_summaries);

  ConstBytes rest = of_job;
  const auto all = take_header<DeviceSummary>(rest);
  if (all.first_beyond_lock_limit == job::rank()) report("warning", warning);
  if (all.all_have_cards != 0) return std::nullopt;
  std::vector<HostAddress> hosts;
  while (!rest.empty()) hosts.push_back(take_header<HostAddress>(rest));
  return hosts;
}

}  // namespace

Ucx::Ucx() : password_(random_secret<std::uint64_t>()) {
  require_room_for_thread("start the network");
  watch_ucx_log();
  const Devices offered(description_of(make_context({})));
  if (offered.cards.empty() && !offered.has_tcp) {
    fail("UCX offers no way to other nodes (see UCX_TLS and UCX_NET_DEVICES)");
  }

  const std::size_t pinnable = pinnable_bytes();
  const std::size_t needed = offered.cards.size() * pinned_for_each_card;
  const CardState card = offered.cards.empty()                  ? CardState::absent
                         : pinnable < needed && offered.has_tcp ? CardState::beyond_lock_limit
                                                                : CardState::in_use;
  const auto hosts = hosts_for_tcp(
      card,
      fmt::format("using TCP, since the card needs {} KiB of locked memory and ulimit -l is {}",
                  needed / kibibyte, pinnable / kibibyte));

  std::set<std::string> transports;
  if (card == CardState::in_use) {
    transports = offered.card_transports;
    has_card_ = true;
    has_rdma_ = offered.has_rdma;
    devices_signal_ = offered.all_signal;
    pinned_by_a_worker_ = needed;
    pinnable_ = pinnable - std::min(pinnable, needed);
  }
  if (hosts && offered.has_tcp) {
    transports.insert("tcp");
    host_filter_.emplace(*hosts);
  }
  // UCX's own operations pass none of our checks, so they are enabled only where they are used.
  context_ = make_context(
      {fmt::format("{}", fmt::join(transports, ",")), card == CardState::in_use, may_use_rdma()});
}

bool Ucx::try_pin(std::size_t size) noexcept {
  for (std::size_t left = pinnable_; left >= size;) {
    if (pinnable_.compare_exchange_weak(left, left - size)) return true;
  }
  return false;
}

void Ucx::publish(ConstBytes address) const {
  std::vector<std::byte> contact(sizeof(ContactHeader) + address.size());
  copy_bytes(contact.data(), bytes_of(ContactHeader{password_, has_card_, has_rdma_}));
  copy_bytes(contact.data() + sizeof(ContactHeader), address);
  processes::publish_network_address(contact);
}

Contact Ucx::contact_of(ProcessId process) {
  ConstBytes address = processes::network_address_of(process);
  const auto header = take_header<ContactHeader>(address);
  return {header.password, header.has_card != 0, header.has_rdma != 0, address};
}

bool Ucx::may_use_rdma() const {
  return settings().network == NetworkCarrier::rdma ||
         (settings().network == NetworkCarrier::automatic && has_rdma_);
}

bool Ucx::uses_rdma_for(ProcessId process) const {
  return may_use_rdma() &&
         (settings().network == NetworkCarrier::rdma || contact_of(process).has_rdma);
}

}  // namespace isomer::transport
