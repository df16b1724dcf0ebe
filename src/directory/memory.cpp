#include "directory/memory.hpp"

#include <algorithm>
#include <cstring>
#include <memory>
#include <utility>

#include "directory/refusal.hpp"
#include "mpi/environment/memory.hpp"

namespace isomer::directory::detail {
namespace {

/// Pieces start on a pair of cache lines, apart from the versions.
constexpr std::size_t piece_alignment = 128;

/// Null if there is not that much. MPI_Alloc_mem would go to a handler, which is the program's.
std::byte* try_alloc_mem(std::size_t size) try {
  return static_cast<std::byte*>(mpi::allocate_block(static_cast<MPI_Aint>(size), MPI_INFO_NULL));
} catch (const std::exception&) {
  return nullptr;
}

MPI_Count count_of(std::size_t number) noexcept { return static_cast<MPI_Count>(number); }

}  // namespace

bool mpi_is_running() noexcept {
  int has_started = 0;
  int has_ended = 0;
  MPI_Initialized(&has_started);
  MPI_Finalized(&has_ended);
  return has_started != 0 && has_ended == 0;
}

Memory::Memory(MPI_Win window, int own_rank, std::uint64_t number, Placement placement)
    : window_(window), own_rank_(own_rank), number_(number), placement_(std::move(placement)) {
  const std::size_t pieces = placement_.pieces_at(own_rank);
  if (pieces == 0) return;
  const std::size_t bytes = std::min(pieces * placement_.piece_size(), placement_.size());
  const std::size_t size = pieces * sizeof(Version) + piece_alignment + bytes;
  // Memory from there is reached by loads and stores on a node.
  own_versions_ = try_alloc_mem(size);
  if (own_versions_ == nullptr) refuse("there is no memory for this rank's {} bytes", size);
  std::memset(own_versions_, 0, size);
  void* start = own_versions_ + pieces * sizeof(Version);
  std::size_t room = piece_alignment + bytes;
  own_pieces_ = static_cast<std::byte*>(std::align(piece_alignment, bytes, start, room));
  MPI_Win_attach(window_, own_versions_, static_cast<MPI_Aint>(size));
  sync();
}

Memory::~Memory() {
  detach();
  if (own_versions_ != nullptr && mpi_is_running()) MPI_Free_mem(own_versions_);
}

void Memory::detach() noexcept {
  if (window_ != MPI_WIN_NULL && own_versions_ != nullptr && mpi_is_running()) {
    MPI_Win_detach(window_, own_versions_);
  }
  window_ = MPI_WIN_NULL;
}

Memory::Part Memory::own_part() const noexcept {
  Part part{};
  MPI_Get_address(own_versions_, &part.versions);
  MPI_Get_address(own_pieces_, &part.pieces);
  return part;
}

std::byte* Memory::at_home(const Stretch& stretch, std::size_t offset) const noexcept {
  if (stretch.home != own_rank_) return nullptr;
  return own_pieces_ + (offset - (stretch.first - stretch.slot) * placement_.piece_size());
}

MPI_Aint Memory::address_at_home(const Stretch& stretch, std::size_t offset) const noexcept {
  const std::size_t at_others = (stretch.first - stretch.slot) * placement_.piece_size();
  return parts_[static_cast<std::size_t>(stretch.home)].pieces +
         static_cast<MPI_Aint>(offset - at_others);
}

Span Memory::overlap(const Stretch& stretch, Span span) const noexcept {
  const std::size_t piece = placement_.piece_size();
  return {std::max(span.begin, stretch.first * piece), std::min(span.end, stretch.end() * piece)};
}

void Memory::fetch(const Stretch& stretch, Span span, std::byte* into, Requests& requests) const {
  MPI_Rget_c(into, count_of(span.size()), MPI_BYTE, stretch.home,
             address_at_home(stretch, span.begin), count_of(span.size()), MPI_BYTE, window_,
             &requests.emplace_back());
}

void Memory::store(const Stretch& stretch, Span span, const std::byte* data,
                   Requests& requests) const {
  MPI_Rput_c(data, count_of(span.size()), MPI_BYTE, stretch.home,
             address_at_home(stretch, span.begin), count_of(span.size()), MPI_BYTE, window_,
             &requests.emplace_back());
}

void Memory::update_versions(const Stretch& stretch, const Version* operands, MPI_Op operation,
                             Version* previous, Requests& requests) const {
  const MPI_Count count = count_of(stretch.count);
  const MPI_Aint first = parts_[static_cast<std::size_t>(stretch.home)].versions +
                         static_cast<MPI_Aint>(stretch.slot * sizeof(Version));
  MPI_Rget_accumulate_c(operands, count, MPI_UINT64_T, previous, count, MPI_UINT64_T, stretch.home,
                        first, count, MPI_UINT64_T, operation, window_, &requests.emplace_back());
}

void Memory::read_versions(const Stretch& stretch, Version* into, Requests& requests) const {
  update_versions(stretch, nullptr, MPI_NO_OP, into, requests);
}

void Memory::raise_versions(const Stretch& stretch, const Version* ones, Version* previous,
                            Requests& requests) const {
  update_versions(stretch, ones, MPI_SUM, previous, requests);
}

void Memory::flush(const std::vector<Stretch>& stretches) const {
  if (stretches.size() == 1) {
    MPI_Win_flush(stretches.front().home, window_);
  } else {
    MPI_Win_flush_all(window_);
  }
}

}  // namespace isomer::directory::detail
