#include "mpi/datatypes/external32.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "layout/reduction.hpp"
#include "mpi/datatypes/typemap.hpp"

namespace isomer::mpi {
namespace {

static_assert(std::endian::native == std::endian::little);

using Stage = std::array<std::byte, 4 * kibibyte>;

template <class To, class From>
void convert_in_place(std::byte* number) noexcept {
  const auto converted = static_cast<To>(load_unaligned<From>(number));
  std::memcpy(number, &converted, sizeof converted);
}

/// Converts a number, or half of a complex one. An integer that is too wide keeps its low bytes.
void encode_number(Scalar::Encoding encoding, Bytes native, Bytes external) noexcept {
  if (encoding == Scalar::Encoding::long_double) {
    convert_in_place<layout::Quad, long double>(native.data());
  }
  std::ranges::reverse_copy(native.first(external.size()), external.begin());
}

void decode_number(Scalar::Encoding encoding, Bytes native, ConstBytes external) noexcept {
  using enum Scalar::Encoding;
  const bool negative = encoding == signed_integer && external.front() >= std::byte{0x80};
  std::ranges::fill(native, negative ? std::byte{0xff} : std::byte{0});
  if (encoding == logical) {
    const auto is_set = [](std::byte byte) { return byte != std::byte{0}; };
    native.front() = static_cast<std::byte>(std::ranges::any_of(external, is_set));
    return;
  }
  std::ranges::reverse_copy(external, native.begin());
  if (encoding == long_double) convert_in_place<long double, layout::Quad>(native.data());
}

/// Calls visit(scalar, count) for `count` copies of `signature`, with no more than a stage holds.
template <class Visit>
void for_each_batch(const Signature& signature, std::size_t count, const Visit& visit) noexcept {
  if (signature.terms.empty()) {
    const std::size_t batch = sizeof(Stage) / signature.scalar.size;
    for (std::size_t done = 0; done < count; done += batch) {
      visit(signature.scalar, std::min(batch, count - done));
    }
    return;
  }
  for (; count > 0; --count) {
    for (const Signature::Term& term : signature.terms) {
      for_each_batch(*term.of, static_cast<std::size_t>(term.count), visit);
    }
  }
}

/// Calls visit(scalar, position, room) for consecutive stretches of equal scalars in `buffer`.
template <class Visit>
void for_each_stretch(const Datatype& type, const layout::Buffer& buffer,
                      const Visit& visit) noexcept {
  if (buffer.size == 0) return;
  const Signature& signature = *type.typemap().signature.of;
  Stage stage;
  std::size_t position = 0;
  for_each_batch(signature, (buffer.size - 1) / static_cast<std::size_t>(signature.size) + 1,
                 [&](const Scalar& scalar, std::size_t count) {
                   const std::size_t size = std::min(count * scalar.size, buffer.size - position);
                   if (size != 0) visit(scalar, position, Bytes(stage.data(), size));
                   position += size;
                 });
}

}  // namespace

MPI_Count external_size_of(const Datatype& type) noexcept {
  const auto& [of, count] = type.typemap().signature;
  return count == 0 ? 0 : count * of->external_size;
}

void pack_external32(const Datatype& type, const layout::Buffer& buffer, std::byte* into) noexcept {
  for_each_stretch(type, buffer, [&](const Scalar& scalar, std::size_t position, Bytes room) {
    const std::size_t size = scalar.size / scalar.parts;
    const std::size_t external_size = scalar.external_size / scalar.parts;
    buffer.pack(position, room);
    for (; !room.empty(); room = room.subspan(size), into += external_size) {
      encode_number(scalar.encoding, room.first(size), {into, external_size});
    }
  });
}

void unpack_external32(const Datatype& type, const layout::Buffer& buffer,
                       const std::byte* from) noexcept {
  for_each_stretch(type, buffer, [&](const Scalar& scalar, std::size_t position, Bytes room) {
    const std::size_t size = scalar.size / scalar.parts;
    const std::size_t external_size = scalar.external_size / scalar.parts;
    for (Bytes rest = room; !rest.empty(); rest = rest.subspan(size), from += external_size) {
      decode_number(scalar.encoding, rest.first(size), {from, external_size});
    }
    buffer.unpack(position, room);
  });
}

}  // namespace isomer::mpi
