// Hosts and their slots, in the notations of Hydra and Open MPI.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace isomer::oshrun {

struct Host {
  std::string name;
  std::optional<int> slots{};       // ranks that it takes before the next host gets any
  std::optional<int> most_slots{};  // that it takes even when ranks outnumber slots
  std::string user{};               // for ssh, as is the port
  std::optional<int> port{};

  bool operator==(const Host&) const = default;
};

using Hosts = std::vector<Host>;

/// Such as "a,b:4".
Hosts parse_host_list(std::string_view text);

/// Lines such as "a", "a:4" and "a slots=4". There is at least one.
Hosts parse_host_file(const std::string& path, std::string_view text);

/// One entry for each name. Slots add up, and among repeats an entry without any counts as one.
Hosts merged(const Hosts& hosts);

/// As Open MPI reads it.
std::string format_host_file(const Hosts& hosts);

/// Case does not matter, and "a" is "a.example.org".
bool is_same_host(std::string_view one, std::string_view other);

const std::string& own_host_name();

/// It goes by the name alone, and asks no name server.
bool is_this_host(std::string_view name);

}  // namespace isomer::oshrun
