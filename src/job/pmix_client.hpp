// The PMIx calls that a rank needs, in C++ terms. Each fails with PMIx's reason.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "util/bytes.hpp"

namespace isomer::job::pmix {

/// Gives this process's rank, or nothing if the launcher does not answer; `disconnect` would then
/// crash.
std::optional<int> connect();
void disconnect() noexcept;

/// Whether an earlier process was this rank. Ask once, after `connect`.
bool has_joined_before();

/// From now on the process exits if the launcher goes away. A killed launcher takes its children
/// with it, but not a rank that a script started.
void exit_with_launcher();

std::string_view job_name() noexcept;

/// Facts that the launcher gave at start-up. Asking never waits.
std::vector<std::byte> job_bytes(const char* key);
std::optional<std::uint32_t> job_number(const char* key);
int job_size();
int application();

/// The ranks on this machine, ascending.
std::vector<int> local_peers();

/// Collective over the ranks `among`, which are those of this machine, or else over the job.
/// Afterwards each of them can `get` the value.
void put_and_fence(const std::string& key, ConstBytes value, std::span<const int> among);
std::vector<std::byte> get(const std::string& key, int rank);

/// The same without a fence. The second is empty if the value does not come within a second.
void put(const std::string& key, ConstBytes value);
std::vector<std::byte> try_get(const std::string& key, int rank);

/// Sends one of `oshrun_keys`' directives, and gives the answer.
std::vector<std::byte> ask_oshrun(const char* directive, ConstBytes value = {},
                                  const std::string& name = {});

void abort_job(int status) noexcept;

}  // namespace isomer::job::pmix
