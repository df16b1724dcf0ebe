// UCX as a whole: its context, and what each rank publishes so that others can connect.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "job/processes.hpp"
#include "transport/network.hpp"
#include "transport/ucx/configuration.hpp"
#include "transport/ucx/host_filter.hpp"
#include "transport/ucx/ucx_errors.hpp"
#include "util/bytes.hpp"

namespace isomer::transport {

/// What a process publishes so that others can connect to its main endpoint.
struct Contact {
  std::uint64_t password;
  bool has_card;
  bool may_use_rdma;
  ConstBytes address;
};

/// What a job on several hosts would use on this one, and the cards that it would not.
std::string describe_devices();

class Ucx {
 public:
  /// Ranks that open it with their job settle whether any needs TCP. Otherwise it is offered.
  explicit Ucx(NetworkPlan plan);

  /// If it was opened alone: its part in that. Gives the hosts that may need TCP.
  static std::vector<HostAddress> meet_job();

  void admit_hosts(const std::vector<HostAddress>& hosts) {
    if (host_filter_) host_filter_->admit(hosts);
  }

  ucp_context_h context() const noexcept { return context_.get(); }
  std::uint64_t password() const noexcept { return password_; }

  /// For the TCP ports that UCX listens on. Null if every rank has a card, so that there are none.
  HostFilter* host_filter() const noexcept { return host_filter_ ? &*host_filter_ : nullptr; }

  /// For users: the devices in use, and the carrier.
  const std::string& description() const noexcept { return description_; }

  bool has_card() const noexcept { return has_card_; }

  /// Whether every device in use wakes a sleeper when something arrives.
  bool devices_signal() const noexcept { return devices_signal_; }

  /// `address` is that of the main endpoint's worker.
  std::vector<std::byte> contact(ConstBytes address) const;
  static Contact contact_of(ProcessId process);
  static std::vector<HostAddress> hosts_in(ConstBytes contact);

  /// Whether messages to `process` go over TCP.
  bool uses_socket_for(ProcessId process) const {
    return !has_card_ || !contact_of(process).has_card;
  }

  /// Whether both ends have only TCP, and so take short batches as tagged messages.
  bool uses_tags_for(ProcessId process) const {
    return !has_card_ && !contact_of(process).has_card;
  }

  /// Whether RDMA is the carrier to `process`, which then finds the same.
  bool uses_rdma_for(ProcessId process) const {
    return may_use_rdma_ && !processes::is_guest(process) && contact_of(process).may_use_rdma;
  }

  /// False if that is so for no rank at all.
  bool may_use_rdma() const noexcept { return may_use_rdma_; }

  /// Shares out what `ulimit -l` lets a card pin. UCX cannot do without its buffers, and takes them
  /// as it goes, so a worker's are set aside beforehand; the first worker's already are.
  bool try_pin(std::size_t size) noexcept;
  bool try_pin_worker() noexcept { return try_pin(pinned_by_a_worker_); }
  std::size_t pinnable() const noexcept { return pinnable_; }
  void unpin(std::size_t size) noexcept { pinnable_ += size; }

 private:
  UcxContext context_{nullptr, ucp_cleanup};
  mutable std::optional<HostFilter> host_filter_;
  std::uint64_t password_;
  std::string description_;
  bool has_card_ = false;
  bool may_use_rdma_ = false;
  bool devices_signal_ = true;
  std::size_t pinned_by_a_worker_ = 0;
  std::atomic<std::size_t> pinnable_{SIZE_MAX};
};

}  // namespace isomer::transport
