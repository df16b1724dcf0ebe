#include "shmem/wait.hpp"

#include <array>

#include "job/job.hpp"
#include "shmem/library.hpp"
#include "symmetric_heap/address.hpp"

namespace isomer::shmem {

const char* Comparison::symbol() const noexcept {
  constexpr std::array symbols{"", "<", "==", "<=", ">", "!=", ">="};
  return symbols[static_cast<std::size_t>(outcomes_)];
}

void require_symmetric(const void* address, std::size_t size) {
  require_initialized();
  const int rank = job::rank();
  if (symmetric::try_map(address, size, rank) == nullptr) {
    symmetric::locate(address, size, rank, symmetric::Access::write);
  }
}

std::uint64_t fetch_signal(const std::uint64_t* signal) {
  require_symmetric(signal, sizeof *signal);
  const std::uint64_t value = observe(signal);
  note_polled(signal, value);
  return value;
}

}  // namespace isomer::shmem
