// Keeps hosts that are not the job's away from the TCP ports that UCX listens on. Whoever connects
// to one can write to any of the rank's memory: UCX carries out such puts below all our checks.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace isomer::transport {

/// An IP address, in words of the host's byte order: one for IPv4, and four for IPv6.
struct HostAddress {
  std::uint32_t word_count;
  std::array<std::uint32_t, 4> words;

  auto operator<=>(const HostAddress&) const = default;
};

/// Those of all this host's interfaces, since routing decides which one a peer sees.
std::vector<HostAddress> own_host_addresses();

/// The descriptors on which this process listens for TCP connections, each with its port.
struct TcpListener {
  int descriptor;
  std::uint16_t port;  // in the network's byte order

  auto operator<=>(const TcpListener&) const = default;
};
std::vector<TcpListener> tcp_listeners();

class HostFilter {
 public:
  explicit HostFilter(std::vector<HostAddress> hosts) noexcept : hosts_(std::move(hosts)) {}

  /// Has the kernel drop every packet for this listener that comes from another address, and resets
  /// the connections that it has already taken. If the kernel has no room for so many addresses,
  /// it lets in the smallest subnets around them for which it has.
  void attach_to(const TcpListener& listener);

  /// Lets further hosts in, also at the listeners that it is attached to.
  void admit(const std::vector<HostAddress>& more);

 private:
  std::vector<HostAddress> hosts_;
  std::vector<TcpListener> listeners_;
};

}  // namespace isomer::transport
