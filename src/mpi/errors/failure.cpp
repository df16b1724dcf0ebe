#include "mpi/errors/failure.hpp"

namespace isomer::mpi {

int error_class_of(const std::exception& error) noexcept {
  if (const auto* const failure = dynamic_cast<const Failure*>(&error)) return failure->code();
  if (dynamic_cast<const Truncation*>(&error) != nullptr) return MPI_ERR_TRUNCATE;
  if (dynamic_cast<const Shortfall*>(&error) != nullptr) return MPI_ERR_COUNT;
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? MPI_ERR_NO_MEM : MPI_ERR_OTHER;
}

void throw_failure(const HandlerOwner* owner, int code, fmt::string_view text,
                   fmt::format_args args) {
  using Owner = Ref<const HandlerOwner>;
  throw Failure(code, fmt::vformat(text, args), owner != nullptr ? Owner(*owner) : Owner());
}

void fail_handle(const HandleNames& names, const void* handle, const void* null_handle) {
  if (handle == null_handle) fail(names.error_class, "the {} is {}", names.noun, names.null_name);
  fail(names.error_class, "{} is not a valid {}: it was freed, never set, or is of another kind",
       handle, names.noun);
}

}  // namespace isomer::mpi
