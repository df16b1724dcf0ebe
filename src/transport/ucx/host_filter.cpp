#include "transport/ucx/host_filter.hpp"

#include <ifaddrs.h>
#include <linux/filter.h>
#include <netinet/in.h>
#include <netinet/ip.h>
#include <netinet/ip6.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <cstring>
#include <filesystem>
#include <optional>
#include <set>

#include "platform/descriptor.hpp"
#include "platform/random.hpp"
#include "util/bytes.hpp"
#include "util/error.hpp"

namespace isomer::transport {
namespace {

constexpr std::uint32_t whole_packet = UINT32_MAX;

struct SocketName {
  HostAddress host;
  std::uint16_t port;

  bool operator==(const SocketName&) const = default;
};

std::optional<SocketName> name_in(const sockaddr* address) noexcept {
  if (address == nullptr) return std::nullopt;
  if (address->sa_family == AF_INET) {
    const auto inet = load_unaligned<sockaddr_in>(address);
    return SocketName{{1, {ntohl(inet.sin_addr.s_addr)}}, inet.sin_port};
  }
  if (address->sa_family != AF_INET6) return std::nullopt;
  const auto inet = load_unaligned<sockaddr_in6>(address);
  SocketName name{{4, {}}, inet.sin6_port};
  std::ranges::transform(inet.sin6_addr.s6_addr32, name.host.words.begin(), ntohl);
  return name;
}

/// Nothing unless it is an IP socket.
std::optional<SocketName> local_name_of(int descriptor) noexcept {
  sockaddr_storage storage{};
  auto* const address = reinterpret_cast<sockaddr*>(&storage);
  socklen_t size = sizeof storage;
  return getsockname(descriptor, address, &size) == 0 ? name_in(address) : std::nullopt;
}

int socket_option(int descriptor, int option) noexcept {
  int value = 0;
  socklen_t size = sizeof value;
  getsockopt(descriptor, SOL_SOCKET, option, &value, &size);
  return value;
}

/// Calls `visit(descriptor, name)` for each of this process's TCP sockets.
template <class Visit>
void for_each_tcp_socket(Visit visit) {
  std::error_code error;
  std::vector<int> descriptors;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", error)) {
    descriptors.push_back(std::stoi(entry.path().filename()));
  }
  errno = error.value();
  if (error) fail_system_call("list this process's sockets in /proc/self/fd");
  for (const int descriptor : descriptors) {
    const std::optional<SocketName> name = local_name_of(descriptor);
    if (name && socket_option(descriptor, SO_TYPE) == SOCK_STREAM) visit(descriptor, *name);
  }
}

/// Of one word of an address, the bits that lie within its first `prefix`.
std::uint32_t prefix_mask(std::uint32_t word, std::uint32_t prefix) noexcept {
  const std::uint32_t bits = std::min(prefix - std::min(prefix, 32 * word), 32U);
  return bits == 0 ? 0 : UINT32_MAX << (32 - bits);
}

/// The subnets of `prefix` bits that hold the hosts whose addresses have so many `words`.
std::set<HostAddress> subnets_of(const std::vector<HostAddress>& hosts, std::uint32_t words,
                                 std::uint32_t prefix) {
  std::set<HostAddress> subnets;
  for (HostAddress host : hosts) {
    for (std::uint32_t word = 0; word < words; ++word)
      host.words[word] &= prefix_mask(word, prefix);
    if (host.word_count == words) subnets.insert(host);
  }
  return subnets;
}

/// Attaches a classic BPF program. It keeps the masked words of a packet's source in scratch
/// memory, and compares them with each subnet in turn.
bool try_socket_filter(int listener, const std::vector<HostAddress>& hosts, std::uint32_t words,
                       std::uint32_t prefix) {
  std::vector<sock_filter> program;
  const auto add = [&](std::uint16_t code, std::uint32_t operand, std::uint32_t skip_if_false = 0) {
    program.push_back({code, 0, static_cast<std::uint8_t>(skip_if_false), operand});
  };
  const std::uint32_t source = words == 1 ? offsetof(iphdr, saddr) : offsetof(ip6_hdr, ip6_src);
  for (std::uint32_t word = 0; word < words; ++word) {
    add(BPF_LD | BPF_W | BPF_ABS, SKF_NET_OFF + source + 4 * word);
    add(BPF_ALU | BPF_AND | BPF_K, prefix_mask(word, prefix));
    add(BPF_ST, word);
  }
  for (const HostAddress& subnet : subnets_of(hosts, words, prefix)) {
    for (std::uint32_t word = 0; word < words; ++word) {
      if (words != 1) add(BPF_LD | BPF_MEM, word);
      add(BPF_JMP | BPF_JEQ | BPF_K, subnet.words[word], 2 * (words - word) - 1);
    }
    add(BPF_RET | BPF_K, whole_packet);
  }
  add(BPF_RET | BPF_K, 0);
  const sock_fprog whole{static_cast<unsigned short>(program.size()), program.data()};
  errno = ENOMEM;
  return program.size() <= BPF_MAXINSNS &&
         setsockopt(listener, SOL_SOCKET, SO_ATTACH_FILTER, &whole, sizeof whole) == 0;
}

/// A demand that packets from a subnet be signed (RFC 2385) with a key that nobody has.
tcp_md5sig key_against(const HostAddress& subnet, std::uint32_t prefix) {
  static const auto secret = random_secret<std::array<std::uint8_t, 32>>();
  tcp_md5sig key{};
  if (subnet.word_count == 1) {
    const sockaddr_in inet{AF_INET, 0, {htonl(subnet.words[0])}, {}};
    std::memcpy(&key.tcpm_addr, &inet, sizeof inet);
  } else {
    sockaddr_in6 inet{};
    inet.sin6_family = AF_INET6;
    std::ranges::transform(subnet.words, inet.sin6_addr.s6_addr32, htonl);
    std::memcpy(&key.tcpm_addr, &inet, sizeof inet);
  }
  key.tcpm_flags = TCP_MD5SIG_FLAG_PREFIX;
  key.tcpm_prefixlen = static_cast<std::uint8_t>(prefix);
  key.tcpm_keylen = secret.size();
  std::ranges::copy(secret, key.tcpm_key);
  return key;
}

bool set_key(int listener, const tcp_md5sig& key) noexcept {
  return setsockopt(listener, IPPROTO_TCP, TCP_MD5SIG_EXT, &key, sizeof key) == 0;
}

/// Removes any such key that keeps one of `hosts` out.
void remove_keys_against(int listener, const std::vector<HostAddress>& hosts, std::uint32_t words) {
  for (std::uint32_t length = 1; length <= 32 * words; ++length) {
    for (const HostAddress& subnet : subnets_of(hosts, words, length)) {
      tcp_md5sig key = key_against(subnet, length);
      key.tcpm_keylen = 0;
      set_key(listener, key);
    }
  }
}

/// Sets such a key for all other addresses: at each length, for the subnets that differ from one
/// of the hosts' in their last bit alone.
bool try_signature_keys(int listener, const std::vector<HostAddress>& hosts, std::uint32_t words,
                        std::uint32_t prefix) {
  std::vector<tcp_md5sig> keys;
  const auto set = [&](const tcp_md5sig& key) { return set_key(listener, key); };
  for (std::uint32_t length = 1; length <= prefix; ++length) {
    const std::set<HostAddress> admitted = subnets_of(hosts, words, length);
    for (HostAddress other : admitted) {
      other.words[(length - 1) / 32] ^= 1U << (31 - (length - 1) % 32);
      if (admitted.contains(other) || set(keys.emplace_back(key_against(other, length)))) continue;
      const int error = errno;
      for (tcp_md5sig& key : keys) {
        key.tcpm_keylen = 0;  // which removes it
        set(key);
      }
      errno = error;
      return false;
    }
  }
  return true;
}

/// Tries ever wider subnets for as long as the kernel lacks room.
bool admit_only(decltype(try_socket_filter)& attempt, int listener,
                const std::vector<HostAddress>& hosts, std::uint32_t words) {
  for (std::uint32_t prefix = 32 * words; prefix != 0; prefix -= words) {
    if (attempt(listener, hosts, words, prefix)) return true;
    if (errno != ENOMEM) break;
  }
  return false;
}

// Recent kernels keep filters on TCP sockets for the privileged, and older ones have room for few
// keys.
void guard_listener(int listener, const std::vector<HostAddress>& hosts, std::uint32_t words) {
  if (!admit_only(try_socket_filter, listener, hosts, words) &&
      !admit_only(try_signature_keys, listener, hosts, words)) {
    fail_system_call("keep other hosts away from a TCP port, by a socket filter or by TCP_MD5SIG");
  }
}

bool is_loopback(const HostAddress& address) noexcept {
  return address.word_count == 1 ? address.words[0] >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET
                                 : address == HostAddress{4, {0, 0, 0, 1}};
}

/// Unlike a shutdown, this also drops what has arrived and not been read.
void reset_connection(int descriptor) noexcept {
  const sockaddr nobody{AF_UNSPEC, {}};
  static_cast<void>(connect(descriptor, &nobody, sizeof nobody));
}

}  // namespace

