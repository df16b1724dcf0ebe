// Every predefined datatype. Fortran's have the sizes that gfortran gives them by default.
#pragma once

#include <mpi.h>

#include <array>
#include <complex>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "layout/half.hpp"
#include "layout/reduction.hpp"
#include "mpi/datatypes/signature.hpp"

namespace isomer::mpi {

/// Which predefined operations apply, of those that the C++ type has kernels for.
enum class Reducible { fully, as_real, logically, bitwise, never };

struct PredefinedRow {
  const char* name;
  std::size_t slot;
  Scalar value;
  std::size_t extent;
  std::size_t alignment;
  Reducible reducible = Reducible::never;
  layout::Reduction (*reduction_for)(layout::Operation) noexcept = nullptr;
  Scalar index{};  // of a pair
  std::size_t index_offset = 0;
};

namespace rows {

template <class T>
inline constexpr Scalar scalar_of{sizeof(T), sizeof(T),
                                  std::is_same_v<T, long double> ? Scalar::Encoding::long_double
                                  : std::is_same_v<T, bool>      ? Scalar::Encoding::logical
                                                                 : Scalar::Encoding::plain};

template <class Part>
inline constexpr Scalar scalar_of<std::complex<Part>>{2 * sizeof(Part), 2 * sizeof(Part),
                                                      scalar_of<Part>.encoding, 2};

template <class T>
constexpr PredefinedRow scalar(const char* name, std::size_t slot,
                               Reducible reducible = std::is_floating_point_v<T>
                                                         ? Reducible::as_real
                                                         : Reducible::fully) {
  Scalar value = scalar_of<T>;
  if (reducible == Reducible::logically) value.encoding = Scalar::Encoding::logical;
  return {name, slot, value, sizeof(T), alignof(T), reducible, layout::reduction_for<T>};
}

/// A type that is only ever moved.
constexpr PredefinedRow opaque(const char* name, std::size_t slot, std::size_t size) {
  return {name, slot, {size, size, Scalar::Encoding::plain}, size, size};
}

template <class Value, class Index = int>
constexpr PredefinedRow pair(const char* name, std::size_t slot) {
  using Pair = layout::Located<Value, Index>;
  PredefinedRow row = scalar<Pair>(name, slot);
  row.value = scalar_of<Value>;
  row.index = scalar_of<Index>;
  row.index_offset = offsetof(Pair, index);
  return row;
}

/// For an integer that external32 gives only `size` bytes.
constexpr PredefinedRow narrowed(PredefinedRow row, std::size_t size,
                                 Scalar::Encoding encoding = Scalar::Encoding::plain) {
  row.value.external_size = size;
  row.value.encoding = encoding;
  return row;
}

using std::complex;
using enum Reducible;

// A handle is a pointer, which no constant expression can turn into its slot. So the slots stand
// here a second time, and a test checks each name against its handle.
inline constexpr std::array table{
    scalar<MPI_Aint>("MPI_AINT", 0x01),
    scalar<MPI_Count>("MPI_COUNT", 0x02),
    scalar<MPI_Offset>("MPI_OFFSET", 0x03),
    opaque("MPI_PACKED", 0x07, 1),
    scalar<short>("MPI_SHORT", 0x08),
    scalar<int>("MPI_INT", 0x09),
    narrowed(scalar<long>("MPI_LONG", 0x0a), 4, Scalar::Encoding::signed_integer),
    scalar<long long>("MPI_LONG_LONG_INT", 0x0b),
    scalar<unsigned short>("MPI_UNSIGNED_SHORT", 0x0c),
    scalar<unsigned>("MPI_UNSIGNED", 0x0d),
    narrowed(scalar<unsigned long>("MPI_UNSIGNED_LONG", 0x0e), 4),
    scalar<unsigned long long>("MPI_UNSIGNED_LONG_LONG", 0x0f),
    scalar<float>("MPI_FLOAT", 0x10),
    scalar<complex<float>>("MPI_C_COMPLEX", 0x12),
    scalar<complex<float>>("MPI_CXX_FLOAT_COMPLEX", 0x13),
    scalar<double>("MPI_DOUBLE", 0x14),
    scalar<complex<double>>("MPI_C_DOUBLE_COMPLEX", 0x16),
    scalar<complex<double>>("MPI_CXX_DOUBLE_COMPLEX", 0x17),
    scalar<int>("MPI_LOGICAL", 0x18, logically),
    scalar<int>("MPI_INTEGER", 0x19),
    scalar<float>("MPI_REAL", 0x1a),
    scalar<complex<float>>("MPI_COMPLEX", 0x1b),
    scalar<double>("MPI_DOUBLE_PRECISION", 0x1c),
    scalar<complex<double>>("MPI_DOUBLE_COMPLEX", 0x1d),
    opaque("MPI_CHARACTER", 0x1e, 1),
    scalar<long double>("MPI_LONG_DOUBLE", 0x20),
    scalar<complex<long double>>("MPI_C_LONG_DOUBLE_COMPLEX", 0x24),
    scalar<complex<long double>>("MPI_CXX_LONG_DOUBLE_COMPLEX", 0x25),
    pair<float>("MPI_FLOAT_INT", 0x28),
    pair<double>("MPI_DOUBLE_INT", 0x29),
    narrowed(pair<long>("MPI_LONG_INT", 0x2a), 4, Scalar::Encoding::signed_integer),
    pair<int>("MPI_2INT", 0x2b),
    pair<short>("MPI_SHORT_INT", 0x2c),
    pair<long double>("MPI_LONG_DOUBLE_INT", 0x2d),
    pair<float, float>("MPI_2REAL", 0x30),
    pair<double, double>("MPI_2DOUBLE_PRECISION", 0x31),
    pair<int>("MPI_2INTEGER", 0x32),
    scalar<bool>("MPI_C_BOOL", 0x38),
    scalar<bool>("MPI_CXX_BOOL", 0x39),
    narrowed(opaque("MPI_WCHAR", 0x3c, sizeof(wchar_t)), 2),
    scalar<std::int8_t>("MPI_INT8_T", 0x40),
    scalar<std::uint8_t>("MPI_UINT8_T", 0x41),
    scalar<char>("MPI_CHAR", 0x43),
    scalar<signed char>("MPI_SIGNED_CHAR", 0x44),
    scalar<unsigned char>("MPI_UNSIGNED_CHAR", 0x45),
    scalar<unsigned char>("MPI_BYTE", 0x47, bitwise),
    scalar<std::int16_t>("MPI_INT16_T", 0x48),
    scalar<std::uint16_t>("MPI_UINT16_T", 0x49),
    scalar<std::int32_t>("MPI_INT32_T", 0x50),
    scalar<std::uint32_t>("MPI_UINT32_T", 0x51),
    scalar<std::int64_t>("MPI_INT64_T", 0x58),
    scalar<std::uint64_t>("MPI_UINT64_T", 0x59),
    scalar<std::int8_t>("MPI_LOGICAL1", 0xc0, logically),
    scalar<std::int8_t>("MPI_INTEGER1", 0xc1),
    scalar<std::int16_t>("MPI_LOGICAL2", 0xc8, logically),
    scalar<std::int16_t>("MPI_INTEGER2", 0xc9),
    scalar<layout::Half>("MPI_REAL2", 0xca),
    scalar<std::int32_t>("MPI_LOGICAL4", 0xd0, logically),
    scalar<std::int32_t>("MPI_INTEGER4", 0xd1),
    scalar<float>("MPI_REAL4", 0xd2),
    scalar<complex<layout::Half>>("MPI_COMPLEX4", 0xd3),
    scalar<std::int64_t>("MPI_LOGICAL8", 0xd8, logically),
    scalar<std::int64_t>("MPI_INTEGER8", 0xd9),
    scalar<double>("MPI_REAL8", 0xda),
    scalar<complex<float>>("MPI_COMPLEX8", 0xdb),
    scalar<__int128_t>("MPI_LOGICAL16", 0xe0, logically),
    scalar<__int128_t>("MPI_INTEGER16", 0xe1),
    scalar<layout::Quad>("MPI_REAL16", 0xe2),
    scalar<complex<double>>("MPI_COMPLEX16", 0xe3),
    scalar<complex<layout::Quad>>("MPI_COMPLEX32", 0xeb),
};

}  // namespace rows
}  // namespace isomer::mpi
