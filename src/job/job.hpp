// This process's place in its job, and the launcher's services.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "util/bytes.hpp"

namespace isomer::job {

/// Connects to the launcher, or becomes a job of one rank if there is none. Gives `util/error.hpp`
/// the job's identity. It may be called again after `leave`.
void join();

/// Tells the launcher that this rank may now exit. Not collective.
void leave();

/// For a rank that has lost a peer. When a job is ended on purpose its ranks go one after another,
/// which is no news. So this returns only if the launcher does not end this rank in its turn.
void give_way_to_launcher() noexcept;

/// Whether this process was forked from a rank. It has that rank's shared memory and connections,
/// and must leave them alone.
bool is_forked_child() noexcept;

/// These hold from the first `join` on.
int rank() noexcept;
int size() noexcept;
int node_count() noexcept;

/// Nodes are numbered from 0 in the order of their lowest ranks.
int node_of(int rank) noexcept;

/// The ranks on this node, ascending, this one included.
std::span<const int> local_ranks() noexcept;

/// Whether the job's ranks on this machine, on all its simulated nodes, outnumber their cores.
bool ranks_outnumber_cores() noexcept;

/// Whether the nodes are parts of one machine, which then talk through TCP on loopback alone.
bool nodes_are_simulated() noexcept;

using Value = std::vector<std::byte>;

/// Collective: offers `value` to every rank under `key`, and returns when all have done so. Nothing
/// is fetched until it is looked up. A key may be used again; `lookup` then gives the newest
/// values.
void exchange(std::string_view key, ConstBytes value);

/// What `rank` gave to the exchange under `key`. Any thread may call it.
Value lookup(std::string_view key, int rank);

/// Collective. Gives what each of `local_ranks()` has offered, and no other node learns of it.
std::vector<Value> exchange_on_node(std::string_view key, ConstBytes value);

/// Collective. Rank 0 alone reads the `value` of each node's first rank, and all get what it makes
/// of them.
Value decide_for_nodes(std::string_view key, ConstBytes value,
                       const std::function<Value(std::span<const Value>)>& decide);

enum class Launcher { none, oshrun, other };

/// Holds from the first `join` on.
Launcher launcher() noexcept;

/// Which of the launcher's programs this rank runs, from 0.
int application();

}  // namespace isomer::job
