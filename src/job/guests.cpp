#include "job/guests.hpp"

#include <algorithm>

#include "job/address_table.hpp"
#include "job/job.hpp"
#include "util/error.hpp"

namespace isomer::processes {
namespace {

// These are called under the table's mutex.

ProcessId first_id_for(const Identity& identity) {
  auto& jobs = address_table->other_jobs;
  for (const auto& [first, job] : jobs) {
    if (job.identity.job_key == identity.job_key) return first;
  }
  const auto has_its_name = [&](const auto& known) {
    return known.second.identity.name.job == identity.name.job;
  };
  if (identity.name.job == static_cast<std::uint32_t>(address_table->job_key) ||
      std::ranges::any_of(jobs, has_its_name)) {
    fail("two jobs have the same name by chance; start one of them again");
  }
  ProcessId gap = job::size();
  for (const auto& [first, job] : jobs) {
    if (first - gap >= identity.job_size) break;
    gap = first + job.identity.job_size;
  }
  if (identity.job_size > job::size() + most_guest_ids - gap)
    fail("a process can be connected to at most {} ranks of other jobs", most_guest_ids);
  jobs.emplace(gap, AddressTable::OtherJob{identity});
  return gap;
}

void give_local_index(ProcessId guest) {
  std::set<int>& taken = address_table->guests_local_indices;
  if (taken.size() == most_local_guests)
    fail("a process can be connected to at most {} of other jobs on its node", most_local_guests);
  auto index = static_cast<int>(local().size());
  while (taken.contains(index)) ++index;
  taken.insert(index);
  address_table->local_indices[guest - local_table.first] = static_cast<std::int16_t>(index + 1);
}

bool is_connected(const AddressTable::OtherJob& job) { return job.connections.use_count() > 1; }

bool is_beyond_launcher(const AddressTable::OtherJob& job) {
  return job.identity.launcher != job::launcher_key();
}

}  // namespace

std::mutex admissions;

Identity own_identity() {
  return {name_of(self()),        job::size(),         job::first_number(),
          address_table->job_key, job::launcher_key(), job::host_key()};
}

ProcessId admit(const Identity& identity) {
  const std::lock_guard guard(address_table->mutex);
  const bool is_ours = identity.job_key == address_table->job_key;
  const ProcessId first = is_ours ? of_rank(0) : first_id_for(identity);
  const ProcessId process = first + identity.name.rank;
  address_table->departed.erase(process);
  if (address_table->admitted.contains(process)) return process;
  if (!is_ours) {
    if (identity.host == job::host_key()) give_local_index(process);
    ++address_table->other_jobs.at(first).admitted;
    address_table->has_guests = true;
  }
  address_table->admitted[process] = {identity.host, self()};
  return process;
}

std::optional<std::uint64_t> host_of(ProcessId process) {
  if (is_local(process)) return job::host_key();
  const std::lock_guard guard(address_table->mutex);
  const auto found = address_table->admitted.find(process);
  return found != address_table->admitted.end() ? std::optional(found->second.host) : std::nullopt;
}

bool knows_guests() noexcept { return address_table->has_guests; }

bool has_guests(const RankList& processes) noexcept {
  return knows_guests() && std::ranges::any_of(processes, is_guest);
}

void note_own_id_at(ProcessId guest, ProcessId own_id) {
  const std::lock_guard guard(address_table->mutex);
  address_table->admitted.at(guest).own_id_there = own_id;
}

ProcessId self_at_guest(ProcessId guest) {
  const std::lock_guard guard(address_table->mutex);
  return address_table->admitted.at(guest).own_id_there;
}

Hold::Hold(const RankList& processes, Kind kind) {
  if (!knows_guests()) return;
  const std::lock_guard guard(address_table->mutex);
  for (const ProcessId process : processes) {
    if (!is_guest(process)) continue;
    const AddressTable::OtherJob& job = address_table->job_of(process)->second;
    const std::shared_ptr<char>& counted = kind == Kind::name ? job.names : job.connections;
    if (jobs_.empty() || jobs_.back() != counted) jobs_.push_back(counted);
  }
}

void note_leaving(ProcessId process, bool has_left) {
  const std::lock_guard guard(address_table->mutex);
  has_left ? void(address_table->departed.insert(process))
           : void(address_table->departed.erase(process));
}

bool has_left(ProcessId process) {
  const std::lock_guard guard(address_table->mutex);
  return address_table->departed.contains(process);
}

bool excuse_loss(ProcessId process) {
  const std::lock_guard guard(address_table->mutex);
  if (is_guest(process) && !is_connected(address_table->job_of(process)->second))
    address_table->departed.insert(process);
  return address_table->departed.contains(process);
}

std::vector<ProcessId> idle_guests() {
  const std::lock_guard guard(address_table->mutex);
  std::vector<ProcessId> idle;
  for (const auto& [process, facts] : address_table->admitted) {
    if (!is_guest(process) || (is_local(process) && !address_table->departed.contains(process)))
      continue;
    const AddressTable::OtherJob& job = address_table->job_of(process)->second;
    if (!is_connected(job) && job.names.use_count() == 1) idle.push_back(process);
  }
  return idle;
}

void forget(ProcessId guest) {
  const std::lock_guard guard(address_table->mutex);
  address_table->guests_local_indices.erase(local_index(guest));
  address_table->local_indices[guest - local_table.first] = 0;
  address_table->admitted.erase(guest);
  address_table->network_addresses.erase(guest);
  address_table->departed.erase(guest);
  const auto job = address_table->job_of(guest);
  if (--job->second.admitted == 0) address_table->other_jobs.erase(job);
  address_table->has_guests = !address_table->other_jobs.empty();
}

void translate_for_launcher(Awaited& awaited) {
  const std::lock_guard guard(address_table->mutex);
  if (awaited.ranks.empty()) {
    awaited.is_beyond_launcher |=
        std::ranges::any_of(address_table->other_jobs, [](const auto& entry) {
          return is_connected(entry.second) && is_beyond_launcher(entry.second);
        });
  }
  std::vector<int> numbers;
  for (const ProcessId process : awaited.ranks) {
    if (!is_guest(process)) {
      numbers.push_back(job::first_number() + process);
    } else if (address_table->admitted.contains(process) &&
               !address_table->departed.contains(process)) {
      const auto& [first, job] = *address_table->job_of(process);
      awaited.is_beyond_launcher |= is_beyond_launcher(job);
      if (!is_beyond_launcher(job)) numbers.push_back(job.identity.first_number + process - first);
    }
  }
  awaited.ranks = std::move(numbers);
}

}  // namespace isomer::processes
