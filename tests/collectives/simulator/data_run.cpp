#include <fmt/core.h>

#include <algorithm>

#include "collectives/simulator/cluster.hpp"

namespace isomer::collectives::simulator {
namespace {

class DataRun {
 public:
  DataRun(Cluster& cluster, const AddSteps& add_steps) : ranks_(cluster.size()) {
    cluster.reset();
    for (int pass = cluster.maps_buffers() ? 2 : 1; pass != 0; --pass) {
      for (int rank = 0; rank < cluster.size(); ++rank)
        ranks_[rank].schedule = cluster.schedule_of(rank, add_steps);
    }
  }

  std::string run() {
    for (bool has_moved = true; has_moved && fault_.empty();) {
      has_moved = false;
      for (int rank = 0; rank < std::ssize(ranks_); ++rank) {
        while (try_step(rank)) has_moved = true;
      }
    }
    for (int rank = 0; rank < std::ssize(ranks_) && fault_.empty(); ++rank) {
      const Rank& state = ranks_[rank];
      if (state.next != state.schedule->steps().size() || state.unfinished != 0)
        fault_ = fmt::format("rank {} is stuck at step {}", rank, state.next);
    }
    return fault_;
  }

 private:
  /// A send or a receive that has yet to meet its counterpart.
  struct Unmatched {
    int sender;
    const Step* step;
  };

  struct Rank {
    std::unique_ptr<StoredSchedule> schedule;
    std::size_t next = 0;
    int unfinished = 0;
    std::vector<Unmatched> unmatched;  // of which this is the receiver
  };

  void start_transfer(int sender, int receiver, const Step& step) {
    std::vector<Unmatched>& unmatched = ranks_[receiver].unmatched;
    const auto other = std::ranges::find_if(unmatched, [&](const Unmatched& entry) {
      return entry.sender == sender && entry.step->kind != step.kind;
    });
    const bool sends = step.kind == Step::Kind::send;
    if (other == unmatched.end()) {
      ++ranks_[sends ? sender : receiver].unfinished;
      return unmatched.push_back({sender, &step});
    }
    const Buffer& from = (sends ? step : *other->step).from;
    const Buffer& to = (sends ? *other->step : step).to;
    if (from.size != to.size)
      fault_ = fmt::format("rank {} sends {} bytes where rank {} expects {}", sender, from.size,
                           receiver, to.size);
    layout::copy(to, from);
    --ranks_[sends ? receiver : sender].unfinished;
    unmatched.erase(other);
  }

  bool try_step(int rank) {
    Rank& state = ranks_[rank];
    if (state.next == state.schedule->steps().size()) return false;
    const Step& step = state.schedule->steps()[state.next];
    switch (step.kind) {
      case Step::Kind::send: start_transfer(rank, step.peer, step); break;
      case Step::Kind::receive: start_transfer(step.peer, rank, step); break;
      case Step::Kind::copy:
      case Step::Kind::combine: take_local_step(step, state.schedule->reduction); break;
      case Step::Kind::signal: step.flag->set(step.stamp); break;
      case Step::Kind::await:
        if (!step.flag->has_reached(step.stamp.round)) return false;
        if (step.flag->round != step.stamp.round || step.flag->size != step.stamp.size)
          fault_ =
              fmt::format("rank {}'s flag has moved on before rank {} read it", step.peer, rank);
        break;
      case Step::Kind::end_round:
        if (state.unfinished != 0) return false;
    }
    ++state.next;
    return true;
  }

  std::vector<Rank> ranks_;
  std::string fault_;
};

}  // namespace

std::string run_on_data(Cluster& cluster, const AddSteps& add_steps) {
  return DataRun(cluster, add_steps).run();
}

}  // namespace isomer::collectives::simulator
