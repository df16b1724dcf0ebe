// One read or write, from its arguments to its status.
#pragma once

#include <vector>

#include "mpi/files/file.hpp"

namespace isomer::mpi {

using Direction = io::Access::Direction;

struct TransferArguments {
  enum class Start { at_offset, own_pointer, shared_pointer, in_rank_order };

  Direction direction;
  Start start;
  MPI_Offset offset;
  const void* buffer;
  MPI_Count count;
  MPI_Datatype type;
};

class FileTransfer {
 public:
  /// Checks the arguments, converts what is to be written, and moves the pointer, unless the start
  /// is `in_rank_order`.
  FileTransfer(File& file, const TransferArguments& given);

  const io::Access& access() const noexcept { return access_; }
  void start_at(std::size_t position);

  /// By this rank alone, on any thread. Returns the bytes moved in the file.
  std::size_t move(const io::IndependentTuning& tuning) const;
  std::size_t move_and_count(const io::IndependentTuning& tuning) const;

  /// Converts what was read, and returns the size for the status.
  std::size_t finish(std::size_t moved);

 private:
  std::size_t claim_position(const TransferArguments& given);
  std::size_t size_of_cut_element(std::size_t in_file) const noexcept;

  File& file_;
  std::shared_ptr<const FileView> view_;
  Ref<const Datatype> type_;
  void* buffer_;
  io::Access access_;
  std::size_t size_in_file_ = 0;  // of one element, if it is converted
  std::vector<std::byte> converted_;
};

// These two return the size for the status.

std::size_t transfer_alone(File& file, const TransferArguments& given);
std::size_t transfer_together(File& file, const TransferArguments& given);

/// It goes on while the program computes. Even a collective one is moved by its own rank.
MPI_Request start_transfer(File& file, const TransferArguments& given, bool is_collective);

}  // namespace isomer::mpi
