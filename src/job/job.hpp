// This process's place in its job, and the launcher's services.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "util/bytes.hpp"

namespace isomer::job {

/// Connects to the launcher, or becomes a job of one rank if there is none. Gives `util/error.hpp`
/// the job's identity. It may be called again after `leave`.
void join();

/// Collective, after `join`. Until then a rank may be alone in using the library: it makes no
/// exchange, and knows only that there are other nodes, not which.
void meet();
bool has_met() noexcept;

/// Collective: the runtime has stopped, and the job's ranks will be as strangers when they join
/// again.
void part();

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

/// Not collective: for ranks that have not met. A key is used once between two calls of `part`.
void publish(std::string_view key, ConstBytes value);

/// Empty if `rank` has yet to publish it.
Value find_published(std::string_view key, int rank);

/// Fails if that rank has exited.
Value await_published(std::string_view key, int rank);

enum class Launcher { none, oshrun, other };

/// Holds from the first `join` on.
Launcher launcher() noexcept;

/// Which of the launcher's programs this rank runs, from 0.
int application();

/// How many ranks run that program.
int application_size();

/// How many ranks this job and those that it spawns can usefully have together.
int universe_size();

/// oshrun numbers the ranks of all its jobs in one row. This is the number of our rank 0.
int first_number() noexcept;

/// The same for all the jobs of one oshrun, and 0 under any other launcher.
std::uint64_t launcher_key() noexcept;

/// The same for processes on this node, simulated or not, of whatever job.
std::uint64_t host_key();

/// How often `part` has been called.
int times_parted() noexcept;

}  // namespace isomer::job
