#include "transport/shm/kernel_copy.hpp"

#include <sys/prctl.h>
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>

#include "job/environment.hpp"
#include "model/tuning.hpp"
#include "progress/wait.hpp"
#include "settings/settings.hpp"
#include "transport/shm/control_block.hpp"

namespace isomer::transport {
namespace {

/// A process is watched under the progress lock, so nobody else is served meanwhile.
constexpr double longest_watch_in_ns = 30'000;

enum class KernelsWay : std::uint8_t { untried, open, barred };

/// Relaxed: threads that race to try a process find the same.
std::atomic<KernelsWay>& kernels_way_to(ProcessId process) {
  static auto* const ways = new std::atomic<KernelsWay>[processes::local_index_count()]();
  return ways[processes::local_index(process)];
}

bool copy_by_kernel(decltype(process_vm_readv)& call, ProcessId owner, std::uint64_t address,
                    ConstBytes own) noexcept {
  while (!own.empty()) {  // one call copies at most 2 GiB
    const iovec here{const_cast<std::byte*>(own.data()), own.size()};
    const iovec there{reinterpret_cast<void*>(address), own.size()};
    const ssize_t copied = call(control_block_of(owner).kernel.id, &here, 1, &there, 1, 0);
    if (copied <= 0) {
      // A bad address says nothing about the next one; a message will fault in its owner.
      if (errno != EFAULT)
        kernels_way_to(owner).store(KernelsWay::barred, std::memory_order_relaxed);
      return false;
    }
    own = own.subspan(static_cast<std::size_t>(copied));
    address += static_cast<std::uint64_t>(copied);
  }
  return true;
}

}  // namespace

void admit_kernel_copies() {
  if (!settings().kernel_copy || access("/proc/sys/kernel/yama/ptrace_scope", F_OK) != 0) return;
  // Not the first process, from which every other descends.
  if (const pid_t launcher = job::launcher_process(); launcher > 1) prctl(PR_SET_PTRACER, launcher);
}

void forget_kernels_way_to(ProcessId guest) { kernels_way_to(guest) = KernelsWay::untried; }

bool kernel_may_copy(ProcessId owner) {
  if (!settings().kernel_copy) return false;
  std::atomic<KernelsWay>& way = kernels_way_to(owner);
  if (way.load(std::memory_order_relaxed) == KernelsWay::untried) {
    const KernelAccess& access = control_block_of(owner).kernel;
    std::uint64_t found = ~access.mark;
    read_by_kernel(owner, access.address_of_mark, writable_bytes_of(found));
    way.store(found == access.mark ? KernelsWay::open : KernelsWay::barred,
              std::memory_order_relaxed);
  }
  return way.load(std::memory_order_relaxed) == KernelsWay::open;
}

bool would_help(ProcessId process, std::size_t size) noexcept {
  const model::Parameters& costs = model::tuning().parameters;
  const auto bytes = static_cast<double>(size);
  const double by_kernel = costs.kernel_call + bytes * costs.kernel_byte;
  const Doorbell& doorbell = control_block_of(process).doorbell;
  // Relaxed: only the choice between two correct ways depends on these.
  const unsigned waiting = doorbell.threads_waiting.load(std::memory_order_relaxed);
  // Ranks that take turns on a core cannot overlap their copies, but find the stage in its cache.
  if (is_oversubscribed()) return waiting != 0 && 2 * bytes * costs.copy_byte < by_kernel;
  if (waiting > doorbell.threads_asleep.load(std::memory_order_relaxed)) return true;

  // It may be between two polls, or about to wait. To wait for it as long as its help would save
  // loses at most that much again. It may be doing the same, so we show that we are here too.
  const std::chrono::duration<double, std::nano> saving(
      std::min(by_kernel - bytes * costs.staged_byte, longest_watch_in_ns));
  const auto start = std::chrono::steady_clock::now();
  const unsigned before = doorbell.polls.load(std::memory_order_relaxed);
  const auto has_polled = [&] { return doorbell.polls.load(std::memory_order_relaxed) != before; };
  do {
    count_poll();
    if (watch(has_polled, looks_for_an_answer)) return true;
  } while (std::chrono::steady_clock::now() - start < saving);
  return false;
}

bool read_by_kernel(ProcessId owner, std::uint64_t address, Bytes into) noexcept {
  return copy_by_kernel(process_vm_readv, owner, address, into);
}

bool write_by_kernel(ProcessId owner, std::uint64_t address, ConstBytes data) noexcept {
  return !control_block_of(owner).kernel.refuses_writes &&
         copy_by_kernel(process_vm_writev, owner, address, data);
}

}  // namespace isomer::transport
