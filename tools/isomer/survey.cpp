#include "survey.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <filesystem>
#include <sstream>

#include "installation.hpp"
#include "model/file.hpp"
#include "platform/descriptor.hpp"

namespace isomer {
namespace {

namespace fs = std::filesystem;

/// The command gets SIGTERM if this process dies, by whatever signal.
std::string output_of(const Words& command) {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_system_call("make a pipe");
  const Descriptor reading(ends[0]);
  const pid_t parent = getpid();
  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));  // if it is ignored, no status is kept
  const pid_t child = fork();
  if (child == 0) {
    prctl(PR_SET_PDEATHSIG, SIGTERM);
    if (getppid() != parent) _exit(1);
    dup2(ends[1], STDOUT_FILENO);
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    execv(command[0].c_str(), pointers_to(command).data());
    fmt::print(stderr, "isomer: {}\n", CannotRun(command[0], errno).what());
    _exit(1);
  }
  close(ends[1]);
  if (child < 0) fail_system_call("start a process");

  std::string text;
  std::array<char, 4096> block;
  for (ssize_t size = 0; (size = read(reading.get(), block.data(), block.size())) > 0;) {
    text.append(block.data(), static_cast<std::size_t>(size));
  }
  int status = 0;
  if (waitpid(child, &status, 0) < 0 || status != 0) fail("the measuring job failed");
  return text;
}

bool is_build_tree(const Installation& found) {
  return exists(fs::path(found.programs) / "isomer-measure");
}

std::string measuring_program(const Installation& found) {
  return (is_build_tree(found) ? found.programs : found.helpers) + "/isomer-measure";
}

Figures measure_with(const Words& placement, int nodes) {
  const Installation found = find_installation();
  const fs::path programs = found.programs;
  Words command{is_build_tree(found) ? programs / "../oshrun/oshrun" : programs / "oshrun"};
  command.insert(command.end(), placement.begin(), placement.end());
  command.insert(command.end(), {"-n", "2", "--timeout", "120", "-x", "ISOMER_MODEL=built-in",
                                 measuring_program(found)});

  Figures figures;
  std::istringstream lines(output_of(command));
  for (std::string line, name; std::getline(lines, line);) {  // a login may print its own
    double value = 0;
    if (std::istringstream(line) >> name >> value) figures[name] = value;
  }
  if (!figures.contains("nodes")) fail("the measuring job printed no figures");
  if (figures["nodes"] != nodes) {
    fail("the measuring job ran on {} node(s), not on {}", figures["nodes"], nodes);
  }
  return figures;
}

/// Noise may make a difference of two times negative, which no file may hold.
void take_parameters(const Figures& figures, model::Parameters& machine) {
  for (const model::Field& field : model::fields()) {
    const auto found = figures.find(field.name);
    if (found == figures.end()) continue;
    machine.*field.value = std::clamp(found->second, field.unit.least, field.unit.most);
  }
}

std::vector<Comparison> compare(const Figures& figures, int nodes, const model::Tuning& tuning) {
  std::vector<Comparison> rows;
  rows.reserve(trials.size());
  for (const Trial& trial : trials) {
    const double predicted = model::cost(trial.operation, {trial.size, 2, nodes}, tuning);
    rows.push_back({trial, predicted, figures.at(trial.key())});
  }
  return rows;
}

Words notes_on(const Figures& node, const Figures& network) {
  Words notes;
  if (!node.contains("line")) {
    notes.emplace_back(
        "Only one core is usable, so line, contention and staged_byte are the built-in values.\n"
        "The times measured include waiting for that core, which the model leaves out.");
  }
  if (!network.contains("latency")) {
    notes.emplace_back("The two nodes share one core, so L, o, g and G are the built-in values.");
  }
  if (!node.contains("kernel_call")) {
    notes.emplace_back(
        "Kernel copies are forbidden, so kernel_call and kernel_byte are the built-in values.");
  }
  if (!node.contains("cache_size")) {
    notes.emplace_back("The system names no cache, so cache_size is the built-in value.");
  }
  return notes;
}

std::string disturbance_of(const Figures& node, const Figures& network) {
  constexpr double most_share_lost = 0.25;
  const double lost = std::max(node.at("share_lost"), network.at("share_lost"));
  if (lost <= most_share_lost) return {};
  return fmt::format(
      "the machine is busy: the measuring ranks went without their cores for {:.0f}% of the time",
      100 * lost);
}

}  // namespace

std::string network_of_this_host() {
  return output_of({measuring_program(find_installation()), "network"});
}

Survey take_survey(const Words& hosts) {
  const bool is_here = hosts.empty();
  const Words neighbours{"--bind-to", "core", "--host", (is_here ? "localhost" : hosts[0]) + ":2"};
  const Figures node = measure_with(neighbours, 1);
  const Figures network = measure_with(
      is_here ? Words{"--simulate-nodes", "2"} : Words{"--host", hosts[0] + "," + hosts[1]}, 2);

  model::Parameters machine;
  take_parameters(node, machine);
  take_parameters(network, machine);
  const model::Tuning tuning(machine);
  return {machine,
          {is_here ? "On one node" : "On " + hosts[0], compare(node, 1, tuning)},
          {is_here ? "Between two simulated nodes, over TCP on loopback"
                   : fmt::format("Between {} and {}", hosts[0], hosts[1]),
           compare(network, 2, tuning)},
          notes_on(node, network),
          disturbance_of(node, network)};
}

}  // namespace isomer
