#include "symmetric_heap/shared_place.hpp"

#include "job/guests.hpp"
#include "symmetric_heap/arena.hpp"

namespace isomer {
namespace {

constexpr std::size_t arena_region = symmetric::max_regions;

}  // namespace

std::optional<symmetric::Place> find_shared(const void* address, std::size_t size) noexcept {
  if (const auto offset = arena::find(address, size)) {
    return symmetric::Place{arena_region, *offset};
  }
  if (processes::knows_guests()) return std::nullopt;  // they map only our arena
  return symmetric::find(address, size, symmetric::Access::shared);
}

std::byte* map_shared(symmetric::Place place, std::size_t size, int rank) noexcept {
  if (place.region == arena_region) return arena::base_of(rank) + place.offset;
  return processes::is_guest(rank) ? nullptr : symmetric::map(place, size, rank);
}

}  // namespace isomer
