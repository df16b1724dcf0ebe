// Ranks that use the job layer alone. The first argument names a scenario.
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>

#include "job/job.hpp"
#include "util/error.hpp"

namespace {

using namespace isomer;

void meet() { job::exchange("meeting", {}); }

[[noreturn]] void hang() {
  while (true) pause();
}

void describe() {
  std::string nodes;
  for (int rank = 0; rank < job::size(); ++rank) nodes += std::to_string(job::node_of(rank));
  std::string local;
  for (const int rank : job::local_ranks()) local += std::to_string(rank);
  fmt::print("rank {} of {}, nodes {} ({}), local {}, simulated {}, crowded {}\n", job::rank(),
             job::size(), nodes, job::node_count(), local, job::nodes_are_simulated(),
             job::ranks_outnumber_cores());
}

/// Each rank's value has its own length, and rank 0's is empty.
void exchange_and_check(int round) {
  const auto value_of = [&](int rank) {
    return std::vector<std::byte>(rank, static_cast<std::byte>(rank + round));
  };
  job::exchange("value", value_of(job::rank()));
  std::thread([&] {
    for (int rank = 0; rank < job::size(); ++rank) {
      if (job::lookup("value", rank) != value_of(rank)) die("lookup", "wrong value");
    }
  }).join();
}

void rejoin() {
  for (int round = 0; round < 3; ++round) {
    job::leave();
    job::join();
    exchange_and_check(round);
  }
}

/// The last rank misbehaves while the others wait.
void misbehave(std::string_view how, int number) {
  std::printf("rank %d was here\n", job::rank());
  meet();
  if (job::rank() != job::size() - 1) hang();
  if (how == "end") end_job(number);
  if (how == "exit") std::exit(number);
  if (how == "raise") static_cast<void>(std::raise(number));
  fail("there is no scenario '{}'", how);
}

/// Rank 1 goes first and abruptly. Rank 0 speaks only when that process has been reaped.
void outlive_peer(int status) {
  const pid_t own = getpid();
  job::exchange("process", bytes_of(own));
  const auto peer = load_unaligned<pid_t>(job::lookup("process", 1).data());
  job::leave();
  if (job::rank() == 1) _exit(status);
  while (kill(peer, 0) == 0) usleep(1000);
  std::puts("outlived");
  std::exit(0);
}

void play(std::string_view scenario, int number) {
  job::join();
  if (scenario == "describe") {
    describe();
  } else if (scenario == "exchange") {
    exchange_and_check(0);
  } else if (scenario == "rejoin") {
    rejoin();
  } else if (scenario == "absent-key") {
    job::lookup("absent", 0);
  } else if (scenario == "outlive") {
    outlive_peer(number);
  } else if (scenario == "hang") {
    std::printf("%d\n", getpid());
    meet();
    if (job::rank() == 0) std::puts("ready");
    hang();
  } else {
    misbehave(scenario, number);
  }
  job::leave();
}

}  // namespace

int main(int argc, char** argv) {
  isomer::or_die("scenario",
                 [&] { play(argc > 1 ? argv[1] : "", argc > 2 ? std::stoi(argv[2]) : 0); });
}
