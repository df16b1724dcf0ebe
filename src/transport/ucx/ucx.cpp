#include "transport/ucx/ucx.hpp"

#include <fmt/format.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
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
  std::uint16_t has_card;
  std::uint16_t may_use_rdma;
  std::uint32_t host_count;  // their addresses follow, and then the worker's
};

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

/// The name of one that the kernel has and that is connected, or else nothing.
std::string active_card() {
  namespace fs = std::filesystem;
  std::error_code absent;
  for (const auto& card : fs::directory_iterator("/sys/class/infiniband", absent)) {
    for (const auto& port : fs::directory_iterator(card.path() / "ports", absent)) {
      std::string number;
      std::string state;
      std::ifstream(port.path() / "state") >> number >> state;
      if (state == "ACTIVE") return card.path().filename();
    }
  }
  return {};
}

/// What one rank finds on its host.
struct Choice {
  explicit Choice(bool is_simulated)
      : offered(description_of(make_context({.is_simulated = is_simulated}))),
        pinnable(pinnable_bytes()),
        needed(offered.cards.size() * pinned_for_each_card),
        uses_card(!offered.cards.empty() && (pinnable >= needed || !offered.has_tcp())) {
    if (offered.cards.empty() && !offered.has_tcp()) {
      fail("UCX offers no way to other nodes (see UCX_TLS and UCX_NET_DEVICES)");
    }
    if (uses_card || is_simulated) return;
    if (!offered.cards.empty()) {
      why_not_the_card = fmt::format("the card needs {} KiB of locked memory and ulimit -l is {}",
                                     needed / kibibyte, pinnable / kibibyte);
    } else if (const std::string card = active_card();
               !card.empty() && settings().network != NetworkCarrier::messages) {
      why_not_the_card = fmt::format(
          "UCX does not offer the card {} (see UCX_TLS, UCX_NET_DEVICES and ucx_info -d). If that "
          "is intended, set ISOMER_NETWORK=messages",
          card);
    }
  }

  bool may_use_rdma() const {
    return settings().network == NetworkCarrier::rdma ||
           (settings().network == NetworkCarrier::automatic && uses_card && offered.has_rdma);
  }

  std::string in_words() const {
    return fmt::format("{}, by {}", uses_card ? offered.cards_in_words() : offered.tcp_in_words(),
                       may_use_rdma() ? "RDMA" : "messages");
  }

  Devices offered;
  std::size_t pinnable;
  std::size_t needed;
  bool uses_card;
  std::string why_not_the_card;  // empty if there is none, or it is not wanted
};

/// What some ranks have in common. The addresses of their hosts follow it.
struct DeviceSummary {
  static constexpr std::int32_t nobody = INT32_MAX;

  std::int32_t first_on_a_card = nobody;
  std::int32_t first_on_tcp = nobody;
  std::int32_t first_beside_a_card = nobody;
};

job::Value merge_summaries(std::span<const job::Value> summaries) {
  DeviceSummary all;
  job::Value merged(sizeof all);
  for (ConstBytes rest : summaries) {
    const auto theirs = take_header<DeviceSummary>(rest);
    all = {std::min(all.first_on_a_card, theirs.first_on_a_card),
           std::min(all.first_on_tcp, theirs.first_on_tcp),
           std::min(all.first_beside_a_card, theirs.first_beside_a_card)};
    merged.insert(merged.end(), rest.begin(), rest.end());
  }
  copy_bytes(merged.data(), bytes_of(all));
  return merged;
}

