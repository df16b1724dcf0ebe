#include <shmem.h>
#include <shmemx.h>

#include <array>
#include <cstdint>

#include "mistakes.hpp"

namespace {

std::array<long, 8> source;
std::array<long, 8> dest;
std::array<long, SHMEM_SYNC_SIZE> sync_array;
std::uint64_t signal_word;

long* allocate_longs(std::size_t count) {
  return static_cast<long*>(shmem_malloc(count * sizeof(long)));
}

/// In the twin, a typed form meets the mem form.
void team_root(bool errs) {
  if (me == 2) {
    shmem_broadcastmem(SHMEM_TEAM_WORLD, dest.data(), source.data(), 16, errs ? 2 : 0);
  } else {
    shmem_long_broadcast(SHMEM_TEAM_WORLD, dest.data(), source.data(), 2, 0);
  }
}

void team_operation(bool errs) {
  (errs ? shmem_long_max_reduce : shmem_long_sum_reduce)(SHMEM_TEAM_WORLD, dest.data(),
                                                         source.data(), 2);
}

void active_set_size(bool errs) {
  if (me != 0)
    shmem_fcollect64(dest.data(), source.data(), errs ? 2 : 1, 1, 0, 2, sync_array.data());
}

void allocation_size(bool errs) { shmem_free(allocate_longs(errs ? 2 : 1)); }

void allocation_order(bool errs) {
  if (errs) shmem_barrier_all();
  shmem_free(allocate_longs(1));
}

void freed_blocks(bool errs) {
  long* const first = allocate_longs(1);
  long* const second = allocate_longs(1);
  shmem_free(errs ? second : first);
  shmem_free(errs ? first : second);
}

/// The block has room for more than was asked for.
template <class Access>
void on_three_longs(Access access) {
  long* const block = allocate_longs(3);
  if (me == 2) access(block);
  shmem_free(block);
}

void put_beyond(bool errs) {
  on_three_longs([errs](long* block) { shmem_long_put(block, source.data(), errs ? 4 : 3, 0); });
}

void strided_beyond(bool errs) {
  on_three_longs(
      [errs](long* block) { shmem_long_iget(dest.data(), block, 1, errs ? 3 : 2, 2, 0); });
}

void atomic_beyond(bool errs) {
  on_three_longs([errs](long* block) { shmem_long_atomic_inc(block + (errs ? 3 : 2), 2); });
}

void signal_beyond(bool errs) {
  on_three_longs([errs](long* block) {
    auto* const word = reinterpret_cast<std::uint64_t*>(block + (errs ? 3 : 2));
    shmem_long_put_signal(block, source.data(), 1, word, 1, SHMEM_SIGNAL_SET, 0);
  });
}

void shrunk_block(bool errs) {
  auto* const block = static_cast<long*>(shmem_realloc(allocate_longs(4), 2 * sizeof(long)));
  shmem_long_p(block + (errs ? 2 : 1), 1, 0);
  shmem_free(block);
}

void use_after_free(bool errs) {
  long* const block = allocate_longs(3);
  dest[0] = shmem_long_g(block, 0);
  shmem_free(block);
  if (errs) dest[0] = shmem_long_g(block, 0);
}

void private_source(bool errs) {
  std::array<long, 2> on_stack{};
  shmem_long_sum_reduce(SHMEM_TEAM_WORLD, dest.data(), errs ? on_stack.data() : source.data(), 2);
}

void other_dest(bool errs) {
  long* const block = allocate_longs(3);
  shmem_long_broadcast(SHMEM_TEAM_WORLD, block + (errs ? 1 : 0), source.data(), 2, 0);
  shmem_free(block);
}

void fcollect_beyond(bool errs) {
  long* const block = allocate_longs(3);
  shmem_long_fcollect(SHMEM_TEAM_WORLD, block, source.data(), errs ? 2 : 1);
  shmem_free(block);
}

/// A PE that gives nothing needs no source.
void collect_beyond(bool errs) {
  long* const block = allocate_longs(3);
  shmem_long_collect(SHMEM_TEAM_WORLD, block + (errs ? 1 : 0), me == 2 ? nullptr : source.data(),
                     me == 2 ? 0 : me + 1);
  shmem_free(block);
}

/// The twin's source ends with its last element, and not with a whole stride.
void alltoalls_beyond(bool errs) {
  long* const block = allocate_longs(5);
  shmem_long_alltoalls(SHMEM_TEAM_WORLD, dest.data(), block, 1, errs ? 3 : 2, 1);
  shmem_free(block);
}

void unmatched_at_pe(bool errs) {
  if (me == 2) shmemx_putmem_notify(dest.data(), source.data(), 8, 0, 5);
  if (errs) shmemx_getmem_notify(dest.data(), source.data(), 8, 0, 6);
  if (me == 0) shmemx_notify_wait(2, 5, 1, nullptr);
  shmem_barrier_all();
}

/// Padding follows the first, since the second is aligned.
struct alignas(32) Wide {
  std::array<long, 4> words;
};
[[gnu::section(".data.neighbours"), gnu::aligned(32)]] std::array<long, 3> counts;
[[gnu::section(".data.neighbours"), gnu::used]] Wide after_counts;

void variable_put(bool errs) { shmem_long_put(&counts[1], source.data(), errs ? 3 : 2, 0); }
void variable_get(bool errs) { shmem_long_get(dest.data(), counts.data(), errs ? 5 : 3, 0); }
void variable_atomic(bool errs) { shmem_long_atomic_inc(counts.data() + (errs ? 3 : 2), 0); }

void variable_signal(bool errs) {
  shmem_signal_add(reinterpret_cast<std::uint64_t*>(counts.data() + (errs ? 3 : 2)), 1, 0);
}

void variable_wait(bool errs) {
  shmem_long_wait_until_any(counts.data(), errs ? 4 : 3, nullptr, SHMEM_CMP_GE, 0);
}

// Symbols that say less than there is: a short alias of a table's start, one that hangs over its
// end, and a section of the program's own that holds two variables.
asm(R"(
  .pushsection .data
  .balign 8
  .type table_head, %object; .size table_head, 8
  .type whole_table, %object; .size whole_table, 24
  .type table_tail, %object; .size table_tail, 16
  table_head: whole_table: .zero 16
  table_tail: .zero 16
  .section own_entries, "aw"
  .balign 8
  .type first_entry, %object; .size first_entry, 8
  .type second_entry, %object; .size second_entry, 8
  first_entry: .zero 8
  second_entry: .zero 8
  .popsection
)");
extern "C" long whole_table[], first_entry[];

void variable_alias(bool errs) {
  shmem_long_get(dest.data(), first_entry, 2, 0);
  shmem_long_get(dest.data(), whole_table, errs ? 5 : 4, 0);
}

void put_source(bool errs) {
  shmem_long_put_nbi(dest.data(), source.data(), 2, 0);
  errs ? shmem_fence() : shmem_quiet();
  ++source[1];
  shmem_barrier_all();
}

void signal_source(bool errs) {
  shmem_ctx_t context = SHMEM_CTX_INVALID;
  shmem_ctx_create(0, &context);
  shmem_ctx_long_put_signal_nbi(context, dest.data(), source.data(), 2, &signal_word, 1,
                                SHMEM_SIGNAL_ADD, 1);
  const int completed = errs ? 0 : 1;
  shmem_ctx_pe_quiet(context, &completed, 1);
  ++source[1];
  shmem_ctx_quiet(context);
  shmem_ctx_destroy(context);
}

}  // namespace

Scenarios shmem_scenarios() {
  return {
      {"team_root", team_root},
      {"team_operation", team_operation},
      {"active_set_size", active_set_size},
      {"allocation_size", allocation_size},
      {"allocation_order", allocation_order},
      {"freed_blocks", freed_blocks},
      {"put_beyond", put_beyond},
      {"strided_beyond", strided_beyond},
      {"atomic_beyond", atomic_beyond},
      {"signal_beyond", signal_beyond},
      {"shrunk_block", shrunk_block},
      {"use_after_free", use_after_free},
      {"private_source", private_source},
      {"other_dest", other_dest},
      {"fcollect_beyond", fcollect_beyond},
      {"collect_beyond", collect_beyond},
      {"alltoalls_beyond", alltoalls_beyond},
      {"unmatched_at_pe", unmatched_at_pe},
      {"variable_put", variable_put},
      {"variable_get", variable_get},
      {"variable_atomic", variable_atomic},
      {"variable_signal", variable_signal},
      {"variable_wait", variable_wait},
      {"variable_alias", variable_alias},
      {"put_source", put_source},
      {"signal_source", signal_source},
  };
}
