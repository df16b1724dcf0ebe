// A message of s bytes takes its sender o and its receiver o, and is under way for L + s*G. It
// keeps the link of each of the two nodes for g + s*G. On a node it takes a line's transfer and two
// staged copies. Ranks take their steps in the order of their clocks.
#include <algorithm>
#include <queue>
#include <stdexcept>
#include <unordered_map>

#include "collectives/simulator/cluster.hpp"

namespace isomer::collectives::simulator {
namespace {

class LogGpRun {
 public:
  LogGpRun(Cluster& cluster, const model::Parameters& machine, const AddSteps& add_steps)
      : machine_(machine), ranks_(cluster.size()), links_(cluster.node_count()) {
    cluster.share_one_nodes_memory();
    for (int rank = 0; rank < cluster.size(); ++rank) ranks_[rank].node = cluster.node_of(rank);
    for (int rank = 0; rank < cluster.size(); ++rank)
      compile(ranks_[rank], *cluster.schedule_of(rank, add_steps));
  }

  Cost run() {
    for (int rank = 0; rank < std::ssize(ranks_); ++rank) ready_.emplace(0, rank);
    while (!ready_.empty()) {
      const int rank = ready_.top().second;
      ready_.pop();
      take_round(rank);
    }
    for (const Rank& rank : ranks_) {
      if (rank.next != rank.events.size()) throw std::logic_error("a rank is stuck");
      cost_.time = std::max(cost_.time, rank.clock);
    }
    return cost_;
  }

 private:
  /// A step in 12 bytes, since an all-to-all has tens of millions.
  struct Event {
    Step::Kind kind;
    std::uint32_t other;  // a peer, or a flag's round in the upper bits and its number in the lower
    float amount;         // bytes of a message, or nanoseconds of local work
  };

  struct Message {
    int sender;
    float bytes;
    double first_byte_arrives;
  };

  struct Rank {
    int node = 0;
    std::vector<Event> events;
    std::size_t next = 0;
    double clock = 0;
    bool is_blocked = false;
    std::vector<int> expected;  // the senders of this round's receives that have yet to be matched
    std::vector<Message> matched;  // and the messages of the others
    std::unordered_multimap<int, Message> unexpected;
  };

  struct Link {
    double may_send_at = 0;
    double may_receive_at = 0;
  };

  struct Signal {
    double time = -1;
    std::vector<int> waiters;
  };

  void compile(Rank& rank, const StoredSchedule& schedule) {
    std::vector<int> peers;
    rank.events.reserve(std::min<std::size_t>(schedule.steps().size(), 64));
    for (const Step& step : schedule.steps()) {
      if (step.kind == Step::Kind::copy || step.kind == Step::Kind::combine) {
        const double each =
            step.kind == Step::Kind::copy ? machine_.staged_byte : machine_.combine_byte;
        if (rank.events.empty() || rank.events.back().kind != Step::Kind::copy)
          rank.events.push_back({Step::Kind::copy, 0, 0});
        rank.events.back().amount +=
            static_cast<float>(each * static_cast<double>(std::min(step.to.size, step.from.size)));
      } else if (step.flag != nullptr) {
        const auto number = static_cast<std::uint32_t>(address_of(step.flag) / sizeof(Flag) % 1024);
        rank.events.push_back({step.kind, step.stamp.round << 10U | number, 0});
      } else {
        rank.events.push_back(
            {step.kind, static_cast<std::uint32_t>(step.peer), static_cast<float>(step.from.size)});
        if (step.kind == Step::Kind::send && ranks_[step.peer].node != rank.node)
          peers.push_back(step.peer);
      }
    }
    rank.events.push_back({Step::Kind::end_round, 0, 0});
    rank.events.shrink_to_fit();
    std::ranges::sort(peers);
    cost_.most_peers =
        std::max(cost_.most_peers,
                 static_cast<int>(std::unique(peers.begin(), peers.end()) - peers.begin()));
  }

  void wake(int rank, double time) {
    ranks_[rank].is_blocked = false;
    ready_.emplace(std::max(time, ranks_[rank].clock), rank);
  }

