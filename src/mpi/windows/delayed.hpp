// Under `oshrun --strict`: how a window's operations are handed to strict/delays.hpp. Those with
// a notification or a request have a deadline; the others wait for a flush or the epoch's end.
#pragma once

#include <functional>
#include <optional>

#include "mpi/windows/transfer.hpp"

namespace isomer::mpi {

/// An access whose arguments have been checked, but for its range.
struct Access {
  enum class Kind : std::uint8_t { transfer, accumulate, notified };

  /// One of the program's buffers, and the type that owns its layout.
  struct Side {
    layout::Buffer buffer{};
    MPI_Datatype type = MPI_BYTE;
  };

  Kind kind;
  Form form;
  device::TargetBuffer target;
  MPI_Datatype target_type;
  Side source{};
  Side result{};
};

/// `carry_out` gets a copy of the source. False if that is too long, and the caller is to go on at
/// once. The result holds poison meanwhile.
bool try_delay(Window& window, const Access& access,
               std::function<void(const layout::Buffer& source)> carry_out);

/// Calls `done` once the result of a delayed access with a request has come from `rank`.
void delay_completion(Window& window, int rank, Callback& done);

}  // namespace isomer::mpi
