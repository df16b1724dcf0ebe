// Telling from UCX's description of itself what the hardware can do. Older versions have no call
// that says so.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <sstream>
#include <string>
#include <string_view>

namespace isomer::transport {

/// The ways to other nodes that UCX offers a rank.
struct Devices {
  /// `description` is what UCX prints about a context, with a line for each resource:
  /// "resource 5 : md 4 dev 4 flags -- rc_verbs/mlx5_0:1".
  explicit Devices(const std::string& description) {
    std::istringstream words(description);
    for (std::string word, flags, resource; words >> word;) {
      if (word != "flags" || !(words >> flags >> resource)) continue;
      const std::size_t slash = resource.find('/');
      add(resource.substr(0, slash), resource.substr(slash + 1), flags.ends_with('a'));
    }
  }

  bool has_tcp() const noexcept { return !interfaces.empty(); }

  /// For users: "mlx5_0:1 (rc_mlx5, ud_mlx5:aux)", and "TCP on eth0, lo".
  std::string cards_in_words() const {
    return fmt::format("{} ({})", fmt::join(cards, ", "), fmt::join(card_transports, ", "));
  }
  std::string tcp_in_words() const { return fmt::format("TCP on {}", fmt::join(interfaces, ", ")); }

  std::set<std::string> interfaces;       // for TCP
  bool has_rdma = false;                  // a card does puts and gets in hardware
  bool all_signal = true;                 // every card wakes a sleeper when something arrives
  std::set<std::string> cards;            // their names
  std::set<std::string> card_transports;  // as UCX_TLS takes them

 private:
  struct CardTransport {
    std::string_view name;
    bool has_rdma;
    bool signals;
  };

  static constexpr auto known = std::to_array<CardTransport>({
      {"rc_verbs", true, true},
      {"rc_mlx5", true, true},
      {"dc_mlx5", true, true},
      {"ud_verbs", false, true},
      {"ud_mlx5", false, true},
      {"srd", true, false},
      {"ugni_rdma", true, false},
      {"ugni_smsg", false, false},
      {"ugni_udt", false, false},
  });

  /// UCX's other transports are for GPUs, or for shared memory, which on a node is Isomer's own.
  void add(const std::string& transport, const std::string& device, bool only_connects) {
    if (transport == "tcp") interfaces.insert(device);
    const auto* const found = std::ranges::find(known, transport, &CardTransport::name);
    if (found == known.end()) return;
    has_rdma |= found->has_rdma;
    all_signal &= found->signals;
    cards.insert(device);
    card_transports.insert(transport + (only_connects ? ":aux" : ""));
  }
};

}  // namespace isomer::transport
