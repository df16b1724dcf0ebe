#include "mpi/info/hints.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <variant>

#include "mpi/info/info.hpp"
#include "settings/values.hpp"

#include <fmt/core.h>

namespace isomer::mpi {
namespace {

struct Hint {
  const char* key;
  std::variant<bool Hints::*, std::size_t Hints::*, std::string Hints::*> field;
  HintScope scope;
  bool may_change = false;  // after its object is made
};

constexpr auto hints_table = std::to_array<Hint>({
    {"mpi_assert_no_any_tag", &Hints::no_any_tag, HintScope::communicator, true},
    {"mpi_assert_no_any_source", &Hints::no_any_source, HintScope::communicator, true},
    {"mpi_assert_exact_length", &Hints::exact_length, HintScope::communicator, true},
    {"mpi_assert_allow_overtaking", &Hints::allow_overtaking, HintScope::communicator, true},
    {"mpi_assert_strict_persistent_collective_ordering",
     &Hints::strict_persistent_collective_ordering, HintScope::communicator, true},
    {"no_locks", &Hints::no_locks, HintScope::window, true},
    {"accumulate_ordering", &Hints::accumulate_ordering, HintScope::window, true},
    {"accumulate_ops", &Hints::accumulate_ops, HintScope::window, true},
    {"same_size", &Hints::same_size, HintScope::window, true},
    {"same_disp_unit", &Hints::same_disp_unit, HintScope::window, true},
    {"alloc_shared_noncontig", &Hints::alloc_shared_noncontig, HintScope::window},
    {"acc_single_intrinsic", &Hints::acc_single_intrinsic, HintScope::window},
    {"collective_buffering", &Hints::collective_buffering, HintScope::file, true},
    {"cb_buffer_size", &Hints::cb_buffer_size, HintScope::file, true},
    {"cb_nodes", &Hints::cb_nodes, HintScope::file, true},
    {"striping_unit", &Hints::striping_unit, HintScope::file, true},
    {"ind_rd_buffer_size", &Hints::ind_rd_buffer_size, HintScope::file, true},
    {"file_perm", &Hints::file_perm, HintScope::file},
    {"romio_cb_read", &Hints::romio_cb_read, HintScope::file, true},
    {"romio_cb_write", &Hints::romio_cb_write, HintScope::file, true},
    {"romio_ds_read", &Hints::romio_ds_read, HintScope::file, true},
    {"romio_ds_write", &Hints::romio_ds_write, HintScope::file, true},
    {"mpi_minimum_memory_alignment", &Hints::minimum_memory_alignment, HintScope::call},
    {hw_resource_type_key, &Hints::hw_resource_type, HintScope::call},
    {"mpi_pset_name", &Hints::pset_name, HintScope::call},
    {"host", &Hints::host, HintScope::call},
    {"wdir", &Hints::wdir, HintScope::call},
    {"path", &Hints::path, HintScope::call},
    {"timeout", &Hints::timeout, HintScope::call},
});

void parse_hint(std::string_view text, bool& value) { value = parse_switch(text).value_or(value); }
void parse_hint(std::string_view text, std::size_t& value) {
  value = parse_count(text).value_or(value);
}
void parse_hint(std::string_view text, std::string& value) { value = trimmed(text); }

void take_hint(Hints& hints, const Hint& hint, const Info& info) {
  if (const auto text = info.find(hint.key)) {
    std::visit([&](auto field) { parse_hint(*text, hints.*field); }, hint.field);
  }
}

}  // namespace

std::size_t Hints::alignment() const noexcept {
  return std::bit_ceil(std::clamp<std::size_t>(minimum_memory_alignment, 1, gibibyte));
}

Hints read_hints(MPI_Info info) {
  Hints hints;
  if (info == MPI_INFO_NULL) return hints;
  for (const Hint& hint : hints_table) take_hint(hints, hint, info_of(info));
  return hints;
}

void update_hints(Hints& hints, HintScope scope, MPI_Info info) {
  if (info == MPI_INFO_NULL) return;
  for (const Hint& hint : hints_table) {
    if (hint.scope == scope && hint.may_change) take_hint(hints, hint, info_of(info));
  }
}

std::vector<std::string> hints_outside(HintScope scope, MPI_Info info) {
  std::vector<std::string> keys;
  if (info == MPI_INFO_NULL) return keys;
  for (const auto& entry : info_of(info).entries()) {
    const auto is_it = [&](const Hint& hint) {
      return hint.scope == scope && entry.first == hint.key;
    };
    if (std::ranges::none_of(hints_table, is_it)) keys.push_back(entry.first);
  }
  return keys;
}

KeyValues::Entries hints_in_use(const Hints& hints, HintScope scope) {
  KeyValues::Entries entries{{"mpi_memory_alloc_kinds", memory_alloc_kinds}};
  for (const Hint& hint : hints_table) {
    if (hint.scope != scope) continue;
    entries.emplace_back(
        hint.key,
        std::visit([&](auto field) { return fmt::format("{}", hints.*field); }, hint.field));
  }
  return entries;
}

}  // namespace isomer::mpi
