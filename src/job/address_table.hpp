// The state behind processes.hpp and guests.hpp.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <set>
#include <unordered_map>

#include "job/guests.hpp"
#include "util/immortal.hpp"

namespace isomer::processes {

/// The ranks of all the jobs that a process is connected to at once.
constexpr ProcessId most_guest_ids = 1 << 18;

struct AddressTable {
  struct OtherJob {
    Identity identity;  // of any of its processes
    std::size_t admitted = 0;

    // Each `Hold` has a copy of one.
    std::shared_ptr<char> names = std::make_shared<char>();
    std::shared_ptr<char> connections = std::make_shared<char>();
  };

  struct Admitted {
    std::uint64_t host;
    ProcessId own_id_there;
  };

  /// The job that has this guest's id, with its first id.
  auto job_of(ProcessId guest) { return std::prev(other_jobs.upper_bound(guest)); }

  std::uint64_t job_key = 0;
  std::int16_t* local_indices = nullptr;  // what `local_table` shows
  std::atomic<bool> has_guests{false};

  std::mutex mutex;                          // guards what follows
  std::map<ProcessId, OtherJob> other_jobs;  // by first id
  std::unordered_map<ProcessId, Admitted> admitted;
  std::unordered_map<ProcessId, std::vector<std::byte>> network_addresses;
  std::set<ProcessId> departed;
  std::set<int> guests_local_indices;
};

extern Immortal<AddressTable> address_table;

}  // namespace isomer::processes
