#include "symmetric_heap/budget.hpp"

#include <algorithm>
#include <mutex>
#include <span>
#include <vector>

#include "job/job.hpp"
#include "platform/memory_limits.hpp"
#include "util/bytes.hpp"
#include "util/error.hpp"

namespace isomer::budget {
namespace {

/// This share of a limit is never granted. It covers page tables and the pools' spare memory.
constexpr std::size_t margin_divisor = 32;
constexpr std::size_t most_spare_bytes_anywhere = 64 * mebibyte;

/// Reading the limits takes a while, so a rank may grow by this much between readings.
constexpr std::size_t unchecked_growth = mebibyte;

struct Books {
  Account* (*account_of)(int rank);
  Account* own = nullptr;
  std::vector<MemoryLimit> limits = memory_limits();
  std::vector<std::size_t> shared_at_start{};  // by limit
  std::size_t most_spare = 0;
  std::size_t even_share = 0;  // of the tightest limit

  std::mutex mutex{};
  std::size_t heap = 0;
  std::size_t approved = unchecked_growth;  // for this rank's heap and grants together
};

Books* books = nullptr;  // never destroyed by `exit`

/// Simulated nodes share one machine.
std::size_t nodes_on_machine() noexcept {
  return job::nodes_are_simulated() ? static_cast<std::size_t>(job::node_count()) : 1;
}

/// Adds up `bytes_in` for the accounts of the ranks under `limit`.
std::size_t sum_under(const MemoryLimit& limit, auto bytes_in) {
  std::size_t sum = 0;
  for (const int rank : job::local_ranks()) {
    const Account* const known = books->account_of(rank);
    if (known == nullptr) continue;  // it has yet to start a session with us
    const Account& account = *known;
    if (limit.cgroup != 0 && std::ranges::count(account.cgroups, limit.cgroup) == 0) continue;
    sum += bytes_in(account);
  }
  return sum;
}

/// What the ranks under `limit` hold if each has a heap of `heap` bytes.
std::size_t held_under(const MemoryLimit& limit, std::size_t heap) {
  // Sequentially consistent: of two ranks that ask at once, at least one sees the other's request.
  return sum_under(limit, [&](const Account& account) {
    return account.granted.load() + heap * nodes_on_machine();
  });
}

/// Under the mutex, with the `new_grant` already in this rank's account.
std::optional<std::string> objection_to(std::size_t heap, std::size_t new_grant) {
  const std::size_t own = heap + books->own->granted;
  if (own <= books->approved) return std::nullopt;
  for (std::size_t index = 0; index < books->limits.size(); ++index) {
    const MemoryLimit& limit = books->limits[index];
    const std::size_t held = held_under(limit, heap);
    const auto [free, shared] = limit.read();
    const std::size_t not_granted =
        books->shared_at_start[index] +
        sum_under(limit, [](const Account& account) { return account.from_malloc.load(); });
    // The pages that our ranks have touched are no longer free, but must not count twice. Other
    // shared memory may have grown too, so they are at most what was held before this request.
    const std::size_t touched = std::min(shared - std::min(shared, not_granted),
                                         held_under(limit, books->heap) - new_grant);
    const std::size_t room =
        free + touched - std::min(free + touched, limit.total / margin_divisor);
    if (held > room) {
      return fmt::format("with it the ranks here would hold {} bytes, but {} has room for {}", held,
                         limit.name, room);
    }
  }
  books->approved = own + unchecked_growth;
  return std::nullopt;
}

/// Under the mutex. Beyond its spare memory, what this rank has freed may have gone to others.
void note_shrinking() noexcept {
  books->approved =
      std::min(books->approved, books->heap + books->own->granted + books->most_spare);
}

/// Keeps the sums from overflowing.
std::optional<std::string> objection_to_size(std::size_t size) {
  constexpr std::size_t beyond_any_node = std::size_t{1} << 48;
  return size < beyond_any_node ? std::nullopt
                                : std::optional<std::string>("no node has that much");
}

}  // namespace

void open(Account* (*account_of)(int rank)) {
  books = new Books{account_of};
  const std::vector<MemoryLimit>& limits = books->limits;
  for (const MemoryLimit& limit : limits) books->shared_at_start.push_back(limit.read().shared);

  constexpr std::size_t pools_of_a_rank = 2;
  const std::size_t ranks = job::local_ranks().size() * nodes_on_machine();
  books->even_share = std::ranges::min(limits, {}, &MemoryLimit::total).total / ranks;
  books->most_spare =
      std::min(books->even_share / margin_divisor / pools_of_a_rank, most_spare_bytes_anywhere);
}

void open_account() {
  books->own = books->account_of(job::rank());
  auto& cgroups = books->own->cgroups;
  const std::span limits(books->limits.data(), std::min(books->limits.size(), cgroups.size()));
  std::ranges::transform(limits, cgroups.begin(), &MemoryLimit::cgroup);
}

void close() noexcept { delete std::exchange(books, nullptr); }

std::size_t most_spare_bytes() { return books->most_spare; }

std::size_t most_uncounted_bytes() noexcept { return books->even_share / 2; }

bool is_accounting_strict() noexcept {
  return std::ranges::count(books->limits, MemoryLimit::Kind::commitment, &MemoryLimit::kind) != 0;
}

std::optional<std::string> objection_to_heaps(std::size_t size) {
  if (auto objection = objection_to_size(size)) return objection;
  const std::lock_guard guard(books->mutex);
  return objection_to(books->heap + size, 0);
}

void note_heap(std::size_t bytes_in_use) noexcept {
  const std::lock_guard guard(books->mutex);
  books->heap = bytes_in_use;
  note_shrinking();
}

void note_malloc(std::size_t bytes_in_use) noexcept { books->own->from_malloc = bytes_in_use; }

Grant::Grant(std::size_t size) {
  std::optional<std::string> objection = objection_to_size(size);
  if (!objection && !job::is_forked_child()) {
    const std::lock_guard guard(books->mutex);
    books->own->granted += size;
    objection = objection_to(books->heap, size);
    objection ? void(books->own->granted -= size) : void(size_ = size);
  }
  if (objection) fail("there is no room for {} bytes: {}", size, *objection);
}

Grant::~Grant() {
  if (size_ == 0 || job::is_forked_child()) return;
  const std::lock_guard guard(books->mutex);
  books->own->granted -= size_;
  note_shrinking();
}

}  // namespace isomer::budget
