#include "shmem/wait.hpp"

#include <dlfcn.h>

#include <array>

#include "job/job.hpp"
#include "shmem/library.hpp"
#include "symmetric_heap/address.hpp"

namespace isomer::shmem {

const char* Comparison::symbol() const noexcept {
  constexpr std::array symbols{"", "<", "==", "<=", ">", "!=", ">="};
  return symbols[static_cast<std::size_t>(outcomes_)];
}

std::string name_symmetric(const void* address) {
  const auto place = symmetric::find(address, 1, symmetric::Access::read);
  if (place && place->region == 0) return fmt::format("heap+{:#x}", std::uint64_t{place->offset});
  Dl_info image{};
  if (dladdr(address, &image) == 0) return fmt::format("{}", address);
  return fmt::format("program+{:#x}", address_of(address) - address_of(image.dli_fbase));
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
