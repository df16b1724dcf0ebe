#include "collectives/blocking_schedule.hpp"

#include "checks/collectives.hpp"
#include "collectives/node_cells.hpp"
#include "mpi_device/receive.hpp"

namespace isomer::collectives {

void StepsInSharedMemory::fail_mismatch(ProcessId peer, std::uint32_t theirs, std::uint32_t own) {
  const auto describe = [](std::uint32_t size) {
    return size == NodeCells::size_while_adding_cells
               ? fmt::format("more than {} bytes", sizeof Flag::data)
               : fmt::format("{} bytes", size);
  };
  checks::await_verdict();
  fail("this rank is in a collective on {}, but rank {} is in one on {}", describe(own), peer,
       describe(theirs));
}

void BlockingSchedule::finish() {
  finish_round();
  send_held_messages();
  transfers_.raise_misfit();
}

void BlockingSchedule::add(const Step& step) {
  switch (step.kind) {
    case Step::Kind::send: {
      const ProgressGuard guard;
      transfers_.send(step);
      return;
    }
    case Step::Kind::receive:
      post_held_receive();
      held_receive_ = step;
      if (step.to.size > device::eager_limit) post_held_receive();
      return;
    case Step::Kind::copy:
    case Step::Kind::combine: return take_local_step(step, reduction);
    case Step::Kind::signal: step.flag->set(step.stamp); return wake_watchers();
    case Step::Kind::await:
      return StepsInSharedMemory{envelope().context}.await(step.peer, *step.flag, step.stamp,
                                                           step.fit);
    case Step::Kind::end_round: return finish_round();
  }
}

void BlockingSchedule::post_held_receive() {
  if (!held_receive_) return;
  const ProgressGuard guard;
  transfers_.receive(*held_receive_);
  held_receive_.reset();
}

void BlockingSchedule::finish_round() {
  if (held_receive_) {
    const Step& step = *held_receive_;
    const device::Match match =
        device::receive_and_wait(step.peer, envelope().from(step.peer), step.to);
    transfers_.check_size(step.peer, match.size, step.to.size, step.fit);
    held_receive_.reset();
  }
  if (!transfers_.empty()) wait_for_transfers();
}

void BlockingSchedule::wait_for_transfers() noexcept {
  to_completion([this] { transfers_.wait(); });
  const ProgressGuard guard;
  transfers_.end_round();
}

}  // namespace isomer::collectives
