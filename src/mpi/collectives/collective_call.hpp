// The three forms of a collective: blocking, non-blocking and persistent.
#pragma once

#include <mpi.h>

#include <cstdint>
#include <span>

#include "checks/enabled.hpp"
#include "layout/buffer.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/communicators/communicator.hpp"

/// Defines all forms of a collective and their _c twins. `parameters` are those before the
/// communicator. The blocking form first tries `shortcut`, which sees the communicator as `among`,
/// unless checks are enabled. The body sees a `CollectiveCall` as `call`, and only hands its
/// arguments on.
#define ISOMER_MPI_COLLECTIVE(name, nonblocking_name, parameters, shortcut, ...)                 \
  ISOMER_MPI_TWINS(name, (ISOMER_MPI_LIST parameters, MPI_Comm comm), comm, {                    \
    Communicator& among = communicator_of(comm);                                                 \
    if (checks::enabled || !(shortcut)) {                                                        \
      const CollectiveCall call(among);                                                          \
      __VA_ARGS__;                                                                               \
    }                                                                                            \
  })                                                                                             \
  ISOMER_MPI_TWINS(nonblocking_name,                                                             \
                   (ISOMER_MPI_LIST parameters, MPI_Comm comm, MPI_Request * request), comm, {   \
                     const CollectiveCall call(comm, request);                                   \
                     __VA_ARGS__;                                                                \
                   })                                                                            \
  ISOMER_MPI_TWINS(                                                                              \
      name##_init,                                                                               \
      (ISOMER_MPI_LIST parameters, MPI_Comm comm, MPI_Info info, MPI_Request * request), comm, { \
        const CollectiveCall call(comm, info, request);                                          \
        __VA_ARGS__;                                                                             \
      })

#define ISOMER_MPI_LIST(...) __VA_ARGS__

namespace isomer::mpi {

class Schedule;

/// For a collective whose blocking form always takes the general way.
constexpr bool no_shortcut = false;

class CollectiveCall {
 public:
  /// Blocking, non-blocking and persistent.
  explicit CollectiveCall(Communicator& comm) noexcept : comm_(&comm) {}
  CollectiveCall(MPI_Comm comm, MPI_Request* request);
  CollectiveCall(MPI_Comm comm, MPI_Info info, MPI_Request* request);

  Communicator& communicator() const noexcept { return *comm_; }

  /// Whether src/collectives can serve it, with no schedule.
  bool is_direct() const noexcept { return form_ == Form::blocking && !comm_->is_inter(); }

  /// Runs the schedule to its end, or gives the program a request for it. `sources` are the
  /// program's buffers that it only reads.
  void carry_out(Schedule schedule, std::span<const layout::Buffer> sources = {}) const;

 private:
  enum class Form : std::uint8_t { blocking, nonblocking, persistent };

  Communicator* comm_;
  MPI_Request* request_ = nullptr;
  Form form_ = Form::blocking;
};

}  // namespace isomer::mpi
