#include "mpi/files/file.hpp"

#include <fcntl.h>

#include <algorithm>
#include <bit>
#include <filesystem>

#include "collectives/blocking.hpp"
#include "layout/pattern_order.hpp"
#include "mpi/calls/arguments.hpp"
#include "mpi/checks/collective_arguments.hpp"
#include "mpi/info/info.hpp"

namespace isomer::mpi {
namespace {

/// For the page cache, buffers that stay in a core's own cache are best.
struct UsualSizes {
  std::size_t domain;
  std::size_t sieve;
};
constexpr UsualSizes on_this_host{512 * kibibyte, 256 * kibibyte};
constexpr UsualSizes on_a_server{16 * mebibyte, 4 * mebibyte};

constexpr int ways_of_access = MPI_MODE_RDONLY | MPI_MODE_RDWR | MPI_MODE_WRONLY;

void check_mode(int mode) {
  constexpr int others = MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_DELETE_ON_CLOSE |
                         MPI_MODE_UNIQUE_OPEN | MPI_MODE_SEQUENTIAL | MPI_MODE_APPEND;
  const auto refuse = [mode](const char* reason) {
    fail(MPI_ERR_AMODE, "amode {} {}", mode, reason);
  };
  if ((mode & ~(ways_of_access | others)) != 0) refuse("has bits that are no modes of a file");
  if (!std::has_single_bit(static_cast<unsigned>(mode & ways_of_access)))
    refuse("must have exactly one of MPI_MODE_RDONLY, MPI_MODE_RDWR and MPI_MODE_WRONLY");
  if ((mode & MPI_MODE_RDONLY) != 0 && (mode & (MPI_MODE_CREATE | MPI_MODE_EXCL)) != 0)
    refuse("has MPI_MODE_RDONLY with MPI_MODE_CREATE or MPI_MODE_EXCL");
  if ((mode & MPI_MODE_RDWR) != 0 && (mode & MPI_MODE_SEQUENTIAL) != 0)
    refuse("has MPI_MODE_RDWR with MPI_MODE_SEQUENTIAL");
}

mode_t permissions_in(const std::string& octal) noexcept {
  char* end = nullptr;
  const unsigned long value = std::strtoul(octal.c_str(), &end, 8);
  return !octal.empty() && *end == '\0' && value <= 07777 ? static_cast<mode_t>(value) : 0666;
}

std::optional<io::TwoPhase> two_phase_by(const std::string& romio_hint, bool is_allowed) {
  if (romio_hint == "enable") return io::TwoPhase::always;
  if (romio_hint == "disable" || !is_allowed) return std::nullopt;
  return io::TwoPhase::if_interleaved;
}

/// The standard names no class for these faults. Programs expect ROMIO's.
void check_order(const Typemap& filetype, bool is_read_only) {
  if (filetype.shape.true_lower_bound < 0)
    fail(MPI_ERR_IO, "the filetype has the negative displacement {}",
         filetype.shape.true_lower_bound);
  if (!layout::never_goes_back(filetype.pattern))
    fail(MPI_ERR_IO, "the filetype has a displacement that is less than the one before it");
  if (!is_read_only && !layout::is_ascending(filetype.pattern))
    fail(MPI_ERR_IO, "the filetype overlaps itself, which only MPI_MODE_RDONLY allows");
}

}  // namespace

FileView::FileView(MPI_Offset start, Datatype& element, Datatype& tile,
                   const Representation& data_as, bool is_read_only)
    : displacement(start), etype(element), filetype(tile), representation(data_as) {
  if (start < 0) fail(MPI_ERR_ARG, "displacement {} is negative", start);
  for (const Datatype* const type : {&element, &tile}) {
    if (!type->is_committed()) fail(MPI_ERR_TYPE, "{} has not been committed", type->label());
  }
  const Shape of_unit = data_as.in_file(element).shape;
  const Typemap map = data_as.in_file(tile);
  if (of_unit.size == 0) fail(MPI_ERR_TYPE, "the etype, {}, is empty", element.label());
  if (map.shape.size % of_unit.size != 0) {
    fail(MPI_ERR_TYPE, "a filetype of {} bytes is not made of etypes of {}", map.shape.size,
         of_unit.size);
  }
  if (map.shape.size != 0) check_order(map, is_read_only);
  unit = static_cast<std::size_t>(of_unit.size);
  bytes = io::View(start, map.pattern, map.shape.extent);
}

std::size_t FileView::position_of(MPI_Offset offset) const {
  MPI_Offset position = 0;
  if (offset < 0 || __builtin_mul_overflow(offset, unit, &position))
    fail(MPI_ERR_ARG, "offset {} is not in the view", offset);
  return static_cast<std::size_t>(position);
}

File::File(Communicator& among, std::uint64_t number, int mode)
    : HandlerOwner(kind, nullptr),
      view(std::make_shared<FileView>(0, datatype_of(MPI_BYTE), datatype_of(MPI_BYTE),
                                      representation_named("native"), false)),
      mode_(mode),
      session_(among.session()),
      group_(collectives::Group::name_for(Traffic::window, number), among.group().ranks()) {
  set_error_handler(*default_file().error_handler());
}

File::~File() {
  io_thread.stop();
  name_context(group_.name().context, {});
}

/// Rank 0 goes first, since it alone may create the file.
Ref<File> File::open(Communicator& among, const char* name, int mode, MPI_Info info) {
  if (checks::enabled) announce::call(among);
  std::string path;
  Outcome outcome(default_file(), path, among.rank());
  std::uint64_t number = processes::unique_number();
  collectives::broadcast(among.group(), writable_bytes_of(number), 0);
  Ref<File> file(*new File(among, number, mode));
  outcome.attempt([&] {
    path = io::path_named(&required(name, "filename"));
    check_mode(mode);
    file->hints_ = read_hints(info);
    file->note_ignored(info);
  });
  file->label_ = fmt::format("the file '{}'", path);
  name_context(file->group_.name().context, file->label_);
  outcome.agree_on(among.group(), mode, "amode");

  struct {
    std::int64_t failure;
    Tuning tuning;
    io::SharedPointer::Home pointer;
    std::size_t first_position;
  } first{};
  if (file->is_first_member()) {
    outcome.attempt([&] {
      file->open_posix(path, file->has_mode(MPI_MODE_CREATE));
      first.tuning = file->tuning_from_hints();
      if (file->has_mode(MPI_MODE_APPEND))
        first.first_position = static_cast<std::size_t>(file->posix().size());
      file->shared_pointer_ = std::make_unique<io::SharedPointer>(first.first_position);
      first.pointer = file->shared_pointer_->home();
    });
    first.failure = outcome.word();
  }
  collectives::broadcast(among.group(), writable_bytes_of(first), 0);
  outcome.raise(first.failure);
  if (!file->is_first_member()) {
    outcome.attempt([&] { file->open_posix(path, false); });
    file->shared_pointer_ =
        std::make_unique<io::SharedPointer>(file->group_.rank_of(0), first.pointer);
  }
  file->tuning_ = first.tuning;
  file->own_pointer = first.first_position;
  outcome.agree(among.group());
  file->agree_on_locks();
  return file;
}

/// What is a local disk to one rank may be NFS to another.
void File::agree_on_locks() {
  std::int64_t any = posix_->needs_locks() ? 1 : 0;
  collectives::allreduce(group_, &any, &any, 1,
                         layout::reduction_for<std::int64_t>(layout::Operation::maximum));
  any_needs_locks_ = any != 0;
  tuning_.locks |= any_needs_locks_;
}

void File::open_posix(const std::string& path, bool creates) {
  int flags = has_mode(MPI_MODE_RDONLY) ? O_RDONLY : has_mode(MPI_MODE_RDWR) ? O_RDWR : O_WRONLY;
  if (creates) flags |= O_CREAT | (has_mode(MPI_MODE_EXCL) ? O_EXCL : 0);
  posix_ = std::make_unique<io::PosixFile>(path, flags, permissions_in(hints_.file_perm));
  if (has_mode(MPI_MODE_DELETE_ON_CLOSE)) doomed_ = std::filesystem::absolute(path);
}

/// The agreement also tells that nobody uses the shared pointer any more.
void File::close() {
  io_thread.stop();
  Outcome outcome = new_outcome();
  outcome.attempt([&] {
    if (unseen_failures != 0)
      fail(MPI_ERR_IO, "a write to '{}' failed, and its request was not waited for",
           posix_->path());
  });
  if (doomed_.empty()) outcome.attempt_anyway([&] { posix().sync(); });
  outcome.attempt_anyway([&] { posix().close(); });
  if (!doomed_.empty()) {
    collectives::barrier(group_);
    if (is_first_member()) outcome.attempt_anyway([&] { io::remove_file(doomed_); });
  }
  outcome.agree(group_);
}

void File::require_writable() const {
  if (has_mode(MPI_MODE_RDONLY))
    fail(MPI_ERR_READ_ONLY, "'{}' was opened with MPI_MODE_RDONLY", posix_->path());
}

void File::require_seekable() const {
  if (has_mode(MPI_MODE_SEQUENTIAL))
    fail(MPI_ERR_UNSUPPORTED_OPERATION, "'{}' was opened with MPI_MODE_SEQUENTIAL", posix_->path());
}

void File::require_no_split() const {
  if (split)
    fail(MPI_ERR_IO, "MPI_File_{}_end has yet to be called on '{}'", split->name, posix_->path());
}

File::Tuning File::tuning_from_hints() const {
  const std::size_t usual = (posix_->is_on_a_server() ? on_a_server : on_this_host).domain;
  const std::size_t wanted = hints_.cb_buffer_size != 0 ? hints_.cb_buffer_size : usual;
  const std::size_t unit =
      std::min(hints_.striping_unit != 0 ? hints_.striping_unit : posix_->block_size(), gibibyte);
  return {std::max<std::size_t>(std::min(wanted, gibibyte) / unit, 1) * unit, hints_.cb_nodes,
          two_phase_by(hints_.romio_cb_read, hints_.collective_buffering),
          two_phase_by(hints_.romio_cb_write, hints_.collective_buffering),
          any_needs_locks_ || hints_.romio_ds_write == "enable"};
}

void File::take_hints(MPI_Info info, Outcome& outcome) {
  io_thread.drain();  // its jobs lock, or do not, by the old hints
  outcome.attempt([&] {
    update_hints(hints_, HintScope::file, info);
    note_ignored(info);
  });
  Tuning chosen = tuning_from_hints();
  collectives::broadcast(group_, writable_bytes_of(chosen), 0);
  if (std::exchange(tuning_, chosen) != chosen) aggregation_.reset();
}

void File::note_ignored(MPI_Info info) {
  for (const std::string& key : hints_outside(HintScope::file, info)) {
    const bool fits_a_value = ignored_hints_.size() + key.size() + 1 < MPI_MAX_INFO_VAL;
    if (fits_a_value && (',' + ignored_hints_ + ',').find(',' + key + ',') == std::string::npos)
      ignored_hints_ += (ignored_hints_.empty() ? "" : ",") + key;
  }
}

KeyValues::Entries File::hints_in_use() {
  Hints used = hints_;
  used.cb_buffer_size = tuning_.domain_size;
  used.cb_nodes = io::Aggregation::count_for(group_.topology(), tuning_.aggregators);
  used.ind_rd_buffer_size = independent_tuning().sieve_size;
  if (used.striping_unit == 0) used.striping_unit = posix().block_size();
  KeyValues::Entries entries = mpi::hints_in_use(used, HintScope::file);
  entries.emplace_back("filename", posix().path().substr(0, MPI_MAX_INFO_VAL - 1));
  if (!ignored_hints_.empty()) entries.emplace_back("isomer_ignored_hints", ignored_hints_);
  return entries;
}

/// Atomic mode does not sieve writes: it says nothing of those who have opened the file apart.
io::IndependentTuning File::independent_tuning() const noexcept {
  const std::size_t usual = (posix_->is_on_a_server() ? on_a_server : on_this_host).sieve;
  return {hints_.ind_rd_buffer_size != 0 ? std::min(hints_.ind_rd_buffer_size, gibibyte) : usual,
          hints_.romio_ds_read != "disable", tuning_.locks, is_atomic || tuning_.locks};
}

/// Aggregators could mix two ranks' writes to the same bytes, which atomic mode forbids.
std::optional<std::size_t> File::try_transfer_together(const io::Access& access) {
  const std::optional when = access.is_write() ? tuning_.writes : tuning_.reads;
  if (!when || is_atomic || group_.size() == 1) return std::nullopt;
  if (!aggregation_)
    aggregation_.emplace(group_.topology(), tuning_.aggregators, tuning_.domain_size);
  return io::try_transfer_together(posix(), group_, *aggregation_, access, *when, tuning_.locks);
}

File& file_of(MPI_File handle) {
  if (File* const file = Object::behind<File>(handle)) return *file;
  fail_handle({MPI_ERR_FILE, "file", "MPI_FILE_NULL"}, handle, MPI_FILE_NULL);
}

}  // namespace isomer::mpi