std::vector<HostAddress> own_host_addresses() {
  ifaddrs* first = nullptr;
  if (getifaddrs(&first) != 0) fail_system_call("list this host's addresses");
  std::vector<HostAddress> addresses;
  for (const ifaddrs* entry = first; entry != nullptr; entry = entry->ifa_next) {
    if (const auto name = name_in(entry->ifa_addr)) addresses.push_back(name->host);
  }
  freeifaddrs(first);
  return addresses;
}

std::vector<TcpListener> tcp_listeners() {
  std::vector<TcpListener> listeners;
  for_each_tcp_socket([&](int descriptor, const SocketName& name) {
    if (socket_option(descriptor, SO_ACCEPTCONN) != 0) listeners.push_back({descriptor, name.port});
  });
  return listeners;
}

void HostFilter::admit(const std::vector<HostAddress>& more) {
  const std::size_t before = hosts_.size();
  for (const HostAddress& host : more) {
    if (std::ranges::count(hosts_, host) == 0) hosts_.push_back(host);
  }
  if (hosts_.size() == before) return;
  for (const TcpListener& listener : listeners_) {
    const std::optional<SocketName> own = local_name_of(listener.descriptor);
    if (!own || own->port != listener.port) continue;  // its worker could not be completed
    guard_listener(listener.descriptor, hosts_, own->host.word_count);
    remove_keys_against(listener.descriptor, more, own->host.word_count);
  }
}

void HostFilter::attach_to(const TcpListener& listener) {
  const std::optional<SocketName> own = local_name_of(listener.descriptor);
  if (!own) fail_system_call("examine a TCP port");
  if (is_loopback(own->host)) return;
  guard_listener(listener.descriptor, hosts_, own->host.word_count);
  listeners_.push_back(listener);

  // No peer knows the port yet, so whoever has connected is a stranger.
  for (pollfd caller{listener.descriptor, POLLIN, 0}; poll(&caller, 1, 0) > 0;) {
    if (!Descriptor(accept4(listener.descriptor, nullptr, nullptr, SOCK_CLOEXEC))) break;
  }
  for_each_tcp_socket([&](int descriptor, const SocketName& name) {
    if (name == *own && socket_option(descriptor, SO_ACCEPTCONN) == 0) reset_connection(descriptor);
  });
}

}  // namespace isomer::transport
