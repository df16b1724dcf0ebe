// An open file, and system calls on it that either do all that is asked or throw.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <cstdint>
#include <mutex>
#include <string>

#include "platform/descriptor.hpp"
#include "util/bytes.hpp"
#include "util/error.hpp"

namespace isomer::io {

/// In bytes, from the start of a file.
using Offset = std::int64_t;

/// Its text names the file, and gives the system's reason.
class SystemError : public Error {
 public:
  SystemError(std::string_view attempt, const std::string& file, int number);

  int number() const noexcept { return number_; }

 private:
  int number_;
};

/// Without the prefix by which ROMIO names a file system, such as "ufs:", if it has one.
std::string path_named(std::string_view name);

void remove_file(const std::string& path);

/// Any thread may read and write.
class PosixFile {
 public:
  /// `flags` and `permissions` are those of `open`.
  PosixFile(std::string path, int flags, mode_t permissions);

  const std::string& path() const noexcept { return path_; }
  bool is_readable() const noexcept { return is_readable_; }

  /// The file system's block or stripe.
  std::size_t block_size() const noexcept { return block_size_; }

  /// Each system call there costs a round trip to a server.
  bool is_on_a_server() const noexcept { return is_on_a_server_; }

  /// A client of NFS may write back a whole page of which it changed only part, and may keep stale
  /// pages. It does neither while the program holds a lock.
  bool needs_locks() const noexcept { return needs_locks_; }

  /// Fills `into`, but for what lies past the end of the file. Returns the bytes read.
  std::size_t read(Offset offset, Bytes into) const;
  void write(Offset offset, ConstBytes data);

  Offset size();
  void resize(Offset size);
  void preallocate(Offset size);

  /// Stores what this process has written.
  void sync();

  /// The file is closed even if this fails.
  void close();

  /// Keeps other threads, and other processes that lock, out of a range. A size of 0 has no end.
  class Lock {
   public:
    Lock(PosixFile& file, Offset start, Offset size, bool is_exclusive);
    ~Lock();
    Lock(const Lock&) = delete;
    Lock& operator=(const Lock&) = delete;

   private:
    PosixFile& file_;
    std::lock_guard<std::mutex> among_threads_;  // the kernel tells only descriptors apart
  };

 private:
  void check(long result, std::string_view attempt) const;

  std::string path_;
  Descriptor descriptor_;
  bool is_readable_;
  bool is_on_a_server_ = false;
  bool needs_locks_ = false;
  std::size_t block_size_ = 0;
  int error_of_storing_ = 0;
  std::atomic<bool> is_dirty_{false};
  std::mutex locking_;
};

}  // namespace isomer::io
