// Whether the node can hold what its ranks ask for. Segments are sparse, so a request always seems
// to succeed, and the kernel would kill a rank much later, when the pages are touched.
//
// Each rank notes in its arena how much MPI has granted it. All heaps hold the same blocks, so each
// rank knows the others'. A request is refused if all that together exceeds a `MemoryLimit`.
#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

namespace isomer::budget {

/// One rank's, in shared memory. All zeros is its first state.
struct Account {
  std::atomic<std::size_t> granted;
  std::atomic<std::size_t> from_malloc;
  std::array<std::uint64_t, 7> cgroups;  // that limit it; written before any peer can read them
};

/// For the arena. `account_of` takes a rank on this node, and must work for this rank from
/// `open_account` on, which comes before any peer has mapped the arena.
void open(Account* (*account_of)(int rank));
void open_account();
void close() noexcept;

/// The freed memory that each of this rank's pools may keep.
std::size_t most_spare_bytes();

/// For memory that is not counted, since it may be sparse: how much of it this rank can afford to
/// have filled. It is half of an even share, which leaves room for a forked child's copy.
std::size_t most_uncounted_bytes() noexcept;

/// Whether the kernel refuses private memory that it could not provide.
bool is_accounting_strict() noexcept;

/// Why this node's heaps cannot each grow by `size`; nothing if they can.
std::optional<std::string> objection_to_heaps(std::size_t size);
void note_heap(std::size_t bytes_in_use) noexcept;

/// Like private memory, `malloc`'s shared blocks count only as their pages leave less free. They
/// are noted so that those pages are not taken for the granted ones.
void note_malloc(std::size_t bytes_in_use) noexcept;

/// Memory of this rank's that counts for as long as the object lives.
class Grant {
 public:
  /// Fails with the reason if there is not that much.
  explicit Grant(std::size_t size);
  Grant(const Grant&) = delete;
  Grant& operator=(const Grant&) = delete;
  ~Grant();

 private:
  std::size_t size_ = 0;
};

}  // namespace isomer::budget
