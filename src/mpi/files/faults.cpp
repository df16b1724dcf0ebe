#include "mpi/files/faults.hpp"

#include <array>
#include <cerrno>
#include <system_error>

#include "collectives/blocking.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/errors/boundary.hpp"
#include "mpi/files/file.hpp"

namespace isomer::mpi {
namespace {

int class_of_errno(int number) noexcept {
  switch (number) {
    case ENOENT: return MPI_ERR_NO_SUCH_FILE;
    case EEXIST: return MPI_ERR_FILE_EXISTS;
    case EACCES:
    case EPERM: return MPI_ERR_ACCESS;
    case EROFS: return MPI_ERR_READ_ONLY;
    case ENOSPC: return MPI_ERR_NO_SPACE;
    case EDQUOT: return MPI_ERR_QUOTA;
    case EBUSY:
    case ETXTBSY: return MPI_ERR_FILE_IN_USE;
    case EISDIR:
    case ELOOP:
    case ENAMETOOLONG:
    case ENOTDIR: return MPI_ERR_BAD_FILE;
    case ENOLCK:
    case ENOSYS:
    case ESPIPE: return MPI_ERR_UNSUPPORTED_OPERATION;
    default: return MPI_ERR_IO;
  }
}

/// Its `number` is the system's, or 0.
struct Fault {
  static Fault of(const std::exception& error, int rank) noexcept {
    if (const auto* const system = dynamic_cast<const io::SystemError*>(&error))
      return {class_of_errno(system->number()), system->number(), rank};
    return {error_class_of(error), 0, rank};
  }

  /// The lowest rank's is the greatest.
  std::int64_t word() const noexcept {
    return std::int64_t{INT32_MAX - rank} << 32 | number << 16 | code;
  }
  static Fault in(std::int64_t word) noexcept {
    return {static_cast<int>(word & UINT16_MAX), static_cast<int>(word >> 16 & UINT16_MAX),
            INT32_MAX - static_cast<int>(word >> 32)};
  }

  int code;
  int number;
  int rank;
};

struct DefaultFile final : HandlerOwner {
  DefaultFile() : HandlerOwner(Kind::file, MPI_FILE_NULL) {
    set_error_handler(error_handler_of(MPI_ERRORS_RETURN));
  }
};

}  // namespace

HandlerOwner& default_file() {
  static auto* const only = new DefaultFile;
  return *only;
}

void Outcome::keep(const std::exception& error) {
  word_ = Fault::of(error, rank_).word();
  text_ = error.what();
}

void Outcome::raise(std::int64_t greatest) const {
  if (has_failed()) fail_on(owner_, Fault::in(word_).code, "{}", text_);
  if (greatest == 0) return;
  const auto [code, number, rank] = Fault::in(greatest);
  fail_on(owner_, code, "the file's rank {} failed on '{}'{}", rank, path_,
          number != 0 ? ": " + std::generic_category().message(number) : "");
}

void Outcome::agree_on(collectives::Group& group, std::int64_t value, const char* name) const {
  std::array all{word_, value, ~value};
  collectives::allreduce(group, all.data(), all.data(), all.size(),
                         layout::reduction_for<std::int64_t>(layout::Operation::maximum));
  raise(all[0]);
  if (all[1] != ~all[2])
    fail_on(owner_, MPI_ERR_NOT_SAME, "{} is {} on one rank and {} on another", name, ~all[2],
            all[1]);
}

int handle_error(const char* call, MPI_File file, const std::exception& error) {
  if (current_phase != Phase::running) return deliver(call, nullptr, error);
  const HandlerOwner* const named = Object::behind<File>(file);
  const HandlerOwner* const owner = named != nullptr ? named : &default_file();
  if (dynamic_cast<const io::SystemError*>(&error) == nullptr) return deliver(call, owner, error);
  return deliver(call, owner, Failure(Fault::of(error, 0).code, error.what(), {}));
}

}  // namespace isomer::mpi
