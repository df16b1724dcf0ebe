#include "transport/shm/kernel_copy.hpp"

#include <sys/uio.h>

#include <atomic>
#include <cerrno>

#include "progress/wait.hpp"
#include "settings/settings.hpp"
#include "transport/shm/control_block.hpp"

namespace isomer::transport {
namespace {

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

bool would_help(ProcessId process) noexcept {
  if (is_oversubscribed()) return false;
  const Doorbell& doorbell = control_block_of(process).doorbell;
  const std::atomic<unsigned>& polls = doorbell.polls;
  // Relaxed: only the choice between two correct ways depends on these.
  if (doorbell.threads_waiting.load(std::memory_order_relaxed) >
      doorbell.threads_asleep.load(std::memory_order_relaxed))
    return true;
  const unsigned before = polls.load(std::memory_order_relaxed);
  return watch([&] { return polls.load(std::memory_order_relaxed) != before; },
               looks_for_an_answer);
}

bool read_by_kernel(ProcessId owner, std::uint64_t address, Bytes into) noexcept {
  return copy_by_kernel(process_vm_readv, owner, address, into);
}

bool write_by_kernel(ProcessId owner, std::uint64_t address, ConstBytes data) noexcept {
  return !control_block_of(owner).kernel.refuses_writes &&
         copy_by_kernel(process_vm_writev, owner, address, data);
}

}  // namespace isomer::transport
