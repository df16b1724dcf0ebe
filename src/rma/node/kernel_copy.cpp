#include "rma/node/kernel_copy.hpp"

#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "job/job.hpp"
#include "platform/random.hpp"
#include "progress/wait.hpp"
#include "rma/node/transport.hpp"
#include "settings/settings.hpp"

namespace isomer::rma {
namespace {

enum class KernelsWay : std::uint8_t { untried, open, barred };

/// Relaxed: threads that race to try a rank find the same.
std::atomic<KernelsWay>& kernels_way_to(int rank) {
  static auto* const ways = new std::atomic<KernelsWay>[job::local_ranks().size()]();
  return ways[std::ranges::lower_bound(job::local_ranks(), rank) - job::local_ranks().begin()];
}

bool copy_by_kernel(decltype(process_vm_readv)& call, int owner, std::uint64_t address,
                    ConstBytes own) noexcept {
  while (!own.empty()) {  // one call copies at most 2 GiB
    const iovec here{const_cast<std::byte*>(own.data()), own.size()};
    const iovec there{reinterpret_cast<void*>(address), own.size()};
    const ssize_t copied = call(front_door(owner).process.id, &here, 1, &there, 1, 0);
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

ProcessCard own_process_card() {
  static const auto mark = random_secret<std::uint64_t>();
  const char* const preloaded = std::getenv("LD_PRELOAD");
  const bool is_under_memcheck =
      preloaded != nullptr && std::strstr(preloaded, "vgpreload_memcheck") != nullptr;
  return {getpid(), is_under_memcheck, mark, address_of(&mark)};
}

bool kernel_may_copy(int owner) {
  if (!settings().kernel_copy) return false;
  std::atomic<KernelsWay>& way = kernels_way_to(owner);
  if (way.load(std::memory_order_relaxed) == KernelsWay::untried) {
    const ProcessCard& card = front_door(owner).process;
    std::uint64_t found = ~card.mark;
    read_by_kernel(owner, card.address_of_mark, writable_bytes_of(found));
    way.store(found == card.mark ? KernelsWay::open : KernelsWay::barred,
              std::memory_order_relaxed);
  }
  return way.load(std::memory_order_relaxed) == KernelsWay::open;
}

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
  return !front_door(owner).process.refuses_writes &&
         copy_by_kernel(process_vm_writev, owner, address, data);
}

}  // namespace isomer::rma
