// Making and freeing windows, and changing what memory they have.
#include <algorithm>
#include <array>

#include "collectives/blocking.hpp"
#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/checks/collective_arguments.hpp"
#include "mpi/info/info.hpp"
#include "mpi/windows/memory.hpp"
#include "mpi/windows/window.hpp"
#include "settings/settings.hpp"

namespace isomer::mpi {
namespace {

/// Collective.
WindowPlan plan_window(int flavor, MPI_Info info, MPI_Comm comm) {
  Communicator& among = communicator_of(comm);
  if (among.is_inter()) fail(MPI_ERR_COMM, "a window cannot be made on an intercommunicator");
  WindowPlan plan{.flavor = flavor, .communicator = Ref(among), .hints = read_hints(info)};
  if (checks::enabled) announce::call(among);
  // A hint that not every rank has given is not in use.
  std::array flags{plan.hints.acc_single_intrinsic, plan.hints.alloc_shared_noncontig,
                   settings().lock_all == LockAll::on_demand, !has_concurrent_calls()};
  keep_if_unanimous(among, flags);
  const auto [in_hardware, noncontiguous, on_demand, is_serial] = flags;
  plan.hints.acc_single_intrinsic = plan.part.updates_in_hardware = in_hardware;
  plan.hints.alloc_shared_noncontig = noncontiguous;
  plan.part.host = among.rank();
  plan.has_two_level_locks = !on_demand || flavor == MPI_WIN_FLAVOR_SHARED;
  if (!is_serial) {
    std::uint64_t number = processes::unique_number();
    collectives::broadcast(among.group(), writable_bytes_of(number), 0);
    plan.separate_group = std::make_unique<collectives::Group>(
        collectives::Group::name_for(Traffic::window, number), among.group().ranks());
  }
  return plan;
}

std::size_t checked_size(MPI_Aint size) {
  if (size < 0) fail(MPI_ERR_SIZE, "size {} is negative", size);
  return static_cast<std::size_t>(size);
}

std::int64_t checked_unit(MPI_Aint unit) {
  if (unit <= 0) fail(MPI_ERR_DISP, "the displacement unit {} is not positive", unit);
  return unit;
}

Bytes checked_memory(void* base, MPI_Aint size) {
  if (base == nullptr && size > 0)
    fail(MPI_ERR_BASE, "the base of {} bytes is a null pointer", size);
  return bytes_at(base, checked_size(size));
}

MPI_Win give_window(WindowPlan plan) { return give_handle(*make_object<Window>(std::move(plan))); }

MPI_Win create_window(Bytes memory, std::int64_t unit, MPI_Info info, MPI_Comm comm) {
  WindowPlan plan = plan_window(MPI_WIN_FLAVOR_CREATE, info, comm);
  plan.part.unit = unit;
  set_own_memory(plan, memory);
  return give_window(std::move(plan));
}

MPI_Win allocate_window(int flavor, std::size_t size, std::int64_t unit, MPI_Info info,
                        MPI_Comm comm, void*& base) {
  const bool is_shared = flavor == MPI_WIN_FLAVOR_SHARED;
  if (is_shared &&
      !std::ranges::all_of(communicator_of(comm).group().ranks(), processes::is_local)) {
    fail(MPI_ERR_RMA_SHARED, "the communicator's ranks are not all on one node");
  }
  WindowPlan plan = plan_window(flavor, info, comm);
  plan.part.unit = unit;
  allocate_window_memory(plan, size);
  base = plan.part.memory.value_or(Bytes{}).data();
  return give_window(std::move(plan));
}

device::TargetSide& dynamic_side_of(MPI_Win win) {
  Window& window = window_of(win);
  if (!window.memory.is_dynamic()) fail(MPI_ERR_RMA_FLAVOR, "the window is not dynamic");
  return window.memory.own_side();
}

void free_window(MPI_Win& handle) {
  const Ref window(window_of(handle));
  window->epochs.close();
  window->meet();
  window->attributes.clear(*window);
  if (device::WindowCheck* const check = window->memory.check()) check->warn_of_unmatched();
  window->drop_handle();
  handle = MPI_WIN_NULL;
  window->memory.raise_refusals();  // last, since the other ranks' windows are gone either way
}

}  // namespace

ISOMER_MPI_TWINS(Win_create,
                 (void* base, MPI_Aint size, Displacement unit, MPI_Info info, MPI_Comm comm,
                  MPI_Win* win),
                 comm, {
                   MPI_Win& made = required(win, "win");
                   made = create_window(checked_memory(base, size), checked_unit(unit), info, comm);
                 })

ISOMER_MPI_TWINS(Win_allocate,
                 (MPI_Aint size, Displacement unit, MPI_Info info, MPI_Comm comm, void* base,
                  MPI_Win* win),
                 comm, {
                   MPI_Win& made = required(win, "win");
                   made = allocate_window(MPI_WIN_FLAVOR_ALLOCATE, checked_size(size),
                                          checked_unit(unit), info, comm,
                                          required(static_cast<void**>(base), "baseptr"));
                 })

ISOMER_MPI_TWINS(Win_allocate_shared,
                 (MPI_Aint size, Displacement unit, MPI_Info info, MPI_Comm comm, void* base,
                  MPI_Win* win),
                 comm, {
                   MPI_Win& made = required(win, "win");
                   made = allocate_window(MPI_WIN_FLAVOR_SHARED, checked_size(size),
                                          checked_unit(unit), info, comm,
                                          required(static_cast<void**>(base), "baseptr"));
                 })

ISOMER_MPI_CALL(Win_create_dynamic, (MPI_Info info, MPI_Comm comm, MPI_Win* win), comm, {
  MPI_Win& made = required(win, "win");
  made = give_window(plan_window(MPI_WIN_FLAVOR_DYNAMIC, info, comm));
})

ISOMER_MPI_CALL(Win_attach, (MPI_Win win, void* base, MPI_Aint size), win,
                { dynamic_side_of(win).attach(checked_memory(base, size)); })

ISOMER_MPI_CALL(Win_detach, (MPI_Win win, const void* base), win,
                { dynamic_side_of(win).detach(base); })

ISOMER_MPI_CALL(Win_free, (MPI_Win * win), win != nullptr ? *win : MPI_WIN_NULL,
                { free_window(required(win, "win")); })

}  // namespace isomer::mpi
