#include "collectives/runtime.hpp"

#include <mutex>

#include "checks/enabled.hpp"
#include "collectives/arena_cells.hpp"
#include "diagnostics/last_words.hpp"
#include "job/guests.hpp"
#include "job/job.hpp"
#include "job/oshrun_program.hpp"
#include "job/report_page.hpp"
#include "job/shared_records.hpp"
#include "mpi_device/device.hpp"
#include "settings/settings.hpp"
#include "transport/endpoints.hpp"
#include "transport/shm/control_block.hpp"

namespace isomer::collectives {
namespace {

std::mutex attaching_face;

/// A rank that has not met its job knows neither its node's number nor its neighbours' memory. It
/// counts as a node of its own.
LastWordsPlan plan_last_words() {
  LastWordsPlan plan{job::rank(), job::rank(), job::oshrun_path()};
  if (job::launcher() == job::Launcher::other) plan.waits = job::own_wait_notes();
  if (job::has_met()) {
    plan.node = job::node_of(job::rank());
    plan.tally = &transport::control_block_of(processes::local().front()).last_words;
  }
  return plan;
}

}  // namespace

void attach(rma::Threading threading, rma::Start start) {
  const std::lock_guard lock(attaching_face);
  rma::attach(threading, start, [] {
    checks::start();
    device::start();
  });
  if (settings().signal_handlers) prepare_last_words(plan_last_words());
  job::report_page::prepare();
}

void detach() {
  const std::lock_guard lock(attaching_face);
  rma::detach([] {
    ArenaCells::release_spare_stages();
    device::stop();
    job::report_page::save();
    forgo_last_words();
  });
  if (rma::never_stops()) job::report_page::give_up();
}

void forget_idle_guests() {
  const std::lock_guard lock(processes::admissions);
  for (const ProcessId guest : processes::idle_guests()) {
    if (transport::try_disconnect(guest, [guest] { device::forget(guest); }))
      processes::forget(guest);
  }
}

}  // namespace isomer::collectives
