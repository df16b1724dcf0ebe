// One allocation: this rank's part of it, and the transfers to and from every home's.
#pragma once

#include <mpi.h>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "directory/placement.hpp"

namespace isomer::directory::detail {

/// Counts the mutable releases of a piece.
using Version = std::uint64_t;

using Requests = std::vector<MPI_Request>;

/// Bytes of an allocation.
struct Span {
  std::size_t begin;
  std::size_t end;

  std::size_t size() const noexcept { return end - begin; }
  bool contains(const Span& other) const noexcept {
    return begin <= other.begin && other.end <= end;
  }
};

/// Whether MPI may still be called.
bool mpi_is_running() noexcept;

/// A home's part is its pieces' versions, and then the pieces. It is attached to the window, which
/// every rank has locked for good.
class Memory {
 public:
  /// Makes and attaches this rank's part.
  Memory(MPI_Win window, int own_rank, std::uint64_t number, Placement placement);
  ~Memory();
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;

  /// Where a home keeps its versions and its pieces.
  struct Part {
    MPI_Aint versions;
    MPI_Aint pieces;
  };
  Part own_part() const noexcept;
  void set_parts(std::vector<Part> by_rank) noexcept { parts_ = std::move(by_rank); }

  /// It is being freed, so those who still hold some of it must start no more transfers.
  void retire() noexcept { is_retired_ = true; }
  bool is_retired() const noexcept { return is_retired_; }

  /// No rank uses it any more. This rank's part lives on for those who still hold some of it.
  void detach() noexcept;

  std::uint64_t number() const noexcept { return number_; }
  const Placement& placement() const noexcept { return placement_; }

  /// Null unless all the stretch is this rank's. `offset` lies in its first piece.
  std::byte* at_home(const Stretch& stretch, std::size_t offset) const noexcept;

  /// The bytes of `span` that lie in the stretch.
  Span overlap(const Stretch& stretch, Span span) const noexcept;

  /// These start transfers, and add to `requests`. `span` lies in the stretch.
  void fetch(const Stretch& stretch, Span span, std::byte* into, Requests& requests) const;
  void store(const Stretch& stretch, Span span, const std::byte* data, Requests& requests) const;
  void read_versions(const Stretch& stretch, Version* into, Requests& requests) const;

  /// Adds `ones` to the versions, and gives what they were.
  void raise_versions(const Stretch& stretch, const Version* ones, Version* previous,
                      Requests& requests) const;

  /// Completes the stores at their homes.
  void flush(const std::vector<Stretch>& stretches) const;

  /// Orders this rank's loads and stores with the transfers.
  void sync() const { MPI_Win_sync(window_); }

 private:
  MPI_Aint address_at_home(const Stretch& stretch, std::size_t offset) const noexcept;
  void update_versions(const Stretch& stretch, const Version* operands, MPI_Op operation,
                       Version* previous, Requests& requests) const;

  MPI_Win window_;
  int own_rank_;
  std::uint64_t number_;
  Placement placement_;
  std::byte* own_versions_ = nullptr;  // the start of its memory; null if this rank has no piece
  std::byte* own_pieces_ = nullptr;
  std::vector<Part> parts_;
  bool is_retired_ = false;
};

}  // namespace isomer::directory::detail
