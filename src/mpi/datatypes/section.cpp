#include "mpi/datatypes/section.hpp"

#include <algorithm>

#include "mpi/datatypes/derived.hpp"

namespace isomer::mpi {
namespace {

const Datatype* find_committed(MPI_Datatype handle) try {
  const Datatype& type = datatype_of(handle);
  return type.is_committed() ? &type : nullptr;
} catch (const Failure&) {
  return nullptr;
}

/// Whether each element lies within one block.
bool tiles_blocks(const Shape& shape, const ArraySection& section) noexcept {
  return shape.extent > 0 && section.block % shape.extent == 0 && shape.true_lower_bound >= 0 &&
         shape.true_lower_bound + shape.true_extent <= shape.extent;
}

/// The first `count` elements: so many whole planes, then so many rows, and so on.
Typemap leading_elements(const ArraySection& section, MPI_Count count, const Typemap& element) {
  std::vector<ArraySection::Dimension> dimensions = section.dimensions;
  dimensions.insert(dimensions.begin(),
                    {section.block / element.shape.extent, element.shape.extent});
  std::vector<Typemap> slices{element};  // one step in each dimension
  for (std::size_t level = 0; level + 1 < dimensions.size(); ++level)
    slices.push_back(
        copies_of(slices.back(), 0, dimensions[level].count, dimensions[level].stride));

  TypemapBuilder builder;
  MPI_Count displacement = 0;
  for (std::size_t level = dimensions.size(); level-- > 0;) {
    const MPI_Count elements_in_slice = slices[level].shape.size / element.shape.size;
    const MPI_Count whole = count / elements_in_slice;
    builder.add(slices[level], displacement, whole, dimensions[level].stride);
    displacement += whole * dimensions[level].stride;
    count %= elements_in_slice;
  }
  return std::move(builder).finish();
}

MPI_Count displacement_of(const ArraySection& section, MPI_Count position) noexcept {
  MPI_Count displacement = position % section.block;
  position /= section.block;
  for (const auto& [count, stride] : section.dimensions) {
    displacement += position % count * stride;
    position /= count;
  }
  return displacement;
}

/// For any type: moves each of its blocks, in pieces where it spans several of the section's.
Typemap moved_into(const ArraySection& section, MPI_Count count, const Datatype& type,
                   const Typemap& unmoved) {
  const auto size = static_cast<std::size_t>(unmoved.shape.size);
  std::vector<layout::Run> runs;
  if (type.layout() != nullptr) {
    type.layout()->list_runs(0, size, runs);
  } else {
    runs.push_back({type.shape().true_lower_bound, type.size() * count, 1, 0});
  }

  const Typemap& byte = datatype_of(MPI_BYTE).typemap();
  TypemapBuilder builder;
  for (const layout::Run& run : runs) {
    for (std::size_t block = 0; block < run.count; ++block) {
      MPI_Count position = run.offset + static_cast<MPI_Count>(block) * run.stride;
      for (const MPI_Count end = position + static_cast<MPI_Count>(run.block); position < end;) {
        const MPI_Count piece = std::min(end - position, section.block - position % section.block);
        builder.add(byte, displacement_of(section, position), piece);
        position += piece;
      }
    }
  }
  Typemap moved = std::move(builder).finish();
  moved.basic_type = unmoved.basic_type;
  moved.signature = unmoved.signature;
  return moved;
}

/// Its recipe has the same data, so that a file's representation finds the right size.
MPI_Datatype give_committed(Typemap map, MPI_Count count, MPI_Datatype original) {
  Recipe recipe = Recipe::of<MPI_Count>(MPI_COMBINER_CONTIGUOUS);
  recipe.add_counts({count}).add_type(original);
  const auto made = make_object<DerivedType>(std::move(map), std::move(recipe));
  made->commit();
  return give_handle(*made);
}

}  // namespace

MPI_Datatype type_in_section(const ArraySection& section, MPI_Count count, MPI_Datatype type,
                             const char* name) {
  const Datatype* const element = find_committed(type);
  if (element == nullptr || count <= 0 || element->size() == 0) return MPI_DATATYPE_NULL;
  const Typemap unmoved = copies_of(element->typemap(), 0, count, element->extent());
  const MPI_Count lower = unmoved.shape.true_lower_bound;
  if (lower < 0 || lower + unmoved.shape.true_extent > section.size()) {
    fail(MPI_ERR_BUFFER, "{} is an array section of {} bytes, but {} of {} take bytes {} to {}",
         name, section.size(), count, element->label(), lower,
         lower + unmoved.shape.true_extent - 1);
  }
  return give_committed(tiles_blocks(element->shape(), section)
                            ? leading_elements(section, count, element->typemap())
                            : moved_into(section, count, *element, unmoved),
                        count, type);
}

MPI_Datatype type_spaced_as(const ArraySection& section, MPI_Datatype type) {
  const Datatype* const element = find_committed(type);
  if (element == nullptr || section.dimensions.size() != 1 || section.block != element->extent() ||
      !tiles_blocks(element->shape(), section)) {
    return MPI_DATATYPE_NULL;
  }
  return give_committed(resized(element->typemap(), 0, section.dimensions[0].stride), 1, type);
}

}  // namespace isomer::mpi
