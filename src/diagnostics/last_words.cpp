#include "diagnostics/last_words.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

#include <algorithm>
#include <chrono>
#include <climits>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "util/bytes.hpp"

namespace isomer {
namespace {

using namespace std::chrono_literals;

constexpr std::array crash_signals{SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};
constexpr std::array termination_signals{SIGTERM, SIGINT, SIGHUP, SIGXCPU};

constexpr std::chrono::seconds time_to_speak = 5s;

/// The first death on a node may make the launcher kill the rest at once. So a rank that has
/// nothing to say gives the others this long to begin.
constexpr auto time_to_begin_speaking = 100ms;

/// The first nodes speak for a job whose ranks all do the same. A crash on any other waits as long
/// as a launcher may take to end the job over theirs, and is told only if that does not happen.
constexpr int leading_nodes = 4;
constexpr auto time_for_leading_nodes = 3s;
constexpr std::uint32_t most_alike_on_a_leading_node = 4;

/// Text in place, which is cut off when it is full.
template <std::size_t Size>
class FixedText {
 public:
  template <class... Args>
  void add(fmt::format_string<Args...> text, Args&&... args) noexcept {
    char* const end = fmt::format_to_n(letters_.data() + size_, Size - 1 - size_, text,
                                       std::forward<Args>(args)...)
                          .out;
    size_ = static_cast<std::size_t>(end - letters_.data());
    *end = '\0';
  }

  const char* c_str() const noexcept { return letters_.data(); }
  std::string_view view() const noexcept { return {letters_.data(), size_}; }

 private:
  std::array<char, Size> letters_{};
  std::size_t size_ = 0;
};

constexpr int most_frames = 64;

struct Speech {
  const char* form = nullptr;
  FixedText<256> before;
  FixedText<512> after;
  FixedText<most_frames * 17 + 1> addresses;
  int frames = 0;
};

struct Speaker {
  pid_t process = 0;  // a forked child has the handlers, but is no rank
  int rank = 0;
  bool is_on_leading_node = false;
  std::array<char, PATH_MAX> oshrun{};
  const RankNotes* waits = nullptr;
  LastWordsTally own_tally{};
  std::atomic<LastWordsTally*> shared_tally{nullptr};
  std::atomic<bool> has_crashed{false};
  std::atomic<bool> has_got_termination{false};  // on any thread
  std::atomic<bool> is_dying{false};
  Speech speech;  // of the one thread that has set `is_dying`

  /// For a crash by an overflow of the stack. The program's handlers may come to run on it too.
  std::array<std::byte, 256 * kibibyte> stack{};
  std::atomic<bool> stack_is_lent{false};  // to one thread

