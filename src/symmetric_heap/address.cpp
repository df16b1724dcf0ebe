#include "symmetric_heap/address.hpp"

#include <algorithm>
#include <atomic>
#include <utility>
#include <vector>

#include "job/job.hpp"
#include "settings/settings.hpp"
#include "symmetric_heap/block_bounds.hpp"
#include "symmetric_heap/executable.hpp"
#include "symmetric_heap/variables.hpp"
#include "util/error.hpp"

namespace isomer::symmetric {

Translation translation;

namespace {

enum class Executable : std::uint8_t { unknown, same, other };

struct Tables {
  std::vector<Region> regions;
  std::vector<std::array<View, inline_regions>> inline_views;  // by rank
  std::array<std::vector<View>, max_regions> views;  // by rank, from `first_local_rank` on
  std::uint64_t own_executable = executable_identity();
  std::vector<std::atomic<Executable>> executables{
      static_cast<std::size_t>(job::size())};  // by rank
  int ranks = job::size();
  int first_local_rank = job::local_ranks().front();
};

Tables* tables = nullptr;  // never destroyed by `exit`, during which peers are still served

bool fast_path_is_shut = false;

bool allows(const Region& region, Access access) noexcept { return region.access >= access; }

[[noreturn]] void fail_not_symmetric(const void* address, std::size_t size, Access access) {
  if (find(address, 1, access)) {
    fail("the {} bytes at {} run past the end of symmetric memory", size, name_of(address));
  }
  if (find(address, 1, Access::read)) fail("address {} is that of a constant", name_of(address));
  fail(
      "address {} is not symmetric: it is neither in the symmetric heap nor a global or static "
      "variable of the executable",
      address);
}

}  // namespace

void shut_fast_path() noexcept {
  fast_path_is_shut = true;
  translation.ranks = 0;
}

std::optional<Place> find(const void* address, std::size_t size, Access access) noexcept {
  if (tables == nullptr) return std::nullopt;
  for (std::size_t number = 0; number < tables->regions.size(); ++number) {
    const Region& region = tables->regions[number];
    const std::size_t offset = address_of(address) - address_of(region.bytes.data());
    if (fits(offset, size, region.bytes.size()) && allows(region, access)) {
      return Place{number, offset};
    }
  }
  return std::nullopt;
}

std::string name_of(const void* address, bool may_read_symbols) {
  const auto place = find(address, 1, Access::read);
  if (!place) return fmt::format("{}", address);
  if (place->region == 0) return fmt::format("heap+{:#x}", std::uint64_t{place->offset});
  if (const auto name = may_read_symbols ? variables::name_at(address) : std::nullopt) return *name;
  return fmt::format("program+{:#x}", address_of(address) - main_program().dlpi_addr);
}

void check_rank(int rank) {
  if (!is_open()) fail("called before shmem_init or after shmem_finalize");
  if (rank < 0 || rank >= tables->ranks) {
    fail("PE {} is out of range: the job has PEs 0 to {}", rank, tables->ranks - 1);
  }
}

Place locate(const void* address, std::size_t size, int rank, Access access) {
  check_rank(rank);
  const auto place = find(address, size, access);
  if (!place) fail_not_symmetric(address, size, access);
  if (!is_symmetric_with(*place, rank)) {
    fail(
        "address {} is that of a variable, but PE {} runs another executable, so only the heap is "
        "symmetric with it",
        name_of(address), rank);
  }
  if (fast_path_is_shut && settings().check) {
    place->region == 0 ? heap::check_bounds(place->offset, size, rank)
                       : variables::check_bounds(address, size, rank);
  }
  return *place;
}

std::byte* map(Place place, std::size_t size, int rank) noexcept {
  if (tables == nullptr || place.region >= max_regions) return nullptr;
  const auto& views = tables->views[place.region];
  const auto index = static_cast<std::size_t>(rank - tables->first_local_rank);
  const View view = index < views.size() ? views[index] : View{};
  return fits(place.offset, size, view.size) ? view.start + place.offset : nullptr;
}

Region region(std::size_t number) noexcept {
  return tables != nullptr && number < tables->regions.size() ? tables->regions[number] : Region{};
}

std::byte* own(Place place, std::size_t size, Access access) noexcept {
  const Region named = region(place.region);
  if (!fits(place.offset, size, named.bytes.size()) || !allows(named, access)) return nullptr;
  return named.bytes.data() + place.offset;
}

void expose(std::span<const Region> regions) {
  tables = new Tables;
  note_executable(job::rank(), tables->own_executable);
  tables->regions.assign(regions.begin(), regions.end());
  tables->inline_views.resize(static_cast<std::size_t>(job::size()));
  translation.views = tables->inline_views.data();
  for (std::size_t number = 0; number < regions.size(); ++number) {
    const Region& region = regions[number];
    if (number < inline_regions) translation.own_start[number] = address_of(region.bytes.data());
    add_view(job::rank(), number, {region.bytes.data(), region.bytes.size()});
  }
  translation.is_open = true;
  if (!fast_path_is_shut) translation.ranks = static_cast<unsigned>(job::size());
}

// Relaxed, here and below: threads that race to ask get the same answer.
void note_executable(int rank, std::uint64_t identity) noexcept {
  tables->executables[rank].store(
      identity == tables->own_executable ? Executable::same : Executable::other,
      std::memory_order_relaxed);
}

bool is_symmetric_with(Place place, int rank) {
  if (place.region == 0) return true;
  const std::atomic<Executable>& known = tables->executables[rank];
  if (known.load(std::memory_order_relaxed) == Executable::unknown) {
    note_executable(rank, load_unaligned<std::uint64_t>(job::lookup(executable_key, rank).data()));
  }
  return known.load(std::memory_order_relaxed) == Executable::same;
}

void add_view(int rank, std::size_t region, View view) {
  // The fast path does not tell loads from stores, so constants stay off it.
  if (region < inline_regions && is_symmetric_with({region, 0}, rank) &&
      allows(symmetric::region(region), Access::write)) {
    tables->inline_views[static_cast<std::size_t>(rank)][region] = view;
  }
  auto& views = tables->views[region];
  const auto index = static_cast<std::size_t>(rank - tables->first_local_rank);
  if (index >= views.size()) views.resize(index + 1);
  views[index] = view;
}

void withdraw() noexcept {
  translation = {};
  delete std::exchange(tables, nullptr);
}

}  // namespace isomer::symmetric
