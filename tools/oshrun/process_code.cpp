#include "process_code.hpp"

#include <elfutils/libdwfl.h>
#include <sys/ptrace.h>

#include <chrono>
#include <csignal>
#include <future>
#include <new>
#include <thread>

namespace isomer::oshrun {
namespace {

using namespace std::chrono_literals;

/// A process that waits for a disk does not stop until that has answered.
constexpr auto time_to_stop = 1s;
constexpr auto time_to_unwind_all = 3s;

constexpr std::size_t deepest_stack = 64;

Dwfl* begin_session() {
  // Unwinding needs no separate debug files.
  static const Dwfl_Callbacks finders{dwfl_linux_proc_find_elf, [](auto...) { return -1; }, nullptr,
                                      nullptr};
  Dwfl* const session = dwfl_begin(&finders);
  if (session == nullptr) throw std::bad_alloc();
  return session;
}

/// It does not call `wait`, which could take an exit from the supervisor.
bool stops_by(pid_t process, std::chrono::steady_clock::time_point deadline) {
  siginfo_t cause{};
  while (ptrace(PTRACE_GETSIGINFO, process, nullptr, &cause) != 0) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(1ms);
  }
  return true;
}

std::vector<Stack> trace_all(const std::vector<pid_t>& processes) {
  std::vector<bool> is_seized;
  is_seized.reserve(processes.size());
  for (const pid_t process : processes) {
    is_seized.push_back(process != 0 && ptrace(PTRACE_SEIZE, process, nullptr, nullptr) == 0 &&
                        ptrace(PTRACE_INTERRUPT, process, nullptr, nullptr) == 0);
  }
  const auto start = std::chrono::steady_clock::now();
  std::vector<Stack> stacks(processes.size());
  for (std::size_t index = 0; index < processes.size(); ++index) {
    if (std::chrono::steady_clock::now() > start + time_to_unwind_all) break;
    const pid_t process = processes[index];
    if (is_seized[index] && stops_by(process, start + time_to_stop))
      stacks[index] = ProcessCode(process).unwind(process);
  }
  return stacks;
}

}  // namespace

ProcessCode::ProcessCode() : session_(begin_session(), dwfl_end) {}

ProcessCode::ProcessCode(pid_t process) : ProcessCode() {
  dwfl_linux_proc_report(session_.get(), process);
  dwfl_report_end(session_.get(), nullptr, nullptr);
}

ProcessCode::ProcessCode(std::FILE* maps) : ProcessCode() {
  dwfl_linux_proc_maps_report(session_.get(), maps);
  dwfl_report_end(session_.get(), nullptr, nullptr);
}

CodeAddress ProcessCode::locate(std::uint64_t address) const {
  Dwfl_Module* const module = dwfl_addrmodule(session_.get(), address);
  Dwarf_Addr bias = 0;
  if (module == nullptr || dwfl_module_getelf(module, &bias) == nullptr) return {"", address};
  return {dwfl_module_info(module, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr),
          address - bias};
}

Stack ProcessCode::unwind(pid_t process) const {
  if (dwfl_linux_proc_attach(session_.get(), process, true) != 0) return {};
  std::vector<std::uint64_t> addresses;
  addresses.reserve(deepest_stack);
  const auto visit = [](Dwfl_Frame* frame, void* result) -> int {
    auto& found = *static_cast<std::vector<std::uint64_t>*>(result);
    Dwarf_Addr address = 0;
    bool was_interrupted = false;
    if (!dwfl_frame_pc(frame, &address, &was_interrupted)) return DWARF_CB_ABORT;
    found.push_back(was_interrupted ? address : address - 1);
    return found.size() == deepest_stack ? DWARF_CB_ABORT : DWARF_CB_OK;
  };
  dwfl_getthread_frames(session_.get(), process, visit, &addresses);
  Stack stack;
  for (const std::uint64_t address : addresses) stack.push_back(locate(address));
  return stack;
}

// The end of the tracing thread lets every process go, also one that never stopped.
std::vector<Stack> stacks_of(const std::vector<pid_t>& processes) try {
  if (processes.empty()) return {};
  return std::async(std::launch::async, trace_all, processes).get();
} catch (const std::system_error&) {  // no thread could be started
  return std::vector<Stack>(processes.size());
}

}  // namespace isomer::oshrun
