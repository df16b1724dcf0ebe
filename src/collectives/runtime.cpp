#include "collectives/runtime.hpp"

#include <mutex>

#include "checks/enabled.hpp"
#include "collectives/arena_cells.hpp"
#include "mpi_device/device.hpp"

namespace isomer::collectives {
namespace {

std::mutex attaching_face;
int attached_faces = 0;

}  // namespace

void attach(rma::Threading threading) {
  const std::lock_guard lock(attaching_face);
  rma::attach(threading);
  if (attached_faces++ != 0) return;
  checks::start();
  device::start();
}

void detach() {
  const std::lock_guard lock(attaching_face);
  if (--attached_faces == 0) {
    ArenaCells::release_spare_stages();
    device::stop();
  }
  rma::detach();
}

}  // namespace isomer::collectives
