#include "rma/node/kernel_copy.hpp"

#include <sys/uio.h>

#include <atomic>
#include <cerrno>

#include "base/settings.hpp"
#include "base/wait.hpp"
#include "rma/node/transport.hpp"

namespace isomer::rma {
namespace {

std::atomic<bool> kernel_has_refused{false};

bool copy_by_kernel(decltype(process_vm_readv)& call, int owner, std::uint64_t address,
                    ConstBytes own) noexcept {
  while (!own.empty()) {  // one call copies at most 2 GiB
    const iovec here{const_cast<std::byte*>(own.data()), own.size()};
    const iovec there{reinterpret_cast<void*>(address), own.size()};
    const ssize_t copied = call(front_door(owner).process, &here, 1, &there, 1, 0);
    if (copied <= 0) {
      // A bad address says nothing about the next one; a message will fault in its owner.
      kernel_has_refused = errno != EFAULT;
      return false;
    }
    own = own.subspan(static_cast<std::size_t>(copied));
    address += static_cast<std::uint64_t>(copied);
  }
  return true;
}

}  // namespace

bool kernel_may_copy() { return !kernel_has_refused && settings().kernel_copy; }

bool would_help(int rank) noexcept {
  if (is_crowded()) return false;
  const Doorbell& doorbell = front_door(rank).doorbell;
  const std::atomic<unsigned>& polls = doorbell.polls;
  // Relaxed: only the choice between two correct ways depends on these.
  if (doorbell.threads_waiting.load(std::memory_order_relaxed) >
      doorbell.threads_asleep.load(std::memory_order_relaxed))
    return true;
  const unsigned before = polls.load(std::memory_order_relaxed);
  for (int look = 0; look < 16; ++look) {
    relax_cpu();
    if (polls.load(std::memory_order_relaxed) != before) return true;
  }
  return false;
}

bool read_by_kernel(int owner, std::uint64_t address, Bytes into) noexcept {
  return copy_by_kernel(process_vm_readv, owner, address, into);
}

bool write_by_kernel(int owner, std::uint64_t address, ConstBytes data) noexcept {
  return copy_by_kernel(process_vm_writev, owner, address, data);
}

}  // namespace isomer::rma
