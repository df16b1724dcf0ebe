#include "fortran/sections.hpp"

#include <cstring>
#include <span>
#include <utility>

#include "fortran/procedure.hpp"
#include "mpi/errors/failure.hpp"
#include "translation/handles.hpp"

namespace isomer::fortran {
namespace {

using mpi::ArraySection;

/// With as few dimensions as possible: none if it is contiguous or empty.
ArraySection section_of(const Array& array) {
  // Programs pass arrays that are not allocated where a rank does not use the buffer.
  if (array.address == nullptr) return {};
  const MPI_Count span = array.span > 0 ? array.span : array.element_size;
  // The element size of CLASS(*) is that of a pointer.
  ArraySection section{array.is_class_star() ? span : array.element_size, {}};
  for (const Array::Dimension& dimension : std::span(array.dimensions(), array.rank)) {
    const MPI_Count count = dimension.upper_bound - dimension.lower_bound + 1;
    const MPI_Count stride = dimension.stride * span;
    // An array of assumed size has no last count either, and it is contiguous.
    if (count <= 0 || array.element_size == 0) return {};
    if (count == 1) continue;
    auto& known = section.dimensions;
    if (known.empty() && stride == section.block) {
      section.block *= count;
    } else if (!known.empty() && stride == known.back().count * known.back().stride) {
      known.back().count *= count;
    } else {
      known.push_back({count, stride});
    }
  }
  return section;
}

template <class Visit>
void for_each_block(std::byte* first, std::span<const ArraySection::Dimension> dimensions,
                    const Visit& visit) {
  const auto [count, stride] = dimensions.back();
  const auto inner = dimensions.first(dimensions.size() - 1);
  for (MPI_Count step = 0; step < count; ++step) {
    std::byte* const start = first + step * stride;
    inner.empty() ? visit(start) : for_each_block(start, inner, visit);
  }
}

/// A section's elements, one after another.
class Copy {
 public:
  Copy(Access access, void* first, ArraySection section)
      : access_(access),
        first_(static_cast<std::byte*>(first)),
        section_(std::move(section)),
        now_(std::make_unique_for_overwrite<std::byte[]>(section_.size())),
        before_(access == Access::written_later ? section_.size() : 0) {}

  void* address() noexcept { return now_.get(); }

  void copy_in() noexcept {
    std::byte* to = now_.get();
    for_each_block(first_, section_.dimensions,
                   [&](const std::byte* block) { to = std::copy_n(block, section_.block, to); });
    std::copy_n(now_.get(), before_.size(), before_.begin());
  }

  void copy_out() noexcept {
    if (access_ == Access::read) return;
    MPI_Count at = 0;
    for_each_block(first_, section_.dimensions, [&](std::byte* block) {
      before_.empty() ? void(std::copy_n(&now_[at], section_.block, block))
                      : copy_changes(&now_[at], &before_[at], block);
      at += section_.block;
    });
  }

 private:
  /// Meanwhile the program may have been using the elements that the operation leaves alone.
  void copy_changes(const std::byte* now, std::byte* before, std::byte* block) const noexcept {
    for (MPI_Count at = 0; at < section_.block; ++at) {
      if (now[at] != before[at]) block[at] = before[at] = now[at];
    }
  }

  Access access_;
  std::byte* first_;
  ArraySection section_;
  std::unique_ptr<std::byte[]> now_;
  std::vector<std::byte> before_;
};

}  // namespace

class Sections::Copies final : public mpi::faces::StagedBuffers {
 public:
  void copy_in() noexcept override {
    for (Copy& copy : all) copy.copy_in();
  }
  void copy_out() noexcept override {
    for (Copy& copy : all) copy.copy_out();
  }

  std::vector<Copy> all;
};

Sections::Sections() = default;

Sections::~Sections() {
  for (MPI_Datatype type : datatypes_) PMPI_Type_free(&type);
}

int Sections::keep(MPI_Datatype made) { return number_of(datatypes_.emplace_back(made)); }

template <class Count>
Sections::Part<Count> Sections::buffer(Access /*access*/, const char* name, const Array& array,
                                       Count count, int datatype) {
  const Array start = Array::at(array.address);
  const ArraySection section = section_of(array);
  if (section.dimensions.empty()) return {start, count, datatype};
  MPI_Datatype made =
      mpi::faces::type_in_section(section, count, handle<MPI_Datatype>(datatype), name);
  if (made == MPI_DATATYPE_NULL) return {start, count, datatype};
  return {start, 1, keep(made)};
}

template Sections::Part<int> Sections::buffer(Access, const char*, const Array&, int, int);
template Sections::Part<MPI_Count> Sections::buffer(Access, const char*, const Array&, MPI_Count,
                                                    int);

Sections::Part<> Sections::blocks(Access access, const char* name, const Array& array,
                                  int datatype) {
  const ArraySection section = section_of(array);
  if (section.dimensions.empty()) return {Array::at(array.address), 0, datatype};
  MPI_Datatype made = mpi::faces::type_spaced_as(section, handle<MPI_Datatype>(datatype));
  if (made == MPI_DATATYPE_NULL) return {operands(access, name, array).array, 0, datatype};
  return {Array::at(array.address), 0, keep(made)};
}

Sections::Part<> Sections::partitions(Access access, const char* name, const Array& array,
                                      int datatype) {
  const Part<> part = blocks(access, name, array, datatype);
  if (copies_) {
    mpi::fail(
        MPI_ERR_BUFFER,
        "{} is an array section that is not one evenly spaced row of elements of the datatype",
        name);
  }
  return part;
}

Sections::Part<> Sections::operands(Access access, const char* /*name*/, const Array& array) {
  ArraySection section = section_of(array);
  if (section.dimensions.empty()) return {Array::at(array.address), 0, 0};
  if (!copies_) copies_ = std::make_unique<Copies>();
  Copy& copy = copies_->all.emplace_back(access, array.address, std::move(section));
  copy.copy_in();
  return {Array::at(copy.address()), 0, 0};
}

Sections::Part<> Sections::memory(Access /*access*/, const char* name, const Array& array) {
  if (const ArraySection section = section_of(array); !section.dimensions.empty()) {
    mpi::fail(MPI_ERR_BUFFER,
              "{} must be contiguous, but is an array section with a stride of {} bytes", name,
              section.dimensions[0].stride);
  }
  return {Array::at(array.address), 0, 0};
}

void Sections::finish(int code, int* request) {
  if (!copies_) return;
  if (request == nullptr) return copies_->copy_out();
  if (code != MPI_SUCCESS) return;
  *request =
      number_of(mpi::faces::with_staged_buffers(handle<MPI_Request>(*request), std::move(copies_)));
}

}  // namespace isomer::fortran
