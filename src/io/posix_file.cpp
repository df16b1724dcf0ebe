#include "io/posix_file.hpp"

#include <fcntl.h>
#include <strings.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <optional>
#include <system_error>

#include "util/standard_streams.hpp"

namespace isomer::io {
namespace {

constexpr std::array romio_prefixes{
    "ufs:", "nfs:", "lustre:", "gpfs:", "xfs:", "panfs:", "beegfs:", "quobyte:"};

// As `statfs` gives them. The others are Lustre, GPFS, PanFS, BeeGFS and CephFS.
constexpr std::uint32_t nfs = 0x6969;
constexpr std::array<std::uint32_t, 6> with_servers{nfs,        0x0bd00bd0, 0x47504653,
                                                    0xaad7aaea, 0x19830326, 0x00c36400};

int set_lock(const Descriptor& file, short kind, Offset start, Offset size) {
  struct flock range {
    .l_type = kind, .l_whence = SEEK_SET, .l_start = start, .l_len = size, .l_pid = 0
  };
  // Of this descriptor: a lock of the process would end when the program closed any other.
  return TEMP_FAILURE_RETRY(fcntl(file.get(), F_OFD_SETLKW, &range));
}

}  // namespace

SystemError::SystemError(std::string_view attempt, const std::string& file, int number)
    : Error(fmt::format("cannot {} '{}': {}", attempt, file,
                        std::generic_category().message(number))),
      number_(number) {}

std::string path_named(std::string_view name) {
  for (const std::string_view prefix : romio_prefixes) {
    if (name.size() > prefix.size() && strncasecmp(name.data(), prefix.data(), prefix.size()) == 0)
      return std::string(name.substr(prefix.size()));
  }
  return std::string(name);
}

void remove_file(const std::string& path) {
  if (unlink(path.c_str()) != 0) throw SystemError("delete", path, errno);
}

PosixFile::PosixFile(std::string path, int flags, mode_t permissions)
    : path_(std::move(path)), is_readable_((flags & O_ACCMODE) != O_WRONLY) {
  occupy_closed_streams();
  descriptor_ = Descriptor(TEMP_FAILURE_RETRY(open(path_.c_str(), flags | O_CLOEXEC, permissions)));
  check(descriptor_.get(), "open");
  struct stat file {};
  struct statfs system {};
  check(fstat(descriptor_.get(), &file), "open");
  if (S_ISDIR(file.st_mode)) throw SystemError("open", path_, EISDIR);
  check(fstatfs(descriptor_.get(), &system), "open");
  block_size_ = static_cast<std::size_t>(std::max<blksize_t>(file.st_blksize, 1));
  const auto type = static_cast<std::uint32_t>(system.f_type);
  is_on_a_server_ = std::ranges::count(with_servers, type) != 0;
  needs_locks_ = type == nfs;
}

void PosixFile::check(long result, std::string_view attempt) const {
  if (result < 0) throw SystemError(attempt, path_, errno);
}

std::size_t PosixFile::read(Offset offset, Bytes into) const {
  std::size_t done = 0;
  while (done < into.size()) {
    const ssize_t size = TEMP_FAILURE_RETRY(pread(
        descriptor_.get(), &into[done], into.size() - done, offset + static_cast<Offset>(done)));
    check(size, "read");
    if (size == 0) break;
    done += static_cast<std::size_t>(size);
  }
  return done;
}

void PosixFile::write(Offset offset, ConstBytes data) {
  is_dirty_.store(true, std::memory_order_relaxed);  // the program orders `sync` after this
  while (!data.empty()) {
    const ssize_t size =
        TEMP_FAILURE_RETRY(pwrite(descriptor_.get(), data.data(), data.size(), offset));
    check(size, "write");
    if (size == 0) throw SystemError("write", path_, EIO);
    offset += size;
    data = data.subspan(static_cast<std::size_t>(size));
  }
}

Offset PosixFile::size() {
  // On NFS, taking a lock makes the client ask the server again.
  std::optional<Lock> fresh;
  if (needs_locks_) fresh.emplace(*this, 0, 0, !is_readable_);
  struct stat file {};
  check(fstat(descriptor_.get(), &file), "find the size of");
  return file.st_size;
}

void PosixFile::resize(Offset size) {
  is_dirty_ = true;
  check(TEMP_FAILURE_RETRY(ftruncate(descriptor_.get(), size)), "resize");
}

void PosixFile::preallocate(Offset size) {
  is_dirty_ = true;
  // Where the file system cannot reserve space, the C library reads what is there to find holes.
  const Offset start = is_readable_ ? 0 : this->size();
  int error = size <= start ? 0 : EINTR;
  while (error == EINTR) error = posix_fallocate(descriptor_.get(), start, size - start);
  if (error != 0) throw SystemError("preallocate", path_, error);
}

/// Linux tells only once of bytes that it could not store, but they stay lost.
void PosixFile::sync() {
  if (is_dirty_.exchange(false) && TEMP_FAILURE_RETRY(fsync(descriptor_.get())) != 0 &&
      errno != EINVAL)  // a device may have nothing to store
    error_of_storing_ = errno;
  if (error_of_storing_ != 0) throw SystemError("store", path_, error_of_storing_);
}

void PosixFile::close() { check(::close(descriptor_.release()), "close"); }

PosixFile::Lock::Lock(PosixFile& file, Offset start, Offset size, bool is_exclusive)
    : file_(file), among_threads_(file.locking_) {
  file.check(set_lock(file.descriptor_, is_exclusive ? F_WRLCK : F_RDLCK, start, size), "lock");
}

PosixFile::Lock::~Lock() { set_lock(file_.descriptor_, F_UNLCK, 0, 0); }

}  // namespace isomer::io