/// Collective. Gives the addresses of the job's hosts if any rank is without a card.
std::optional<std::vector<HostAddress>> hosts_for_tcp(const Choice& choice) {
  DeviceSummary own;
  (choice.uses_card ? own.first_on_a_card : own.first_on_tcp) = job::rank();
  if (!choice.why_not_the_card.empty()) own.first_beside_a_card = job::rank();
  job::Value of_node = merge_summaries(job::exchange_on_node("card", bytes_of(own)));
  if (job::rank() == job::local_ranks().front()) {
    for (const HostAddress& address : own_host_addresses()) {
      of_node.insert(of_node.end(), bytes_of(address).begin(), bytes_of(address).end());
    }
  }
  const job::Value of_job = job::decide_for_nodes("devices", of_node, merge_summaries);

  ConstBytes rest = of_job;
  const auto all = take_header<DeviceSummary>(rest);
  if (all.first_beside_a_card == job::rank()) {
    report("warning", "using TCP, since " + choice.why_not_the_card);
  } else if (all.first_on_tcp == job::rank() && all.first_on_a_card != DeviceSummary::nobody &&
             all.first_beside_a_card == DeviceSummary::nobody &&
             settings().network != NetworkCarrier::messages) {
    report("warning", fmt::format("using TCP, since this host has no card as rank {}'s has",
                                  all.first_on_a_card));
  }
  if (all.first_on_tcp == DeviceSummary::nobody) return std::nullopt;
  std::vector<HostAddress> hosts;
  while (!rest.empty()) hosts.push_back(take_header<HostAddress>(rest));
  return hosts;
}

}  // namespace

std::string describe_devices() {
  const Choice choice(false);
  return choice.in_words() +
         (choice.why_not_the_card.empty() ? "" : ", since " + choice.why_not_the_card);
}

std::vector<HostAddress> Ucx::meet_job() {
  return hosts_for_tcp(Choice(job::nodes_are_simulated())).value_or(std::vector<HostAddress>{});
}

Ucx::Ucx(NetworkPlan plan) : password_(random_secret<std::uint64_t>()) {
  require_room_for_thread("start the network");
  watch_ucx_log();
  const Choice choice(plan.is_simulated);
  const Devices& offered = choice.offered;
  const auto hosts =
      plan.occasion == NetworkPlan::with_job ? hosts_for_tcp(choice) : own_host_addresses();
  description_ = choice.in_words();
  may_use_rdma_ = choice.may_use_rdma() && plan.occasion != NetworkPlan::for_guests;

  std::set<std::string> transports;
  if (choice.uses_card) {
    transports = offered.card_transports;
    has_card_ = true;
    devices_signal_ = offered.all_signal;
    pinned_by_a_worker_ = choice.needed;
    pinnable_ = choice.pinnable - std::min(choice.pinnable, choice.needed);
  }
  if (hosts && offered.has_tcp()) {
    transports.insert("tcp");
    host_filter_.emplace(*hosts);
  }
  // UCX's own operations pass none of our checks, so they are enabled only where they are used.
  context_ = make_context({fmt::format("{}", fmt::join(transports, ",")), has_card_, may_use_rdma_,
                           plan.is_simulated, job::size()});
}

bool Ucx::try_pin(std::size_t size) noexcept {
  for (std::size_t left = pinnable_; left >= size;) {
    if (pinnable_.compare_exchange_weak(left, left - size)) return true;
  }
  return false;
}

std::vector<std::byte> Ucx::contact(ConstBytes address) const {
  const std::vector<HostAddress> hosts =
      host_filter_ ? own_host_addresses() : std::vector<HostAddress>{};
  const ContactHeader header{password_, has_card_, may_use_rdma_,
                             static_cast<std::uint32_t>(hosts.size())};
  std::vector<std::byte> contact;
  for (const ConstBytes part : {bytes_of(header), std::as_bytes(std::span(hosts)), address})
    contact.insert(contact.end(), part.begin(), part.end());
  return contact;
}

std::vector<HostAddress> Ucx::hosts_in(ConstBytes contact) {
  std::vector<HostAddress> hosts(take_header<ContactHeader>(contact).host_count);
  for (HostAddress& host : hosts) host = take_header<HostAddress>(contact);
  return hosts;
}

Contact Ucx::contact_of(ProcessId process) {
  ConstBytes address = processes::network_address_of(process);
  const auto header = take_header<ContactHeader>(address);
  address = address.subspan(header.host_count * sizeof(HostAddress));
  return {header.password, header.has_card != 0, header.may_use_rdma != 0, address};
}

}  // namespace isomer::transport