  LastWordsTally& tally() noexcept {
    LastWordsTally* const shared = shared_tally;
    return shared != nullptr ? *shared : own_tally;
  }
} speaker;

using SignalHandler = void (*)(int, siginfo_t*, void*);

/// From the kernel, since ThreadSanitizer's `sigaction` hides its own handlers. Null is SIG_DFL.
SignalHandler handler_of(int number) noexcept {
  struct {
    SignalHandler handler;
    std::array<std::uint64_t, 3> flags_restorer_and_mask;
  } action{};
  syscall(SYS_rt_sigaction, number, nullptr, &action, sizeof(std::uint64_t));
  return action.handler;
}

/// As the program sees it.
bool is_handled_by(int number, SignalHandler handler) noexcept {
  struct sigaction action {};
  return sigaction(number, nullptr, &action) == 0 && action.sa_sigaction == handler;
}

/// Not if the program has saved our handler and put it back with `signal`: it then gets no context.
bool gets_context(int number, SignalHandler handler) noexcept {
  struct sigaction action {};
  return sigaction(number, nullptr, &action) == 0 && action.sa_sigaction == handler &&
         (action.sa_flags & SA_SIGINFO) != 0;
}

void set_handler_of(int number, SignalHandler handler) noexcept {
  struct sigaction action {};
  action.sa_sigaction = handler;
  action.sa_flags = handler != nullptr ? SA_SIGINFO | SA_ONSTACK | SA_RESTART : 0;
  if (handler != nullptr) sigfillset(&action.sa_mask);
  sigaction(number, &action, nullptr);
}

/// Also the child's handler of faults: if a damaged stack ends the unwinding, what it has is told.
[[noreturn]] void become_oshrun(int /*number*/, siginfo_t* /*info*/, void* /*context*/) noexcept {
  const Speech& speech = speaker.speech;
  close(STDIN_FILENO);
  open("/proc/self/maps", O_RDONLY);  // which goes on showing the rank's memory after `exec`
  execl(speaker.oshrun.data(), "oshrun", last_words::option, speech.form, speech.before.c_str(),
        speech.after.c_str(), speech.addresses.c_str(), nullptr);
  FixedText<sizeof speech.before + sizeof speech.after> line;
  line.add("{}{}\n", speech.before.view(), speech.after.view());
  [[maybe_unused]] const ssize_t written = write(STDERR_FILENO, line.c_str(), line.view().size());
  _exit(1);
}

_Unwind_Reason_Code note_frame(_Unwind_Context* frame, void* /*unused*/) {
  Speech& speech = speaker.speech;
  int was_interrupted = 0;
  const std::uintptr_t address = _Unwind_GetIPInfo(frame, &was_interrupted);
  if (speech.frames == 0 && was_interrupted == 0) return _URC_NO_REASON;  // the handler's own
  if (address != 0) speech.addresses.add("{:x} ", was_interrupted != 0 ? address : address - 1);
  return ++speech.frames == most_frames ? _URC_NORMAL_STOP : _URC_NO_REASON;
}

/// After a call through a wild pointer there is no code to unwind, so this steps back to the call.
void undo_wild_call(mcontext_t& registers, const void* fault) noexcept {
#if defined(__x86_64__)
  if (static_cast<std::uintptr_t>(registers.gregs[REG_RIP]) != address_of(fault)) return;
  registers.gregs[REG_RIP] = *reinterpret_cast<const greg_t*>(registers.gregs[REG_RSP]) - 1;
  registers.gregs[REG_RSP] += sizeof(greg_t);
#elif defined(__aarch64__)
  constexpr int link_register = 30;
  if (registers.pc == address_of(fault)) registers.pc = registers.regs[link_register] - 1;
#endif
}

struct Interruption {
  const siginfo_t& info;
  mcontext_t& registers;
};

[[noreturn, gnu::noinline]] void speak_as_child(const Interruption* stack) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  set_handler_of(SIGALRM, nullptr);
  alarm(time_to_speak.count());
  sigset_t taken;
  sigemptyset(&taken);
  for (const int number : {SIGSEGV, SIGBUS, SIGABRT}) {
    struct sigaction action {};  // with no mask, which oshrun would inherit
    action.sa_sigaction = become_oshrun;
    action.sa_flags = SA_SIGINFO;
    sigaction(number, &action, nullptr);
    sigaddset(&taken, number);
  }
  sigaddset(&taken, SIGALRM);
  sigprocmask(SIG_UNBLOCK, &taken, nullptr);
  if (stack != nullptr) {
    if (stack->info.si_signo == SIGSEGV && stack->info.si_code > 0)
      undo_wild_call(stack->registers, stack->info.si_addr);
    _Unwind_Backtrace(note_frame, nullptr);
  }
  become_oshrun(0, nullptr, nullptr);
}

/// With the frames of `stack`, if there is one. `vfork` runs no fork handlers and copies no memory.
[[gnu::noinline]] void speak(const Interruption* stack) noexcept {
  const pid_t child = vfork();
  if (child == 0) speak_as_child(stack);
  if (child > 0) TEMP_FAILURE_RETRY(waitpid(child, nullptr, 0));
}

Speech& begin_speech(const char* form, const char* verb, int number) noexcept {
  Speech& speech = speaker.speech = {};
  speech.form = form;
  speech.before.add("isomer: rank {}: {} SIG{}", speaker.rank, verb, sigabbrev_np(number));
  return speech;
}

/// Says whether `done()` came true in time.
template <class Done>
bool pause_until(Done done, std::chrono::milliseconds longest) noexcept {
  constexpr auto step = 5ms;
  for (; !done(); longest -= step) {
    if (longest <= 0ms) return false;
    poll(nullptr, 0, step.count());
  }
  return true;
}

bool is_told_to_end() noexcept {
  sigset_t pending;
  return speaker.has_got_termination ||
         (sigpending(&pending) == 0 && sigismember(&pending, SIGTERM) == 1);
}

void wait_for_speakers() noexcept {
  pause_until([] { return speaker.tally().speakers == 0; }, time_for_leading_nodes + time_to_speak);
}

/// The signal comes again when the handler returns, so a core dump shows the same signal, cause and
/// registers as without it.
void die_on_return(int number, siginfo_t* info) noexcept {
  set_handler_of(number, nullptr);
  if (info == nullptr || syscall(SYS_rt_tgsigqueueinfo, getpid(), gettid(), number, info) != 0)
    static_cast<void>(std::raise(number));
}

void tell_of_crash(const siginfo_t& info, ucontext_t& context) noexcept {
  if (!speaker.is_on_leading_node && pause_until(is_told_to_end, time_for_leading_nodes)) return;
  Speech& speech = begin_speech(last_words::backtrace, "crashed with", info.si_signo);
  const bool has_address = info.si_code > 0 && info.si_code != SI_KERNEL;
  if (has_address && (info.si_signo == SIGSEGV || info.si_signo == SIGBUS))
    speech.before.add(" at address {:#x}", address_of(info.si_addr));
  const mcontext_t registers = context.uc_mcontext;
  const Interruption stack{info, context.uc_mcontext};
  speak(&stack);
  context.uc_mcontext = registers;
}

void on_crash(int number, siginfo_t* info, void* context) {
  // A later handler that passes the signal on to this one has had its say, and may give no context.
  if (getpid() == speaker.process && gets_context(number, on_crash)) {
    speaker.has_crashed = true;
    LastWordsTally& tally = speaker.tally();
    tally.is_explained = true;
    ++tally.speakers;
    const bool speaks = tally.crashes++ == 0 && !speaker.is_dying.exchange(true);
    if (speaks) tell_of_crash(*info, *static_cast<ucontext_t*>(context));
    --tally.speakers;
    if (!speaks) {
      wait_for_speakers();
      pause_until(is_told_to_end, time_to_begin_speaking);  // so that the launcher names the other
    }
    return die_on_return(number, info);
  }
  die_on_return(number, nullptr);
}

template <std::size_t Size>
std::string_view text_in(const std::array<char, Size>& field) noexcept {
  return {field.data(), strnlen(field.data(), Size)};
}

/// Counts this rank among those that would say the like.
bool is_among_first(std::string_view call, std::uint64_t caller) noexcept {
  constexpr std::uint64_t same_in_every_process = 0xfff;  // code is loaded by whole pages
  auto& alike = speaker.tally().alike;
  const std::size_t hash = std::hash<std::string_view>()(call) + (caller & same_in_every_process);
  return alike[hash % alike.size()]++ <
         (speaker.is_on_leading_node ? most_alike_on_a_leading_node : 1);
}

void tell_of_wait(int number, const WaitNote::Content& wait) noexcept {
  constexpr std::uint32_t most_named = 4;
  Speech& speech = begin_speech(last_words::call, "ended by", number);
  speech.before.add(": {}{}", wait.is_polling ? "polling with " : "", text_in(wait.call));
  speech.addresses.add("{:x}", wait.caller - 1);
  if (wait.rank_count == 1) speech.after.add(" waits for rank");
  if (wait.rank_count > 1) speech.after.add(" waits for {}ranks", wait.needs_all ? "" : "any of ");
  for (std::uint32_t peer = 0; peer < std::min(wait.rank_count, most_named); ++peer)
    speech.after.add("{} {}", peer == 0 ? "" : ",", wait.ranks[peer]);
  if (wait.rank_count > most_named) speech.after.add(" and {} more", wait.rank_count - most_named);
  if (wait.what[0] != '\0')
    speech.after.add("{} {}", wait.rank_count == 0 ? " waits for" : ":", text_in(wait.what));
  speak(nullptr);
}

void tell_of_termination(const Interruption& stack) noexcept {
  const int number = stack.info.si_signo;
  // All are read first, since this thread's own note goes stale while it speaks of another's.
  static std::array<std::optional<WaitNote::Reading>, RankNotes::most_threads> waits;
  std::ranges::transform(speaker.waits->threads, waits.begin(), &WaitNote::read);
  bool is_waiting = false;
  for (const std::optional<WaitNote::Reading>& wait : waits) {
    if (!wait) continue;
    is_waiting = true;
    if (is_among_first(text_in(wait->content.call), wait->content.caller))
      tell_of_wait(number, wait->content);
  }
  if (is_waiting || !is_among_first("", 0)) return;
  begin_speech(last_words::running, "ended by", number).before.add(": running");
  speak(&stack);
}

void on_termination(int number, siginfo_t* info, void* context) {
  // A later handler that passes the signal on to this one decides whether the rank ends.
  if (!is_handled_by(number, on_termination)) return;
  if (getpid() == speaker.process && gets_context(number, on_termination)) {
    speaker.has_got_termination = true;
    LastWordsTally& tally = speaker.tally();
    // Without a shared tally, every rank would take itself for its node's first.
    if (!tally.is_explained && (speaker.is_on_leading_node || &tally != &speaker.own_tally)) {
      ++tally.speakers;
      if (!speaker.is_dying.exchange(true))
        tell_of_termination({*info, static_cast<ucontext_t*>(context)->uc_mcontext});
      --tally.speakers;
      pause_until([] { return false; }, time_to_begin_speaking);
    }
    wait_for_speakers();
  }
  die_on_return(number, nullptr);
}

/// While one thread tells of its crash, the others must not end the process as if all were well.
[[gnu::destructor]] void await_death_of_a_crashed_rank() noexcept {
  if (speaker.has_crashed && getpid() == speaker.process)
    pause_until([] { return false; }, 2 * (time_for_leading_nodes + time_to_speak));
}

void take_if_free(int number, SignalHandler handler) noexcept {
  if (handler_of(number) == nullptr) set_handler_of(number, handler);
}

}  // namespace

