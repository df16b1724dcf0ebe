#include <map>
#include <mutex>

#include "checks/leniency.hpp"
#include "mpi/calls/arguments.hpp"
#include "mpi/datatypes/predefined.hpp"
#include "mpi/operations/combiner.hpp"
#include "mpi/windows/delayed.hpp"
#include "mpi/windows/transfer.hpp"
#include "mpi_device/windows/operations.hpp"
#include "strict/enabled.hpp"
#include "util/small_array.hpp"

namespace isomer::mpi {
namespace {

using device::Update;

/// A longer update would hold its target's lock for too long, and goes in chunks.
constexpr std::size_t longest_plain_update = 64 * kibibyte;

/// For pair types with holes, whose reductions point into a `Combiner`.
[[gnu::noinline]] layout::Reduction lasting_reduction(MPI_Op op, MPI_Datatype type) {
  static std::mutex mutex;
  static auto* const combiners = new std::map<std::pair<MPI_Op, MPI_Datatype>, Combiner>;
  const std::lock_guard guard(mutex);
  return combiners->try_emplace({op, type}, op, type).first->second.reduction();
}

/// Accumulates, unlike collectives, may treat bytes as numbers.
[[gnu::noinline]] layout::Reduction reduction_of_bytes(MPI_Op op, layout::Operation builtin) {
  const auto kernel = find_predefined_type(MPI_UNSIGNED_CHAR)->kernel(builtin);
  if (kernel == nullptr) return lasting_reduction(op, MPI_BYTE);  // which fails
  checks::tolerate("an accumulate applies {} to MPI_BYTE: use MPI_UNSIGNED_CHAR",
                   predefined_name_of(op));
  return {kernel, 1};
}

[[gnu::always_inline]] inline layout::Reduction reduction_of(MPI_Op op,
                                                             const PredefinedType& type) {
  const auto builtin = builtin_of(op);
  if (!builtin) {
    user_operation_of(op);
    fail(MPI_ERR_OP, "operation {} is not predefined", static_cast<void*>(op));
  }
  const layout::Reduction::Kernel kernel = type.kernel(*builtin);
  if (kernel == nullptr && type.handle() == MPI_BYTE) return reduction_of_bytes(op, *builtin);
  if (kernel == nullptr || type.layout() != nullptr) return lasting_reduction(op, type.handle());
  return {kernel, type.size()};
}

struct Accumulation {
  Update update;
  layout::Reduction reduction{};
};

[[gnu::always_inline]] inline Accumulation accumulation_of(MPI_Op op, const PredefinedType& type,
                                                           bool fetches) {
  const auto size = static_cast<std::uint8_t>(type.size());
  if (op == MPI_REPLACE) return {{Update::Kind::replace, size}};
  if (op == MPI_NO_OP) {
    if (!fetches) fail(MPI_ERR_OP, "MPI_NO_OP is only for calls that fetch");
    return {{Update::Kind::read, size}};
  }
  return {{Update::Kind::reduce, size, static_cast<std::uint16_t>(address_of(op)),
           static_cast<std::uint16_t>(address_of(type.handle()))},
          reduction_of(op, type)};
}

const PredefinedType& basic_type_of(MPI_Datatype handle) {
  const Datatype& type = datatype_of(handle);
  if (type.basic_type() == nullptr) {
    fail(MPI_ERR_TYPE, "{} is not made of one predefined type", type.label());
  }
  return *type.basic_type();
}

void require_basic_type(const PredefinedType& wanted, MPI_Datatype handle, const char* role) {
  const PredefinedType& type = basic_type_of(handle);
  // Types with two names, such as MPI_INT and MPI_INT32_T, may be mixed.
  if (type.size() != wanted.size()) {
    fail(MPI_ERR_TYPE, "the {} is made of {}, but the target of {}", role, type.label(),
         wanted.label());
  }
}

[[gnu::always_inline]] inline bool try_accumulate_by_one_message(Window& window, OriginData origin,
                                                                 const OriginData* result,
                                                                 TargetData target, MPI_Op op) {
  const bool fetches = result != nullptr;
  std::size_t size = 0;
  symmetric::Place place{};
  if ((fetches && op != MPI_NO_OP && !is_same_plain_buffer(origin, target, size)) ||
      !is_one_message(window, fetches ? *result : origin, target, size, place)) {
    return false;
  }
  const Update update = accumulation_of(op, *find_predefined_type(target.type), fetches).update;
  device::update_by_message(
      window.memory, update, bytes_at(origin.address, update.operand_size(size)),
      fetches ? Bytes(Datatype::displaced(result->address, 0), size) : Bytes(), target.rank, place);
  return true;
}

/// These two return as `device::accumulate` does.
bool accumulate_now(device::Window& memory, const Accumulation& accumulation, const Access& access,
                    const layout::Buffer& operands) {
  const layout::Buffer& previous = access.result.buffer;
  return device::accumulate(memory, accumulation.update, accumulation.reduction, operands,
                            previous.size != 0 ? &previous : nullptr, access.target);
}

bool accumulate_or_delay(Window& window, const Accumulation& accumulation, const Access& access) {
  const bool is_delayed =
      strict::enabled &&
      try_delay(window, access,
                [&memory = window.memory, accumulation, access](const layout::Buffer& copy) {
                  accumulate_now(memory, accumulation, access, copy);
                });
  return is_delayed ? access.result.buffer.size != 0
                    : accumulate_now(window.memory, accumulation, access, access.source.buffer);
}

[[gnu::noinline]] bool accumulate_in_general(Window& window, OriginData origin,
                                             const OriginData* result, TargetData target, MPI_Op op,
                                             Form form) {
  const bool reads_only = op == MPI_NO_OP;
  const auto operands =
      reads_only ? layout::Buffer{} : buffer_of(origin.address, origin.count, origin.type);
  auto previous = result != nullptr ? buffer_of(result->address, result->count, result->type)
                                    : layout::Buffer{};
  auto to = checked_target(window, target);
  if (!to) return false;
  const std::size_t updated = reads_only ? to->size : fitting(operands.size, to->size, "target");
  if ((result != nullptr ? to->size : updated) == 0) return false;

  const PredefinedType& type = basic_type_of(target.type);
  if (operands.size != 0) require_basic_type(type, origin.type, "origin");
  const Accumulation accumulation = accumulation_of(op, type, result != nullptr);
  MPI_Datatype result_type = result != nullptr ? result->type : MPI_BYTE;
  bool is_pending = false;
  if (result != nullptr) {
    previous.size = fitting(to->size, previous.size, "result");
    require_basic_type(type, result->type, "result");
    // All of the target is fetched, even if only its start is updated. Accumulates keep their
    // order, so the start's values are then replaced by those that the update found.
    if (updated < to->size) {
      is_pending = accumulate_or_delay(
          window, accumulation_of(MPI_NO_OP, type, true),
          {Access::Kind::accumulate, form, *to, target.type, {}, {previous, result_type}});
    }
  }
  to->size = updated;
  if (result != nullptr) previous.size = updated;
  return accumulate_or_delay(window, accumulation,
                             {Access::Kind::accumulate,
                              form,
                              *to,
                              target.type,
                              {operands, origin.type},
                              {previous, result_type}}) ||
         is_pending;
}

[[gnu::always_inline]] inline bool try_accumulate_plainly(Window& window, OriginData origin,
                                                          const OriginData* result,
                                                          TargetData target, MPI_Op op) {
  const bool fetches = result != nullptr;
  std::size_t size = 0;
  std::byte* const mapped = try_map_plain(window, fetches ? *result : origin, target, size);
  if (mapped == nullptr || size > longest_plain_update ||
      (fetches && op != MPI_NO_OP && !is_same_plain_buffer(origin, target, size))) {
    return false;
  }
  const auto [update, reduction] = accumulation_of(op, *find_predefined_type(target.type), fetches);
  window.memory.updater(target.rank, update, reduction)
      .apply({mapped, size}, static_cast<const std::byte*>(origin.address),
             fetches ? Datatype::displaced(result->address, 0) : nullptr);
  return true;
}

}  // namespace

layout::Reduction reduction_for_accumulate(std::uint16_t operation, std::uint16_t type) {
  return reduction_of(reinterpret_cast<MPI_Op>(operation),
                      basic_type_of(slot_of(reinterpret_cast<MPI_Datatype>(type)) < datatype_slots
                                        ? reinterpret_cast<MPI_Datatype>(type)
                                        : MPI_DATATYPE_NULL));
}

bool accumulate(Window& window, OriginData origin, const OriginData* result, TargetData target,
                MPI_Op op, Form form) {
  if (try_accumulate_by_one_message(window, origin, result, target, op)) return result != nullptr;
  return !try_accumulate_plainly(window, origin, result, target, op) &&
         accumulate_in_general(window, origin, result, target, op, form);
}

void compare_and_swap(Window& window, const void* value, const void* expected, void* result,
                      TargetData target) {
  const PredefinedType* const type = find_predefined_type(target.type);
  // Of the predefined types, exactly those that the standard allows here have one of these.
  if (type == nullptr || (type->kernel(layout::Operation::bit_and) == nullptr &&
                          type->kernel(layout::Operation::logical_and) == nullptr)) {
    fail(MPI_ERR_TYPE, "{} is not an integer, logical or byte type",
         datatype_of(target.type).label());
  }
  const std::size_t size = type->size();
  const Scratch operands(2 * size);
  buffer_of(value, 1, target.type).pack(0, operands.bytes().first(size));
  buffer_of(expected, 1, target.type).pack(0, operands.bytes().last(size));
  const layout::Buffer previous = buffer_of(result, 1, target.type);
  if (const auto to = checked_target(window, target)) {
    const Update update{Update::Kind::compare_and_swap, static_cast<std::uint8_t>(size)};
    // The operands are a copy already, so there is no source of the program's to watch.
    accumulate_or_delay(window, {update},
                        {Access::Kind::accumulate,
                         Form::with_request,
                         *to,
                         target.type,
                         {layout::Buffer::of(operands.bytes())},
                         {previous}});
  }
}

}  // namespace isomer::mpi
