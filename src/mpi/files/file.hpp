// What an MPI_File stands for.
#pragma once

#include <atomic>
#include <memory>
#include <optional>

#include "io/independent.hpp"
#include "io/io_thread.hpp"
#include "io/shared_pointer.hpp"
#include "io/two_phase.hpp"
#include "mpi/communicators/communicator.hpp"
#include "mpi/files/faults.hpp"
#include "mpi/files/representation.hpp"
#include "mpi/info/hints.hpp"

namespace isomer::mpi {

/// A view, and the arguments that it was made of.
struct FileView {
  /// Fails unless they make a view.
  FileView(MPI_Offset start, Datatype& element, Datatype& tile, const Representation& data_as,
           bool is_read_only);

  /// `offset` counts etypes.
  std::size_t position_of(MPI_Offset offset) const;

  MPI_Offset displacement;
  Ref<Datatype> etype;
  Ref<Datatype> filetype;
  const Representation& representation;
  std::size_t unit;  // an etype's size in the file
  io::View bytes;
};

class File final : public HandlerOwner {
 public:
  using Handle = MPI_File;
  static constexpr Kind kind = Kind::file;

  /// The split collective that has begun and not ended.
  struct Split {
    const char* name;
    std::size_t size;
  };

  /// Collective, as is `close`. Either all ranks have a file afterwards, or all fail.
  static Ref<File> open(Communicator& among, const char* name, int mode, MPI_Info info);
  void close();
  ~File() override;

  Handle handle() const noexcept { return static_cast<Handle>(untyped_handle()); }
  std::string_view label() const noexcept override { return label_; }
  int mode() const noexcept { return mode_; }
  bool has_mode(int flag) const noexcept { return (mode_ & flag) != 0; }
  collectives::Group& group() noexcept { return group_; }
  const Ref<Session>& session() const noexcept { return session_; }
  bool is_first_member() const noexcept { return group_.own_index() == 0; }
  io::PosixFile& posix() noexcept { return *posix_; }
  io::SharedPointer& shared_pointer() noexcept { return *shared_pointer_; }
  Outcome new_outcome() const noexcept { return {*this, posix_->path(), group_.own_index()}; }

  void require_writable() const;
  void require_seekable() const;
  void require_no_split() const;

  /// Collective: takes the hints that may change. Those for collective transfers are rank 0's.
  void take_hints(MPI_Info info, Outcome& outcome);
  KeyValues::Entries hints_in_use();

  io::IndependentTuning independent_tuning() const noexcept;

  /// Collective, on the terms of `io::try_transfer_together`.
  std::optional<std::size_t> try_transfer_together(const io::Access& access);

  /// Transfers that are under way hold it too.
  std::shared_ptr<const FileView> view;

  std::atomic<std::size_t> own_pointer{0};  // a position in the view, as the shared one is
  bool is_atomic = false;
  std::optional<Split> split;
  std::atomic<int> unseen_failures{0};  // of non-blocking writes, which `close` reports
  io::IoThread io_thread;

 private:
  /// What rank 0 decides for all.
  struct Tuning {
    bool operator==(const Tuning&) const = default;

    std::size_t domain_size;
    std::size_t aggregators;  // 0 for the default
    std::optional<io::TwoPhase> reads;
    std::optional<io::TwoPhase> writes;
    bool locks;
  };

  File(Communicator& among, std::uint64_t number, int mode);
  void open_posix(const std::string& path, bool creates);
  void agree_on_locks();
  Tuning tuning_from_hints() const;
  void note_ignored(MPI_Info info);

  int mode_;
  Ref<Session> session_;
  collectives::Group group_;
  std::unique_ptr<io::PosixFile> posix_;
  std::string label_;
  std::string doomed_;  // the absolute path, if it is to be deleted on close
  std::unique_ptr<io::SharedPointer> shared_pointer_;
  Hints hints_;
  std::string ignored_hints_;
  bool any_needs_locks_ = false;
  Tuning tuning_{};
  std::optional<io::Aggregation> aggregation_;  // from the first collective transfer
};

File& file_of(MPI_File handle);

}  // namespace isomer::mpi