void prepare_last_words(const LastWordsPlan& plan) {
  // Valgrind prints a backtrace of its own, and takes a fault that is sent again for a bug in
  // itself.
  const char* const preloaded = std::getenv("LD_PRELOAD");
  if (preloaded != nullptr && std::strstr(preloaded, "vgpreload_core") != nullptr) return;
  speaker.process = getpid();
  speaker.rank = plan.rank;
  speaker.is_on_leading_node = plan.node < leading_nodes;
  plan.oshrun.copy(speaker.oshrun.data(), speaker.oshrun.size() - 1);
  speaker.shared_tally = plan.tally;
  for (const int number : crash_signals) take_if_free(number, on_crash);
  if (plan.waits != nullptr) {
    speaker.waits = plan.waits;
    for (const int number : termination_signals) take_if_free(number, on_termination);
  }
  stack_t stack{};
  sigaltstack(nullptr, &stack);
  if (!is_handled_by(SIGSEGV, on_crash) || (stack.ss_flags & SS_DISABLE) == 0 ||
      speaker.stack_is_lent.exchange(true))
    return;
  stack = {speaker.stack.data(), 0, speaker.stack.size()};
  sigaltstack(&stack, nullptr);
}

void forgo_last_words() noexcept {
  await_death_of_a_crashed_rank();
  for (int number = 1; number < SIGRTMIN; ++number) {
    if (is_handled_by(number, on_crash) || is_handled_by(number, on_termination))
      set_handler_of(number, nullptr);
  }
  speaker.shared_tally = nullptr;
  stack_t stack{};
  sigaltstack(nullptr, &stack);
  if (stack.ss_sp != speaker.stack.data()) return;
  stack.ss_flags = SS_DISABLE;
  if (sigaltstack(&stack, nullptr) == 0) speaker.stack_is_lent = false;
}

void expect_termination() noexcept { speaker.tally().is_explained = true; }

}  // namespace isomer
