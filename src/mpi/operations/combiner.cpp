#include "mpi/operations/combiner.hpp"

#include <algorithm>
#include <cstdlib>

#include "mpi/datatypes/derived.hpp"
#include "mpi/errors/failure.hpp"
#include "util/small_array.hpp"

namespace isomer::mpi {
namespace {

constexpr std::size_t scalar_alignment = alignof(std::max_align_t);

/// Elements are unpacked about this many bytes at a time, which stay in the first-level cache.
constexpr std::size_t batch_bytes = 8 * kibibyte;

/// Room for `count` elements as they lie in memory. Extents may be negative.
class Unpacked {
 public:
  Unpacked(const Shape& shape, std::size_t count)
      : Unpacked(shape, static_cast<MPI_Count>(count - 1) * shape.extent) {}

  std::byte* address() const noexcept { return Datatype::displaced(room_.data(), -first_); }

 private:
  Unpacked(const Shape& shape, MPI_Count last)
      : first_(
            (std::min(shape.true_lower_bound, shape.lower_bound) + std::min<MPI_Count>(last, 0)) &
            -static_cast<MPI_Count>(scalar_alignment)),
        room_(static_cast<std::size_t>(std::max<MPI_Count>(last, 0) + end_of(shape) - first_)) {}

  /// Functions that copy whole structs touch the padding as well.
  static MPI_Count end_of(const Shape& shape) noexcept {
    return std::max(shape.true_lower_bound + shape.true_extent, shape.lower_bound + shape.extent);
  }

  MPI_Count first_;
  Scratch room_;
};

/// No element needs more alignment than the largest power of two in its size.
bool suits_elements(const void* address, std::size_t size) noexcept {
  const std::size_t sizes = size | scalar_alignment;
  return (address_of(address) & ((sizes & -sizes) - 1)) == 0;
}

}  // namespace

Combiner::Combiner(MPI_Op op, MPI_Datatype type) {
  const Datatype& datatype = datatype_of(type);
  element_size_ = datatype.size();
  if (const auto builtin = builtin_of(op)) {
    // One-sided calls, which may take a derived type, pass its basic type.
    if (counts_as_predefined(datatype)) kernel_ = datatype.basic_type()->kernel(*builtin);
    if (kernel_ == nullptr) {
      fail(MPI_ERR_OP, "{} does not apply to {}", predefined_name_of(op), datatype.label());
    }
  } else if (op == MPI_REPLACE || op == MPI_NO_OP) {
    fail(MPI_ERR_OP, "{} is only for one-sided calls", predefined_name_of(op));
  } else {
    user_ = Ref<const UserOperation>(user_operation_of(op));
  }
  if (user_ || datatype.layout() != nullptr) type_ = Ref(datatype);
}

void Combiner::combine_packed(const void* left, const void* right, void* out, std::size_t count,
                              const void* self) {
  const auto& combiner = *static_cast<const Combiner*>(self);
  const std::size_t size = combiner.element_size_;
  if (count == 0 || size == 0) return;
  if (combiner.type_->layout() != nullptr || out == left || !suits_elements(left, size) ||
      !suits_elements(out, size)) {
    return combiner.combine_in_scratch(left, right, out, count);
  }
  if (out != right) copy_bytes(out, right, count * size);
  const MPI_Count to_origin = -combiner.type_->shape().true_lower_bound;
  combiner.combine_unpacked(Datatype::displaced(left, to_origin),
                            Datatype::displaced(out, to_origin), count);
}

void Combiner::combine_in_scratch(const void* left, const void* right, void* out,
                                  std::size_t count) const {
  const auto spacing = std::max(static_cast<std::size_t>(std::abs(type_->extent())), element_size_);
  const std::size_t batch = std::clamp<std::size_t>(batch_bytes / spacing, 1, count);
  const Unpacked lefts(type_->shape(), batch);
  const Unpacked rights(type_->shape(), batch);
  for (std::size_t done = 0; done < count; done += batch) {
    const std::size_t elements = std::min(batch, count - done);
    const std::size_t offset = done * element_size_;
    const layout::Buffer results = type_->buffer(rights.address(), elements);
    type_->buffer(lefts.address(), elements)
        .unpack(0, {static_cast<const std::byte*>(left) + offset, results.size});
    results.unpack(0, {static_cast<const std::byte*>(right) + offset, results.size});
    combine_unpacked(lefts.address(), rights.address(), elements);
    results.pack(0, {static_cast<std::byte*>(out) + offset, results.size});
  }
}

void Combiner::combine_unpacked(const void* left, void* right, std::size_t count) const {
  if (user_) return user_->apply(left, right, count, type_->handle(), type_->extent());
  kernel_(left, right, right, count, nullptr);
}

}  // namespace isomer::mpi
