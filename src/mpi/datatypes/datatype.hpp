// A datatype, and the buffer that an address, a count and a datatype describe.
#pragma once

#include <mpi.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>

#include "layout/buffer.hpp"
#include "mpi/attributes/attributes.hpp"
#include "mpi/calls/object.hpp"
#include "util/bytes.hpp"

namespace isomer::mpi {

class PredefinedType;
struct Typemap;

/// In bytes, for one element. The true bounds enclose its data; the others space the elements.
struct Shape {
  MPI_Count size = 0;
  MPI_Count lower_bound = 0;
  MPI_Count extent = 0;
  MPI_Count true_lower_bound = 0;
  MPI_Count true_extent = 0;
};

/// The base of predefined and derived datatypes.
class Datatype : public Object {
 public:
  using Handle = MPI_Datatype;
  static constexpr Kind kind = Kind::datatype;

  Handle handle() const noexcept { return static_cast<Handle>(untyped_handle()); }

  const Shape& shape() const noexcept { return shape_; }
  std::size_t size() const noexcept { return static_cast<std::size_t>(shape_.size); }
  MPI_Count extent() const noexcept { return shape_.extent; }
  const Typemap& typemap() const noexcept;

  /// Makes the layout, unless that has been done.
  void commit();
  bool is_committed() const noexcept { return committed_; }

  /// Null if any number of elements lie in order and without gaps, from the true lower bound on.
  const layout::Layout* layout() const noexcept { return layout_; }

  /// The one predefined type that all of its elements are, or null if there are several or none.
  /// A pair type counts as one.
  const PredefinedType* basic_type() const noexcept { return basic_type_; }

  /// Checks nothing. `address` may be MPI_BOTTOM.
  layout::Buffer buffer(const void* address, std::size_t count) const noexcept {
    const MPI_Count offset = layout_ == nullptr ? shape_.true_lower_bound : 0;
    return {displaced(address, offset), count * size(), layout_};
  }

  /// Fails unless the type is committed and the arguments describe a buffer.
  layout::Buffer checked_buffer(const void* address, MPI_Count count) const;

  const std::string& name() const noexcept { return name_; }
  void set_name(std::string name) noexcept { name_ = std::move(name); }

  Attributes& attributes() noexcept { return attributes_; }
  const Attributes& attributes() const noexcept { return attributes_; }

  /// What a message calls it.
  std::string label() const;

  /// Address arithmetic that is defined for MPI_BOTTOM too.
  static std::byte* displaced(const void* address, MPI_Count bytes) noexcept {
    return reinterpret_cast<std::byte*>(address_of(address) + static_cast<std::uintptr_t>(bytes));
  }

 protected:
  explicit Datatype(Typemap map, Handle predefined = nullptr);
  ~Datatype() override;

 private:
  struct Description;

  std::unique_ptr<Description> description_;
  Shape shape_;
  const PredefinedType* basic_type_;
  const layout::Layout* layout_ = nullptr;
  bool committed_ = false;
  std::string name_;
  Attributes attributes_;
};

/// Fails unless `handle` is valid. The type need not be committed.
Datatype& datatype_of(MPI_Datatype handle);

void create_predefined_datatypes();

/// The handles of predefined datatypes follow MPI_DATATYPE_NULL.
constexpr std::size_t datatype_slots = 256;

inline std::size_t slot_of(MPI_Datatype handle) noexcept {
  return address_of(handle) - address_of(MPI_DATATYPE_NULL);
}

/// By slot, the size of a predefined type without holes, or else 0.
[[gnu::visibility("hidden")]] extern const std::array<std::uint8_t, datatype_slots> dense_sizes;

/// The size in bytes of a plain, valid buffer of a predefined type. False for any other.
[[gnu::always_inline]] inline bool is_plain_buffer(const void* address, MPI_Count count,
                                                   MPI_Datatype type, std::size_t& size) noexcept {
  constexpr std::uint64_t safe_count = std::uint64_t{1} << 55;  // times any size, it fits
  const std::size_t slot = slot_of(type);
  if (slot >= datatype_slots || dense_sizes[slot] == 0) return false;
  size = static_cast<std::size_t>(count) * dense_sizes[slot];
  return static_cast<std::uint64_t>(count)<safe_count&& reinterpret_cast<std::intptr_t>(
      address)> reinterpret_cast<std::intptr_t>(MPI_IN_PLACE);
}

/// Checks all three arguments. A transfer that outlasts its call also holds `owner_of_layout`.
[[gnu::always_inline]] inline layout::Buffer buffer_of(const void* address, MPI_Count count,
                                                       MPI_Datatype type) {
  if (std::size_t size = 0; is_plain_buffer(address, count, type, size)) [[likely]] {
    return layout::Buffer::of(bytes_at(address, size));
  }
  return datatype_of(type).checked_buffer(address, count).in_registers();
}

/// Empty for a contiguous buffer, which needs nothing more of its type.
inline Ref<const Datatype> owner_of_layout(const layout::Buffer& buffer, MPI_Datatype type) {
  return buffer.is_contiguous() ? Ref<const Datatype>() : Ref<const Datatype>(datatype_of(type));
}

}  // namespace isomer::mpi
