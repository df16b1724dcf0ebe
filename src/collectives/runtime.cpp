#include "collectives/runtime.hpp"

#include <mutex>

#include "checks/enabled.hpp"
#include "collectives/arena_cells.hpp"
#include "job/guests.hpp"
#include "mpi_device/device.hpp"
#include "transport/endpoints.hpp"

namespace isomer::collectives {
namespace {

std::mutex attaching_face;

}  // namespace

void attach(rma::Threading threading, rma::Start start) {
  const std::lock_guard lock(attaching_face);
  rma::attach(threading, start, [] {
    checks::start();
    device::start();
  });
}

void detach() {
  const std::lock_guard lock(attaching_face);
  rma::detach([] {
    ArenaCells::release_spare_stages();
    device::stop();
  });
}

void forget_idle_guests() {
  const std::lock_guard lock(processes::admissions);
  for (const ProcessId guest : processes::idle_guests()) {
    if (transport::try_disconnect(guest, [guest] { device::forget(guest); }))
      processes::forget(guest);
  }
}

}  // namespace isomer::collectives
