// Scenarios for two ranks, most of them on two nodes. The argument names one, and each prints what
// it found.
#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <map>
#include <set>
#include <string>
#include <thread>
#include <vector>

#include "job/job.hpp"
#include "progress/wait.hpp"
#include "rma/requests.hpp"
#include "rma/runtime.hpp"
#include "rma/symmetric.hpp"
#include "transport/endpoints.hpp"
#include "util/error.hpp"

namespace {

using namespace isomer;
using namespace std::chrono_literals;

std::array<std::uint64_t, 4> words;

/// Through the launcher, so it neither needs the network nor polls it.
void meet() { job::exchange("meet", {}); }

template <void (*Body)(rma::Context&)>
void in_job() {
  rma::attach(rma::Threading::concurrent);
  rma::open_symmetric_memory();
  meet();
  rma::Context context;
  Body(context);
  meet();
  context.reset();
  rma::close_symmetric_memory();
  rma::detach();
}

/// Rank 1 publishes another password than its own, before rank 0 has looked it up.
void wrong_password(rma::Context& context) {
  std::array<int, 2> errors{};
  if (pipe(errors.data()) != 0) fail_system_call("make a pipe");
  std::vector<std::byte> contact = job::lookup("network", job::rank());
  if (job::rank() == 1) {
    contact[0] ^= std::byte{1};
    dup2(errors[1], STDERR_FILENO);
  }
  job::exchange("network", contact);
  if (job::rank() == 0) return rma::put_value(context, words.data(), std::uint64_t{7}, 1);
  std::array<char, 200> complaint{};
  if (read(errors[0], complaint.data(), complaint.size() - 1) <= 0) fail_system_call("read");
  const ProgressGuard after_the_batch;
  fmt::print("{}word {}\n", complaint.data(), words[0]);
}

/// Rank 0 sends a put whose second half is past the end of the heap.
void outside(rma::Context& /*context*/) {
  const std::size_t end = symmetric::region(0).bytes.size();
  const ProgressGuard keeps_the_network_thread_out;
  meet();
  if (job::rank() == 0) {
    const rma::PutRequest request{rma::RequestKind::put, {0, end - 4}};
    return transport::post({1}, transport::HandlerId::rma_request, bytes_of(request),
                           bytes_of(UINT64_MAX));
  }
  static bool is_refused = false;
  transport::set_handler(transport::HandlerId::rma_request, [](transport::Address sender,
                                                               ConstBytes request) {
    try {
      rma::serve_request(sender, request);
    } catch (const Error& error) {
      const auto last = load_unaligned<std::uint32_t>(symmetric::region(0).bytes.last(4).data());
      fmt::print("{}\nword {}\n", error.what(), last);
      is_refused = true;
    }
  });
  // NOLINTNEXTLINE(bugprone-infinite-loop): the handler sets it
  while (!is_refused) main_engine.poll_sources();
}

void threads(rma::Context& /*context*/) {
  static std::set<int> senders;
  {
    const ProgressGuard guard;
    transport::set_handler(transport::HandlerId::rma_request,
                           [](transport::Address sender, ConstBytes request) {
                             senders.insert(sender.endpoint);
                             rma::serve_request(sender, request);
                           });
  }
  meet();
  std::atomic<int> wrong{0};
  std::vector<std::jthread> workers;
  workers.reserve(words.size());
  for (std::uint64_t& word : words) {
    workers.emplace_back([&] {
      rma::Context own(transport::deal_endpoint);
      const int peer = 1 - job::rank();
      for (std::uint64_t value = 0; value < 100; value += 2) {
        rma::put_value(own, &word, value, peer);
        rma::fence(own);
        rma::post_atomic<rma::AtomicOp::add>(own, &word, peer, std::uint64_t{1});
        rma::quiet(own);
        if (rma::get_value(own, &word, peer) != value + 1) ++wrong;
      }
      std::uint64_t last = 0;
      rma::get_strided(own, &last, &word, {sizeof word, 1, 0, 0}, peer);  // a message, always
      if (last != 99) ++wrong;
      own.reset();
    });
  }
  workers.clear();
  meet();
  const ProgressGuard guard;
  fmt::print("{} endpoints, {} wrong\n", senders.size(), wrong.load());
}

/// With ISOMER_NETWORK_TIMEOUT=2. When rank 0 should ask for a sign of life, its connection is full
/// to the last byte. Afterwards rank 1 would answer, but has nothing to say of its own for a while.
void one_way_stream(rma::Context& context) {
  if (job::rank() == 0) {
    for (int count = 0; count < 500'000; ++count) {
      rma::post_atomic<rma::AtomicOp::add>(context, &words[1], 1, std::uint64_t{1});
    }
    wait_until([] { return __atomic_load_n(words.data(), __ATOMIC_ACQUIRE) != 0; });
    fmt::print("arrived\n");
  } else {
    {
      const ProgressGuard keeps_the_network_thread_out;
      std::this_thread::sleep_for(1100ms);
    }
    std::this_thread::sleep_for(1500ms);
    rma::put_value(context, words.data(), std::uint64_t{1}, 0);
  }
  rma::quiet(context);
}

void exchange_a_word(rma::Context& context) {
  rma::put_value(context, words.data(), std::uint64_t{1}, 1 - job::rank());
  rma::quiet(context);
}

/// An endpoint needs descriptors, and there are none to be had.
void no_room_for_endpoints(rma::Context& context) {
  exchange_a_word(context);
  meet();
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlimit none{3, limit.rlim_max};
  for (const rlimit& now : {none, limit}) {
    if (job::rank() != 0) return;
    setrlimit(RLIMIT_NOFILE, &now);
    const int endpoint = transport::deal_endpoint().index();
    setrlimit(RLIMIT_NOFILE, &limit);
    fmt::print("endpoint {}\n", endpoint);
  }
  rma::Context own(transport::deal_endpoint);
  fmt::print("word {}\n", rma::get_value(own, words.data(), 1));
  own.reset();
}

/// Rank 0 locks its network thread out until the puts have arrived, so no deadline can send them.
void without_the_network_thread(rma::Context& context) {
  exchange_a_word(context);
  for (const std::uint64_t burst : {1, 3}) {
    meet();
    if (job::rank() == 1) {
      wait_until([&] { return __atomic_load_n(&words[1], __ATOMIC_ACQUIRE) == burst; });
      fmt::print("{} arrived\n", burst);
      meet();
      continue;
    }
    std::this_thread::sleep_for(1ms);  // a pause
    for (std::uint64_t put = 1; put <= burst; ++put) rma::put_value(context, &words[1], put, 1);
    if (burst > 1) wait_until([] { return true; });
    const ProgressGuard keeps_the_network_thread_out;
    meet();
  }
  rma::quiet(context);
}

/// Rank 0 sends with its network thread locked out, and then does not poll until enough has
/// arrived.
template <class Send>
void send_and_stand_still(int enough, Send send) {
  static int received = 0;
  if (job::rank() == 0) {
    const ProgressGuard keeps_the_network_thread_out;
    send([] {
      transport::main_endpoint->post({.to = {1},
                                      .handler = transport::HandlerId::measurement,
                                      .header = bytes_of(0),
                                      .may_coalesce = true},
                                     transport::WhenFull::queue);
    });
    return meet();
  }
  {
    const ProgressGuard guard;
    transport::set_handler(transport::HandlerId::measurement,
                           [](transport::Address, ConstBytes) { ++received; });
  }
  wait_until([&] {
    const ProgressGuard guard;
    return received >= enough;
  });
  fmt::print("arrived\n");
  meet();
}

void part_of_a_stream(rma::Context& context) {
  exchange_a_word(context);
  send_and_stand_still(16, [](auto send_one) {
    for (int message = 0; message < 40; ++message) {
      send_one();
      const auto end = std::chrono::steady_clock::now() + 5us;
      while (std::chrono::steady_clock::now() < end) relax_cpu();
    }
  });
}

/// One that may not be coalesced takes those before it along.
void urgent_message(rma::Context& context) {
  exchange_a_word(context);
  send_and_stand_still(4, [](auto send_one) {
    for (int message = 0; message < 3; ++message) send_one();
    transport::post({1}, transport::HandlerId::measurement, bytes_of(0));
  });
}

/// Rank 1 polls only when batches of every kind lie in its socket together.
void batches_in_a_heap(rma::Context& context) {
  constexpr int count = 600;
  // The first ones go byte by byte past the size from which a batch is an active message.
  const auto size_of = [](std::size_t number) {
    if (number < 80) return 1960 + number;
    return std::size_t{number % 50 == 0 ? 4000U : 8U};
  };
  exchange_a_word(context);
  meet();
  const ProgressGuard keeps_the_network_thread_out;
  meet();
  if (job::rank() == 0) {
    for (int number = 0; number < count; ++number) {
      const std::vector payload(size_of(number), std::byte(number));
      transport::post({1}, transport::HandlerId::measurement, bytes_of(number), payload);
    }
  }
  meet();
  if (job::rank() == 0) return;
  static int in_order = 0;
  static int received = 0;
  transport::set_handler(transport::HandlerId::measurement,
                         [](transport::Address, ConstBytes message) {
                           const int number = transport::take_header<int>(message);
                           if (number == received++ && message.back() == std::byte(number))
                             ++in_order;
                         });
  // NOLINTNEXTLINE(bugprone-infinite-loop): the handler counts
  while (received != count) main_engine.poll_sources();
  fmt::print("{} in order\n", in_order);
}

/// Another thread keeps the context busy until fence and quiet have returned.
void busy_context(rma::Context& context) {
  if (job::rank() != 0) return;
  std::atomic<bool> has_begun{false};
  std::jthread other([&](const std::stop_token& done) {
    while (!done.stop_requested()) {
      rma::put_value(context, &words[1], std::uint64_t{1}, 1);
      has_begun = true;
    }
    rma::quiet(context);
  });
  while (!has_begun) std::this_thread::yield();
  rma::put_value(context, words.data(), std::uint64_t{7}, 1);
  rma::fence(context);
  rma::quiet(context);
  fmt::print("word {}\n", rma::get_value(context, words.data(), 1));
}

/// Every signal's handler, flags and blocking, and the alternate stack.
std::vector<std::string> signal_state() {
  constexpr int added_by_libc = 0x04000000;  // SA_RESTORER, whenever an action is set
  sigset_t blocked{};
  pthread_sigmask(SIG_SETMASK, nullptr, &blocked);
  stack_t stack{};
  sigaltstack(nullptr, &stack);
  std::vector<std::string> state{fmt::format("stack {}", stack.ss_sp)};
  for (int number = 1; number < NSIG; ++number) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    state.push_back(fmt::format("signal {}: {} {} {}", number,
                                reinterpret_cast<void*>(action.sa_handler),
                                action.sa_flags & ~added_by_libc, sigismember(&blocked, number)));
  }
  return state;
}

