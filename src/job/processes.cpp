#include "job/processes.hpp"

#include <atomic>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "job/job.hpp"
#include "util/error.hpp"
#include "util/immortal.hpp"

namespace isomer::processes {
namespace {

/// A unique number is a rank above a count, which would last for six days at a million calls a
/// second.
constexpr unsigned count_bits = 39;
constexpr unsigned rank_bits = 22;

struct AddressTable {
  std::uint32_t job = 0;
  std::vector<std::int16_t> local_indices;
  std::mutex mutex;  // guards what follows
  std::unordered_map<ProcessId, std::vector<std::byte>> network_addresses;
};
Immortal<AddressTable> address_table;

}  // namespace

LocalTable local_table;

void open(std::uint32_t job) {
  if (job::size() > 1 << rank_bits || local().size() > INT16_MAX) {
    fail("the job has {} ranks, {} of them on this node; the most are {} and {}", job::size(),
         local().size(), 1 << rank_bits, INT16_MAX);
  }
  address_table->job = job;
  std::vector<std::int16_t>& indices = address_table->local_indices;
  const ProcessId first = local().front();
  indices.assign(static_cast<std::size_t>(local().back() - first) + 1, -1);
  for (std::int16_t index = 0; const ProcessId process : local())
    indices[process - first] = index++;
  local_table = {of_rank(job::rank()), first, indices};
}

ProcessName name_of(ProcessId process) noexcept { return {address_table->job, process}; }

std::optional<ProcessId> id_of(const ProcessName& name) noexcept {
  const bool is_known = name.job == address_table->job && name.rank >= 0 && name.rank < job::size();
  return is_known ? std::optional(of_rank(name.rank)) : std::nullopt;
}

std::span<const ProcessId> local() noexcept { return job::local_ranks(); }

void publish_network_address(ConstBytes address) {
  job::exchange("network", address);
  const std::lock_guard guard(address_table->mutex);
  address_table->network_addresses.clear();
}

ConstBytes network_address_of(ProcessId process) {
  const std::lock_guard guard(address_table->mutex);
  std::vector<std::byte>& address = address_table->network_addresses[process];
  if (address.empty()) address = job::lookup("network", name_of(process).rank);
  return address;
}

std::uint64_t unique_number() noexcept {
  static std::atomic<std::uint64_t> count{0};
  return static_cast<std::uint64_t>(job::rank()) << count_bits | ++count;
}

}  // namespace isomer::processes
