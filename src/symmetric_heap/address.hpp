// Address translation: from a symmetric address here to the same object on another rank.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "platform/cpu.hpp"
#include "util/bytes.hpp"

namespace isomer {
class Segment;
}

namespace isomer::symmetric {

/// The heap, the executable's writable segments, and its read-only ones.
constexpr std::size_t max_regions = 12;

/// The first regions, the heap and the main static data, are translated inline.
constexpr std::size_t inline_regions = 2;

/// Names a symmetric byte in the same way on every rank.
struct Place {
  std::uint64_t region : 16;
  std::uint64_t offset : 48;
};

inline Place advanced(Place place, std::ptrdiff_t bytes) noexcept {
  place.offset += static_cast<std::uint64_t>(bytes);
  return place;
}

/// One region of one rank as it is mapped here; empty where loads and stores cannot reach it.
struct View {
  std::byte* start = nullptr;
  std::size_t size = 0;
};

/// All that the fast path reads. `ranks` is 0 while symmetric memory is closed or that path is
/// shut.
struct alignas(cache_line) Translation {
  unsigned ranks = 0;
  bool is_open = false;
  std::array<std::uintptr_t, inline_regions> own_start{};
  const std::array<View, inline_regions>* views = nullptr;  // by rank
};

extern Translation translation;

/// Where `rank`'s copy of a range is mapped here. Null means only "not on the fast path": the rank
/// or the range may be wrong, or out of direct reach.
[[gnu::always_inline]] inline std::byte* try_map(const void* address, std::size_t size,
                                                 int rank) noexcept {
  if (static_cast<unsigned>(rank) >= translation.ranks) [[unlikely]] {
    return nullptr;
  }
  const auto& views = translation.views[static_cast<unsigned>(rank)];
#pragma GCC unroll 2
  for (std::size_t region = 0; region < inline_regions; ++region) {
    const std::size_t offset = address_of(address) - translation.own_start[region];
    if (fits(offset, size, views[region].size)) [[likely]] {
      std::byte* const mapped = views[region].start + offset;
      if (mapped == nullptr) __builtin_unreachable();  // spares the caller a third compare
      return mapped;
    }
  }
  return nullptr;
}

/// Each allows what those before it do. `shared` memory is mapped by all the node's ranks.
enum class Access { read, write, shared };

inline bool is_open() noexcept { return translation.is_open; }

/// From now on `try_map` gives null, so that every access takes the path that can be watched.
void shut_fast_path() noexcept;

/// The place of a range of this rank's memory, if all of it is symmetric.
std::optional<Place> find(const void* address, std::size_t size, Access access) noexcept;

/// Like `find`, but fails with the reason if symmetric memory is closed, `rank` is not in the job,
/// or the range is not symmetric. Under `oshrun --check`, it must not overrun a block or variable.
Place locate(const void* address, std::size_t size, int rank, Access access);

/// For reports: "heap+0x40", "counts+16", "program+0x4020" where the executable has no symbol, or
/// else the pointer. All but the last read the same on every rank. The first name of a
/// variable takes a reading of the symbol table.
std::string name_of(const void* address, bool may_read_symbols = true);

/// Fails as `locate` does, for an operation that moves no bytes.
void check_rank(int rank);

/// Where `rank`'s copy of a range is mapped here, or null if loads and stores cannot reach it.
std::byte* map(Place place, std::size_t size, int rank) noexcept;

/// This rank's copy of a range that a peer has named, or null if it is not all symmetric.
std::byte* own(Place place, std::size_t size, Access access) noexcept;

/// A stretch of this rank's memory that is symmetric. It starts and ends on a page boundary.
struct Region {
  Bytes bytes;
  Access access = Access::read;
  const Segment* segment = nullptr;  // that it is mapped from, if it is `shared`
};

/// Empty if there is no such region.
Region region(std::size_t number) noexcept;

/// Opens symmetric memory. Regions have the same numbers on every rank.
void expose(std::span<const Region> regions);

/// Records which executable `rank` runs. If it is not ours, only its heap is symmetric with ours.
/// It comes before that rank's views.
void note_executable(int rank, std::uint64_t identity) noexcept;

/// Those of other nodes are looked up under this key, when first needed.
constexpr const char* executable_key = "executable";

/// Whether a place of this rank's names the same object on `rank`.
bool is_symmetric_with(Place place, int rank);

/// Records where one of `rank`'s regions is mapped here.
void add_view(int rank, std::size_t region, View view);

/// Closes symmetric memory.
void withdraw() noexcept;

}  // namespace isomer::symmetric