  void send(int sender, int receiver, float bytes) {
    Rank& from = ranks_[sender];
    Rank& to = ranks_[receiver];
    Message message{sender, bytes, 0};
    if (from.node == to.node) {
      from.clock += 4 * machine_.call + bytes * machine_.staged_byte;
      message.first_byte_arrives = from.clock + machine_.line;
    } else {
      double& link_is_free = links_[from.node].may_send_at;
      const double start = std::max(from.clock, link_is_free);
      link_is_free = start + machine_.gap + bytes * machine_.gap_byte;
      from.clock = start + machine_.overhead;
      message.first_byte_arrives = from.clock + machine_.latency;
    }
    const auto receive = std::ranges::find(to.expected, sender);
    if (receive == to.expected.end()) return void(to.unexpected.emplace(sender, message));
    to.expected.erase(receive);
    to.matched.push_back(message);
    if (to.is_blocked && to.expected.empty()) wake(receiver, message.first_byte_arrives);
  }

  static void receive(Rank& rank, int sender) {
    const auto [first, end] = rank.unexpected.equal_range(sender);
    if (first == end) return rank.expected.push_back(sender);
    const auto earliest = std::min_element(first, end, [](const auto& one, const auto& other) {
      return one.second.first_byte_arrives < other.second.first_byte_arrives;
    });
    rank.matched.push_back(earliest->second);
    rank.unexpected.erase(earliest);
  }

  void take_messages(Rank& rank) {
    std::ranges::sort(rank.matched, {}, &Message::first_byte_arrives);
    for (const auto& [sender, bytes, first_byte_arrives] : rank.matched) {
      if (ranks_[sender].node == rank.node) {
        rank.clock = std::max(rank.clock, first_byte_arrives) + 4 * machine_.call +
                     bytes * machine_.staged_byte;
        continue;
      }
      double& link_is_free = links_[rank.node].may_receive_at;
      const double arrives = std::max(first_byte_arrives, link_is_free) + bytes * machine_.gap_byte;
      link_is_free = arrives + machine_.gap;
      rank.clock = std::max(rank.clock, arrives) + machine_.overhead;
    }
    rank.matched.clear();
  }

  /// A flag's line goes back to its writer once, and to each of its readers.
  bool try_flag(int number, const Event& event) {
    Rank& rank = ranks_[number];
    Signal& signal =
        signals_[std::uint64_t{event.other} << 32U | static_cast<std::uint32_t>(rank.node)];
    if (event.kind == Step::Kind::signal) {
      signal.time = rank.clock;
      for (const int waiter : std::exchange(signal.waiters, {})) ready_.emplace(rank.clock, waiter);
    } else if (signal.time < 0) {
      signal.waiters.push_back(number);
      return false;
    } else {
      rank.clock = std::max(rank.clock + machine_.contention, signal.time + machine_.line);
    }
    ++cost_.line_transfers;
    return true;
  }

  void take_round(int number) {
    Rank& rank = ranks_[number];
    for (; rank.next != rank.events.size(); ++rank.next) {
      const Event& event = rank.events[rank.next];
      switch (event.kind) {
        case Step::Kind::send: send(number, static_cast<int>(event.other), event.amount); break;
        case Step::Kind::receive: receive(rank, static_cast<int>(event.other)); break;
        case Step::Kind::copy:
        case Step::Kind::combine: rank.clock += event.amount; break;
        case Step::Kind::signal:
        case Step::Kind::await:
          if (!try_flag(number, event)) return;
          break;
        case Step::Kind::end_round:
          rank.is_blocked = !rank.expected.empty();
          if (rank.is_blocked) return;
          take_messages(rank);
          ++rank.next;
          return wake(number, rank.clock);
      }
    }
  }

  const model::Parameters& machine_;
  std::vector<Rank> ranks_;
  std::vector<Link> links_;  // by node
  std::unordered_map<std::uint64_t, Signal> signals_;
  std::priority_queue<std::pair<double, int>, std::vector<std::pair<double, int>>, std::greater<>>
      ready_;
  Cost cost_;
};

}  // namespace

Cost run_under_loggp(Cluster& cluster, const model::Parameters& machine,
                     const AddSteps& add_steps) {
  return LogGpRun(cluster, machine, add_steps).run();
}

}  // namespace isomer::collectives::simulator
