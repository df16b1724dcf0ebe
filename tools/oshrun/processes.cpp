#include "processes.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "settings/values.hpp"
#include "util/bytes.hpp"

namespace isomer::oshrun {
namespace {

/// Two pipes and a socket for each rank, and the launcher's own.
rlim_t descriptors_for(int ranks) { return 3 * static_cast<rlim_t>(ranks) + 32; }

struct Child {
  const Launch& launch;
  const Inheritance& inheritance;
  std::vector<char*> arguments;
  std::vector<char*> environment;
  std::vector<cpu_set_t> mask;
  pid_t launcher;
  int error = 0;
};

/// Runs in the launcher's memory while the launcher waits, so it makes system calls and no more.
/// AddressSanitizer does not know its stack.
[[gnu::no_sanitize_address]] int become_rank(void* argument) {
  Child& child = *static_cast<Child*>(argument);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != child.launcher) _exit(1);
  for (int stream = 0; stream < 3; ++stream) dup2(child.launch.streams[stream], stream);
  // PMIx leaves its sockets to earlier ranks open across exec.
  close_range(3, ~0U, CLOSE_RANGE_CLOEXEC);
  for (const int descriptor : child.inheritance.open_descriptors) fcntl(descriptor, F_SETFD, 0);
  // Where binding is forbidden, an unbound rank is better than none.
  if (!child.mask.empty())
    sched_setaffinity(0, child.mask.size() * sizeof(cpu_set_t), child.mask.data());
  setrlimit(RLIMIT_NOFILE, &child.inheritance.descriptor_limit);
  sigprocmask(SIG_SETMASK, &child.inheritance.signal_mask, nullptr);
  if (!child.launch.folder.empty() && chdir(child.launch.folder.c_str()) != 0) {
    child.error = errno;
    _exit(1);
  }
  execvpe(child.arguments[0], child.arguments.data(), child.environment.data());
  if (errno == ENOENT && std::strchr(child.arguments[0], '/') == nullptr) {
    execve(child.arguments[0], child.arguments.data(), child.environment.data());  // as ./name
  }
  child.error = errno;
  _exit(1);
}

std::vector<cpu_set_t> mask_of(const Processors& processors) {
  if (processors.empty()) return {};
  std::vector<cpu_set_t> mask(processors.back() / CPU_SETSIZE + 1);
  for (const unsigned id : processors) CPU_SET(id % CPU_SETSIZE, &mask[id / CPU_SETSIZE]);
  return mask;
}

std::vector<int> numbers_in(const char* path) {
  std::vector<int> numbers;
  DIR* const folder = opendir(path);
  if (folder == nullptr) return numbers;
  while (const dirent* const entry = readdir(folder)) {
    if (const auto number = parse_count(entry->d_name))
      numbers.push_back(static_cast<int>(*number));
  }
  closedir(folder);
  return numbers;
}

/// Only a parent may wait for a process, which tells our children from all others.
std::vector<pid_t> list_children() {
  std::vector<pid_t> processes = numbers_in("/proc");
  std::erase_if(processes, [](pid_t process) {
    siginfo_t state{};
    return waitid(P_PID, process, &state, WEXITED | WNOHANG | WNOWAIT) != 0;
  });
  return processes;
}

/// SIGPIPE and SIGXFSZ are among them so that a write fails instead, and says why.
sigset_t watched_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  for (const int number : {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGPIPE, SIGXFSZ}) {
    struct sigaction action {};
    sigaction(number, nullptr, &action);
    if (action.sa_handler != SIG_IGN) sigaddset(&signals, number);  // as under nohup
  }
  return signals;
}

}  // namespace

Inheritance prepare_to_launch(int ranks) {
  Inheritance inheritance{};
  inheritance.open_descriptors = numbers_in("/proc/self/fd");
  std::erase_if(inheritance.open_descriptors,
                [](int number) { return fcntl(number, F_GETFD) != 0; });

  getrlimit(RLIMIT_NOFILE, &inheritance.descriptor_limit);
  const rlim_t limit = inheritance.descriptor_limit.rlim_max;
  if (limit < descriptors_for(ranks)) {
    fail("{} ranks need {} descriptors, but the limit is {} (see ulimit -n)", ranks,
         descriptors_for(ranks), limit);
  }
  const rlimit raised{limit, limit};
  setrlimit(RLIMIT_NOFILE, &raised);

  static_cast<void>(std::signal(SIGCHLD, SIG_DFL));  // if it is ignored, no status is kept
  const sigset_t signals = watched_signals();
  sigprocmask(SIG_BLOCK, &signals, &inheritance.signal_mask);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  return inheritance;
}

Descriptor watch_signals() {
  const sigset_t signals = watched_signals();
  Descriptor watched(signalfd(-1, &signals, SFD_CLOEXEC | SFD_NONBLOCK));
  if (!watched) fail_system_call("watch for signals");
  return watched;
}

std::optional<CaughtSignal> next_signal(const Descriptor& signals) {
  signalfd_siginfo signal{};
  while (read(signals.get(), &signal, sizeof signal) > 0) {
    const auto number = static_cast<int>(signal.ssi_signo);
    if (number == SIGCHLD || number == SIGPIPE || number == SIGXFSZ) continue;
    return CaughtSignal{number, signal.ssi_code == SI_KERNEL && number != SIGHUP};
  }
  return std::nullopt;
}

void restore_signals(const Inheritance& inheritance) {
  for (const int number : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(number, SIG_IGN));
  sigprocmask(SIG_SETMASK, &inheritance.signal_mask, nullptr);
}

pid_t start_process(const Launch& launch, const Inheritance& inheritance) {
  Child child{launch,
              inheritance,
              pointers_to(launch.command),
              pointers_to(launch.environment),
              mask_of(launch.processors),
              getpid()};
  // execvpe keeps a path and a copy of the argument list on the stack.
  const std::size_t stack_size =
      round_up(64 * kibibyte + child.arguments.size() * sizeof(char*), 64);
  const auto stack = std::make_unique_for_overwrite<std::byte[]>(stack_size);
  const pid_t process =
      clone(become_rank, stack.get() + stack_size, CLONE_VM | CLONE_VFORK | SIGCHLD, &child);
  if (process < 0) fail_system_call("start a process (see ulimit -u)");
  if (child.error != 0) throw CannotRun(launch.command[0], child.error);
  return process;
}

void kill_descendants() {
  // Each round makes orphans of the next generation, which the launcher adopts.
  for (auto children = list_children(); !children.empty(); children = list_children()) {
    std::erase_if(children, [](pid_t child) { return kill(child, SIGKILL) != 0; });
    if (children.empty()) return;
    for (const pid_t child : children) waitpid(child, nullptr, 0);
  }
}

}  // namespace isomer::oshrun
