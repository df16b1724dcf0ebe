#include "rma/exposure.hpp"

#include <algorithm>
#include <vector>

#include "rma/keys.hpp"
#include "rma/requests.hpp"
#include "transport/endpoint.hpp"
#include "util/error.hpp"

namespace isomer::rma {
namespace {

/// Lower numbers are the symmetric regions' and the arena's.
constexpr std::size_t first_exposed_region = 16;
constexpr std::size_t most_exposures = UINT16_MAX + 1 - first_exposed_region;
static_assert(first_exposed_region > symmetric::max_regions);

/// Never destroyed by `exit`, during which peers are still served.
std::vector<ExposedRegion*>& exposures = *new std::vector<ExposedRegion*>;
std::size_t taken_in_a_row = 0;  // no slot before this one is vacant

}  // namespace

std::uint16_t expose(ExposedRegion& exposure) {
  std::size_t& slot = taken_in_a_row;
  while (slot < exposures.size() && exposures[slot] != nullptr) ++slot;
  if (slot == most_exposures) {
    fail("a rank can expose at most {} ranges of memory, which is {} windows", most_exposures,
         most_exposures / 2);
  }
  if (slot == exposures.size()) exposures.push_back(nullptr);
  exposures[slot] = &exposure;
  return static_cast<std::uint16_t>(first_exposed_region + slot);
}

void withdraw(std::uint16_t region) noexcept {
  const std::size_t slot = region - first_exposed_region;
  unregister(region);
  exposures[slot] = nullptr;
  taken_in_a_row = std::min(taken_in_a_row, slot);
}

ExposedRegion* exposed_region(std::size_t region) noexcept {
  const std::size_t slot = region - first_exposed_region;
  return slot < exposures.size() ? exposures[slot] : nullptr;
}

std::byte* reach_for(ProcessId origin, symmetric::Place place, std::size_t size,
                     symmetric::Access access) {
  if (ExposedRegion* const exposure = exposed_region(place.region)) {
    std::byte* const start = exposure->resolve(place.offset, size);
    if (start == nullptr) exposure->on_refused(origin);
    return start;
  }
  std::byte* const start = symmetric::own(place, size, access);
  if (start == nullptr) {
    fail("refused an access from rank {} outside symmetric memory: {} bytes at {} in region {}",
         origin, size, std::uint64_t{place.offset}, std::uint64_t{place.region});
  }
  return start;
}

void reply(transport::Address origin, ConstBytes data) {
  transport::post(origin, transport::HandlerId::rma_reply, bytes_of(ReplyKind::data), data);
}

void refuse_to_reply(transport::Address origin) {
  transport::post(origin, transport::HandlerId::rma_reply, bytes_of(ReplyKind::refusal));
}

}  // namespace isomer::rma
