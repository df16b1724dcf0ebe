#include "mpi/datatypes/datatype.hpp"

#include <optional>
#include <utility>

#include "layout/pattern_layout.hpp"
#include "mpi/calls/arguments.hpp"
#include "mpi/datatypes/predefined.hpp"
#include "mpi/datatypes/typemap.hpp"

namespace isomer::mpi {

struct Datatype::Description {
  Typemap map;
  std::optional<layout::PatternLayout> layout;
};

Datatype::Datatype(Typemap map, Handle predefined)
    : Object(kind, predefined),
      description_(new Description{std::move(map), std::nullopt}),
      shape_(typemap().shape),
      basic_type_(typemap().basic_type) {}

Datatype::~Datatype() = default;

const Typemap& Datatype::typemap() const noexcept { return description_->map; }

void Datatype::commit() {
  if (committed_) return;
  const layout::Pattern& pattern = typemap().pattern;
  const bool is_dense =
      shape_.size == 0 || (pattern.is_one_block() && shape_.size == shape_.extent);
  if (!is_dense) layout_ = &description_->layout.emplace(pattern, shape_.extent);
  committed_ = true;
}

layout::Buffer Datatype::checked_buffer(const void* address, MPI_Count count) const {
  const std::size_t elements = checked_count(count);
  if (!committed_) fail(MPI_ERR_TYPE, "{} has not been committed", label());
  MPI_Count bytes = 0;
  if (__builtin_mul_overflow(count, shape_.extent, &bytes) ||
      __builtin_mul_overflow(count, shape_.size, &bytes)) {
    fail(MPI_ERR_COUNT, "{} elements of {} do not fit in memory", count, label());
  }
  if (bytes == 0) return {};
  constexpr std::intptr_t in_place_of_mpich = -1;
  if (address == MPI_IN_PLACE || reinterpret_cast<std::intptr_t>(address) == in_place_of_mpich)
    fail(MPI_ERR_BUFFER, "this buffer cannot be MPI_IN_PLACE");
  // Null is also MPI_BOTTOM, but only for a type made of absolute addresses.
  if (address == nullptr && shape_.true_lower_bound == 0) {
    fail(MPI_ERR_BUFFER, "the buffer for {} elements of {} is a null pointer", count, label());
  }
  if (elements == 1 && typemap().pattern.is_one_block()) {  // gaps lie only between elements
    return {displaced(address, shape_.true_lower_bound), size()};
  }
  return buffer(address, elements);
}

std::string Datatype::label() const {
  return name_.empty() ? fmt::format("datatype {}", untyped_handle()) : name_;
}

Datatype& datatype_of(MPI_Datatype handle) {
  if (PredefinedType* const predefined = find_predefined_type(handle)) return *predefined;
  if (auto* const derived = Object::behind<Datatype>(handle)) return *derived;
  fail_handle({MPI_ERR_TYPE, "datatype", "MPI_DATATYPE_NULL"}, handle, MPI_DATATYPE_NULL);
}

}  // namespace isomer::mpi
