// Put, get and put-with-signal on any memory that a process has exposed: its heap and static data,
// a window, a lane, or a buffer that it has offered. OpenSHMEM and the MPI device both stand on
// these.
//
// Where the memory is mapped, they inline to loads and stores. Otherwise they take the kernel's
// copy or a `Context`.
#pragma once

#include <atomic>
#include <optional>

#include "diagnostics/statistics.hpp"
#include "rma/context.hpp"
#include "transport/shm/stores.hpp"

namespace isomer::rma {

/// Where another process's memory lies in this one's address space.
struct Mapped {
  void* address;
};

[[gnu::always_inline]] inline void put(Mapped to, ConstBytes data) noexcept {
  copy_bytes(to.address, data);
}

/// Ends a get that was made by loads. Acquire: a program that gets a flag and then the data must
/// not have those loads reordered, which AArch64 would do. On x86-64 it is no instruction.
[[gnu::always_inline]] inline void finish_loads() noexcept {
  std::atomic_thread_fence(std::memory_order_acquire);
}

[[gnu::always_inline]] inline void get(Bytes into, Mapped from) noexcept {
  copy_bytes(into.data(), from.address, into.size());
  finish_loads();
}

/// A put of any layout that `reader` is about to read, and so may be worth streaming.
[[gnu::always_inline]] inline void put_for(ProcessId reader, Mapped to,
                                           const layout::Buffer& data) noexcept {
  transport::write_for(reader, data, 0, bytes_at(to.address, data.size));
}

/// Sets a mapped signal. Release: whoever sees it with an acquiring load sees our earlier puts, and
/// knows that we have finished our earlier reads.
template <class Word>
[[gnu::always_inline]] inline void signal(std::atomic<Word>& word, Word value) noexcept {
  word.store(value, std::memory_order_release);
}

/// Puts one mapped object, and then sets a signal. The object is stored from registers, field by
/// field: a reader that polls the line would take it back during any pause.
template <class Object, class Word>
[[gnu::always_inline]] inline void put_signal(Object& to, Object object, std::atomic<Word>& word,
                                              Word value) noexcept {
  to = object;
  signal(word, value);
}

/// Memory that may or may not be mapped.
struct Target : Remote {
  std::byte* mapped = nullptr;
  std::uint64_t address = 0;  // in its own process, if the kernel may be asked to reach it
};

/// Fills `into` without the target's help, by loads or through the kernel, and says which. Nothing
/// if neither reaches it. It takes no lock.
std::optional<statistics::Path> try_get_alone(const layout::Buffer& into, const Target& from);

/// These say which way they took. Messages and RDMA are outstanding on `context`.
statistics::Path put(Context& context, const Target& to, ConstBytes data, Next next);
statistics::Path get(Context& context, Bytes into, const Target& from, Next next);

/// Counts an operation that has been checked, if counting is on.
inline void count_access(statistics::Kind kind, ProcessId process, std::size_t size,
                         statistics::Path path) noexcept {
  if (!statistics::is_on()) return;
  statistics::count(kind, process, size);
  statistics::count(path, size);
}

}  // namespace isomer::rma
