#include "job/processes.hpp"

#include <cstdlib>
#include <new>

#include "job/address_table.hpp"
#include "job/job.hpp"
#include "util/error.hpp"

namespace isomer::processes {
namespace {

/// Within a job, a unique number is a rank above a count, which would last for six days at a
/// million calls a second.
constexpr unsigned count_bits = 39;
constexpr unsigned rank_bits = 22;

std::uint32_t own_job() noexcept { return static_cast<std::uint32_t>(address_table->job_key); }

void fill_local_table() {
  constexpr std::size_t most_on_a_node = INT16_MAX - most_local_guests;
  if (job::size() > 1 << rank_bits || local().size() > most_on_a_node) {
    fail("the job has {} ranks, {} of them on this node; the most are {} and {}", job::size(),
         local().size(), 1 << rank_bits, most_on_a_node);
  }
  const ProcessId first = local().front();
  const auto size = static_cast<std::size_t>(job::size() - first) + most_guest_ids;
  // Threads read it without a lock, so it never moves. Only the pages that are written cost memory.
  auto* const indices = static_cast<std::int16_t*>(std::calloc(size, sizeof(std::int16_t)));
  if (indices == nullptr) throw std::bad_alloc();
  for (std::int16_t index = 0; const ProcessId process : local())
    indices[process - first] = ++index;
  address_table->local_indices = indices;
  local_table = {of_rank(job::rank()), first, job::size(), {indices, size}};
}

}  // namespace

Immortal<AddressTable> address_table;
LocalTable local_table;

void open(std::uint64_t job_key) {
  if (address_table->local_indices == nullptr) fill_local_table();
  const std::lock_guard guard(address_table->mutex);
  address_table->job_key = job_key;
  for (const auto& [process, admitted] : std::exchange(address_table->admitted, {})) {
    if (is_guest(process) && is_local(process))
      address_table->local_indices[process - local_table.first] = 0;
  }
  address_table->has_guests = false;
  address_table->other_jobs.clear();
  address_table->network_addresses.clear();
  address_table->departed.clear();
  address_table->guests_local_indices.clear();
}

ProcessName name_of(ProcessId process) noexcept {
  if (!is_guest(process)) return {own_job(), process};
  const std::lock_guard guard(address_table->mutex);
  const auto& [first, job] = *address_table->job_of(process);
  return {job.identity.name.job, process - first};
}

std::optional<ProcessId> id_of(const ProcessName& name) noexcept {
  if (name.rank < 0) return std::nullopt;
  if (name.job == own_job())
    return name.rank < job::size() ? std::optional(of_rank(name.rank)) : std::nullopt;
  const std::lock_guard guard(address_table->mutex);
  for (const auto& [first, job] : address_table->other_jobs) {
    if (job.identity.name.job == name.job && name.rank < job.identity.job_size &&
        address_table->admitted.contains(first + name.rank))
      return first + name.rank;
  }
  return std::nullopt;
}

std::string label_of(ProcessId process) {
  return fmt::format("rank {}{}", name_of(process).rank,
                     is_guest(process) ? " of another job" : "");
}

std::span<const ProcessId> local() noexcept { return job::local_ranks(); }

void note_network_address(ProcessId process, ConstBytes address) {
  const std::lock_guard guard(address_table->mutex);
  address_table->network_addresses.try_emplace(process, address.begin(), address.end());
}

ConstBytes network_address_of(ProcessId process) {
  const std::lock_guard guard(address_table->mutex);
  std::vector<std::byte>& address = address_table->network_addresses[process];
  if (address.empty()) {
    address = job::has_met() ? job::lookup(network_key, process)
                             : job::find_published(network_key, process);
  }
  return address;
}

// Each job's numbers start at a random place, so those of two jobs are too far apart to meet.
std::uint64_t unique_number() noexcept {
  static std::atomic<std::uint64_t> count{0};
  const std::uint64_t in_job = static_cast<std::uint64_t>(job::rank()) << count_bits | ++count;
  return (address_table->job_key + in_job) % (std::uint64_t{1} << (rank_bits + count_bits));
}

}  // namespace isomer::processes
