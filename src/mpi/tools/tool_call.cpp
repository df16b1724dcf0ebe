#include "mpi/tools/tool_call.hpp"

#include <new>

#include "mpi/calls/arguments.hpp"

namespace isomer::mpi::tools {
namespace {

struct Refusal final : std::exception {
  explicit Refusal(int return_code) noexcept : code(return_code) {}
  int code;
};

}  // namespace

void refuse(int code) { throw Refusal(code); }

int return_code_of(const std::exception& error) noexcept {
  if (const auto* const refusal = dynamic_cast<const Refusal*>(&error)) return refusal->code;
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? MPI_T_ERR_MEMORY
                                                                : MPI_T_ERR_INVALID;
}

void give_string(std::string_view text, char* buffer, int* length) noexcept {
  if (length == nullptr) return;
  if (buffer != nullptr && *length > 0) {
    write_string(text, *buffer, static_cast<std::size_t>(*length));
  }
  *length = static_cast<int>(text.size()) + 1;
}

}  // namespace isomer::mpi::tools
