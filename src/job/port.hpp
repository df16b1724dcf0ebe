// Where the first processes of two groups that know nothing of each other meet, to tell each other
// how their groups are reached. No data of the program's goes this way.
//
// A port is a TCP listener, and its name holds its host's IPv4 addresses, a mark and a secret:
//
//     port                   caller
//          ---- mark ---->            it has found the right listener, so it may give the secret
//          <--- secret ---
//          ----- go ----->            `accept` has chosen this caller
//          <---- go ------            and that is still waiting
//
// Whoever waits here holds no lock, and makes progress meanwhile.
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "platform/descriptor.hpp"
#include "util/bytes.hpp"

namespace isomer::job {

using Patience = std::optional<std::chrono::duration<double>>;

class Port {
 public:
  enum class Reach : bool { this_host, any_host };

  explicit Port(Reach reach);

  const std::string& name() const noexcept { return name_; }

  /// A connection to a caller that has the name. Any thread may call it.
  Descriptor accept(Patience patience = {});

  /// Turns away all callers, and makes `accept` fail.
  void close() noexcept;

 private:
  Descriptor try_accept();

  std::array<std::uint64_t, 3> mark_and_secret_;
  std::string name_;
  std::mutex mutex_;  // guards what follows
  Descriptor listener_;
  std::vector<Descriptor> callers_;  // that have been sent the mark, oldest first
};

Descriptor connect_to_port(const std::string& name, Patience patience);

/// Sends `own` over a stream socket, and gives what the other end sends in the same call. It reads
/// no further.
std::vector<std::byte> swap_over(int socket, ConstBytes own);

}  // namespace isomer::job