std::vector<std::string> signals_at_first;

void print_changed_signals() {
  const std::vector<std::string> now = signal_state();
  for (std::size_t index = 0; index < now.size(); ++index) {
    if (now[index] != signals_at_first[index]) fmt::print("changed {}\n", now[index]);
  }
}

void use_signals(rma::Context& context) {
  exchange_a_word(context);
  print_changed_signals();

  // Any thread that had not blocked it would take it, and end the process.
  sigset_t awaited{};
  sigaddset(&awaited, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &awaited, nullptr);
  kill(getpid(), SIGUSR1);
  meet();
  int number = 0;
  sigwait(&awaited, &number);
  pthread_sigmask(SIG_UNBLOCK, &awaited, nullptr);
  fmt::print("took signal {}\n", number);
}

void signals() {
  static_cast<void>(std::signal(SIGSEGV, [](int /*number*/) { _exit(3); }));
  static_cast<void>(std::signal(SIGHUP, SIG_IGN));
  signals_at_first = signal_state();
  in_job<use_signals>();
  print_changed_signals();
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string_view, void (*)()> scenarios{
      {"wrong_password", in_job<wrong_password>},
      {"outside", in_job<outside>},
      {"threads", in_job<threads>},
      {"no_room_for_endpoints", in_job<no_room_for_endpoints>},
      {"one_way_stream", in_job<one_way_stream>},
      {"without_the_network_thread", in_job<without_the_network_thread>},
      {"part_of_a_stream", in_job<part_of_a_stream>},
      {"urgent_message", in_job<urgent_message>},
      {"batches_in_a_heap", in_job<batches_in_a_heap>},
      {"busy_context", in_job<busy_context>},
      {"signals", signals},
  };
  if (argc != 2 || !scenarios.contains(argv[1])) return 2;
  or_die(argv[1], scenarios.find(argv[1])->second);
  return 0;
}
