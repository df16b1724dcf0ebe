// LogGP's parameters, from bare active messages.
#include <algorithm>
#include <atomic>

#include "job/job.hpp"
#include "measure/gauge.hpp"
#include "platform/copy.hpp"
#include "progress/wait.hpp"
#include "transport/active_message.hpp"
#include "transport/endpoint.hpp"

namespace isomer::measure {
namespace {

constexpr transport::HandlerId bare_handler = transport::HandlerId::measurement;
constexpr std::size_t long_message = 96 * kibibyte;

Pages last_arrival;
std::atomic<long> arrivals{0};

void take_bare_message(transport::Address /*sender*/, ConstBytes message) {
  copy_bytes(last_arrival.data(), message);
  ++arrivals;
}

class NetworkGauge final : public Gauge {
 public:
  explicit NetworkGauge(Timer& timer) : timer_(timer) {
    const ProgressGuard guard;
    transport::set_handler(bare_handler, take_bare_message);
  }

  double hop() override { return one_way("short", 0); }

  void sample(double hop, Figures& into) override {
    if (job::ranks_outnumber_cores())
      return;  // the ranks would time each other's turns on the core
    // The two ends' work may overlap, and then leaves the wire next to nothing.
    const double overhead = into["overhead"] = std::min(time_in_calls() / 2, 0.49 * hop);
    into["latency"] = hop - 2 * overhead;
    into["gap"] = (timer_("burst", [&] { send_burst(); }) - 2 * hop) / (burst - 1);
    into["gap_byte"] = (one_way("long", long_message) - hop) / long_message;
  }

 private:
  static constexpr int burst = 16;

  /// It leaves at once, in no batch with others.
  void send(std::size_t size) {
    Counter released;
    const transport::ActiveMessage message{{peer_},         bare_handler,
                                           bytes_of(peer_), ConstBytes(data_.data(), size),
                                           false,           size != 0 ? &released : nullptr};
    wait_until([&] {
      const ProgressGuard guard;
      return transport::main_endpoint->post(message, transport::WhenFull::retry) ==
             transport::PostResult::done;
    });
    if (size != 0) wait_until([&] { return released.has_reached(1); });
  }

  void receive(long count) {
    expected_ += count;
    wait_until([&] { return arrivals >= expected_; });
  }

  double one_way(const char* name, std::size_t size) {
    const auto there_and_back = [&] {
      take_turns(
          job::rank(), [&] { send(size); }, [&] { receive(1); });
    };
    return timer_(name, there_and_back) / 2;
  }

  void send_burst() {
    const bool leads = job::rank() == 0;
    const auto speak = [&] {
      for (int left = leads ? burst : 1; left != 0; --left) send(0);
    };
    take_turns(job::rank(), speak, [&] { receive(leads ? 1 : burst); });
  }

  /// The time in a send, and in the one poll that delivers a message.
  double time_in_calls() {
    double busy = 0;
    double turns = 0;
    const auto speak = [&] {
      const double start = now_in_ns();
      send(0);
      busy += now_in_ns() - start;
      ++turns;
    };
    const auto listen = [&] {
      ++expected_;
      double start = now_in_ns();
      wait_until([&] {
        if (arrivals >= expected_) return true;
        start = now_in_ns();
        return false;
      });
      busy += now_in_ns() - start;
    };
    timer_("overhead", [&] { take_turns(job::rank(), speak, listen); });
    return busy / turns;
  }

  Timer& timer_;
  int peer_ = 1 - job::rank();
  Pages data_{};
  long expected_ = 0;
};

}  // namespace

std::unique_ptr<Gauge> make_network_gauge(Timer& timer) {
  return std::make_unique<NetworkGauge>(timer);
}

}  // namespace isomer::measure
