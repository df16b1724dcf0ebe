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
#include <fstream>
#include <map>

#include "platform/process.hpp"
#include "settings/values.hpp"
#include "util/bytes.hpp"

namespace isomer::oshrun {
namespace {

/// Two pipes and a socket for each rank, and the launcher's own.
rlim_t descriptors_for(int ranks) { return 3 * static_cast<rlim_t>(ranks) + 32; }

std::vector<cpu_set_t> mask_of(const Processors& processors) {
  if (processors.empty()) return {};
  std::vector<cpu_set_t> mask(processors.back() / CPU_SETSIZE + 1);
  for (const unsigned id : processors) CPU_SET(id % CPU_SETSIZE, &mask[id / CPU_SETSIZE]);
  return mask;
}

/// A launch in the form that the system calls take.
struct Image {
  /// Allocates nothing. It returns only if it fails, with the errno.
  [[gnu::no_sanitize_address]] int run() const {
    // Where binding is forbidden, an unbound rank is better than none.
    if (!mask.empty()) sched_setaffinity(0, mask.size() * sizeof(cpu_set_t), mask.data());
    if (!launch.folder.empty() && chdir(launch.folder.c_str()) != 0) return errno;
    const char* const file = launch.file.empty() ? arguments[0] : launch.file.c_str();
    execvpe(file, arguments.data(), environment.data());
    if (errno == ENOENT && std::strchr(file, '/') == nullptr) {
      execve(file, arguments.data(), environment.data());  // as ./name
    }
    return errno;
  }

  const Launch& launch;
  std::vector<char*> arguments = pointers_to(launch.command);
  std::vector<char*> environment = pointers_to(launch.environment);
  std::vector<cpu_set_t> mask = mask_of(launch.processors);
};

struct Child {
  Image image;
  const Inheritance& inheritance;
  pid_t launcher;
  int error = 0;
};

/// Runs in the launcher's memory while the launcher waits, so it makes system calls and no more.
/// AddressSanitizer does not know its stack.
[[gnu::no_sanitize_address]] int become_rank(void* argument) {
  Child& child = *static_cast<Child*>(argument);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != child.launcher) _exit(1);
  for (int stream = 0; stream < 3; ++stream) dup2(child.image.launch.streams[stream], stream);
  // PMIx leaves its sockets to earlier ranks open across exec.
  close_range(3, ~0U, CLOSE_RANGE_CLOEXEC);
  for (const int descriptor : child.inheritance.open_descriptors) fcntl(descriptor, F_SETFD, 0);
  setrlimit(RLIMIT_NOFILE, &child.inheritance.descriptor_limit);
  sigprocmask(SIG_SETMASK, &child.inheritance.signal_mask, nullptr);
  child.error = child.image.run();
  _exit(1);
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
  for (const int number :
       {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGPIPE, SIGXFSZ, SIGTSTP, SIGCONT}) {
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
    return CaughtSignal{number,
                        signal.ssi_code == SI_KERNEL && number != SIGHUP && number != SIGCONT};
  }
  return std::nullopt;
}

void restore_signals(const Inheritance& inheritance) {
  for (const int number : {SIGPIPE, SIGXFSZ}) static_cast<void>(std::signal(number, SIG_IGN));
  sigprocmask(SIG_SETMASK, &inheritance.signal_mask, nullptr);
}

pid_t start_process(const Launch& launch, const Inheritance& inheritance) {
  Child child{{launch}, inheritance, getpid()};
  // execvpe keeps a path and a copy of the argument list on the stack.
  const std::size_t stack_size =
      round_up(64 * kibibyte + child.image.arguments.size() * sizeof(char*), 64);
  const auto stack = std::make_unique_for_overwrite<std::byte[]>(stack_size);
  const pid_t process =
      clone(become_rank, stack.get() + stack_size, CLONE_VM | CLONE_VFORK | SIGCHLD, &child);
  if (process < 0) fail_system_call("start a process (see ulimit -u)");
  if (child.error != 0) throw CannotRun(launch.command[0], child.error);
  return process;
}

void replace_process(const Launch& launch) {
  throw CannotRun(launch.command[0], Image{launch}.run());
}

void suspend_after(const std::function<void()>& pass_on) {
  // The signal stays pending while it is blocked, so a SIGCONT that comes meanwhile cancels it.
  static_cast<void>(std::raise(SIGTSTP));
  pass_on();
  sigset_t stop;
  sigemptyset(&stop);
  sigaddset(&stop, SIGTSTP);
  pthread_sigmask(SIG_UNBLOCK, &stop, nullptr);
  pthread_sigmask(SIG_BLOCK, &stop, nullptr);
}

void signal_descendants(int number) {
  std::multimap<pid_t, pid_t> children;
  for (const pid_t process : numbers_in("/proc")) children.emplace(parent_of(process), process);
  for (std::vector<pid_t> family = list_children(); !family.empty();) {
    const pid_t process = family.back();
    family.pop_back();
    kill(process, number);
    while (const auto child = children.extract(process)) family.push_back(child.mapped());
  }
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
