// The calls that find a predefined datatype by its properties.
#include <map>
#include <mutex>
#include <span>
#include <tuple>

#include "mpi/calls/call.hpp"
#include "mpi/datatypes/derived.hpp"
#include "mpi/datatypes/predefined.hpp"

namespace isomer::mpi {
namespace {

/// One of gfortran's kinds, with the decimal digits and the decimal exponent range that it holds.
struct FortranKind {
  int precision;
  int range;
  MPI_Datatype type;
};

MPI_Datatype smallest_kind(int combiner, int precision, int range) {
  constexpr int long_digits = std::numeric_limits<long double>::digits10;
  constexpr int long_range = -std::numeric_limits<long double>::min_exponent10;
  const FortranKind integers[] = {{0, 2, MPI_INTEGER1},
                                  {0, 4, MPI_INTEGER2},
                                  {0, 9, MPI_INTEGER4},
                                  {0, 18, MPI_INTEGER8},
                                  {0, 38, MPI_INTEGER16}};
  const bool real = combiner == MPI_COMBINER_F90_REAL;
  const FortranKind reals[] = {
      {6, 37, real ? MPI_REAL4 : MPI_COMPLEX8},
      {15, 307, real ? MPI_REAL8 : MPI_COMPLEX16},
      {long_digits, long_range, real ? MPI_LONG_DOUBLE : MPI_C_LONG_DOUBLE_COMPLEX},
      {33, 4931, real ? MPI_REAL16 : MPI_COMPLEX32}};
  using Kinds = std::span<const FortranKind>;
  const bool integer = combiner == MPI_COMBINER_F90_INTEGER;
  if (precision == MPI_UNDEFINED && range == MPI_UNDEFINED) {
    fail(MPI_ERR_ARG, "{} MPI_UNDEFINED", integer ? "r is" : "p and r are both");
  }
  for (const FortranKind& kind : integer ? Kinds(integers) : Kinds(reals)) {
    if (precision <= kind.precision && range <= kind.range) return kind.type;
  }
  if (integer) fail(MPI_ERR_ARG, "no integer has a range of {} digits", range);
  fail(MPI_ERR_ARG, "no real number has a precision of {} and a range of {}", precision, range);
}

/// The same arguments always give the same handle, which is never freed.
MPI_Datatype fortran_type(int combiner, int precision, int range) {
  static std::mutex lock;
  static auto& known = *new std::map<std::tuple<int, int, int>, MPI_Datatype>;
  const Datatype& kind = datatype_of(smallest_kind(combiner, precision, range));
  const std::lock_guard guard(lock);
  MPI_Datatype& handle = known[{combiner, precision, range}];
  if (handle == nullptr) {
    Recipe recipe = Recipe::of<int>(combiner);
    if (combiner != MPI_COMBINER_F90_INTEGER) recipe.add_integers({precision});
    give_new_type(kind.typemap(), recipe.add_integers({range}), &handle);
    datatype_of(handle).commit();
  }
  return handle;
}

MPI_Datatype type_of_size(int type_class, int size) {
  const auto choose = [size](const char* noun, std::initializer_list<MPI_Datatype> types) {
    for (MPI_Datatype type : types) {
      if (datatype_of(type).shape().size == size) return type;
    }
    fail(MPI_ERR_ARG, "no {} type has size {}", noun, size);
  };
  switch (type_class) {
    case MPI_TYPECLASS_INTEGER:
      return choose("integer",
                    {MPI_INTEGER1, MPI_INTEGER2, MPI_INTEGER4, MPI_INTEGER8, MPI_INTEGER16});
    case MPI_TYPECLASS_REAL: return choose("real", {MPI_REAL2, MPI_REAL4, MPI_REAL8, MPI_REAL16});
    case MPI_TYPECLASS_COMPLEX:
      return choose("complex", {MPI_COMPLEX4, MPI_COMPLEX8, MPI_COMPLEX16, MPI_COMPLEX32});
    default: fail(MPI_ERR_ARG, "typeclass {} is not an MPI_TYPECLASS_ constant", type_class);
  }
}

MPI_Datatype pair_type_of(const Datatype& value, const Datatype& index) {
  for (const PredefinedType* const pair : predefined_types) {
    if (pair != nullptr && halves_of(pair->handle()) == std::pair(value.handle(), index.handle()))
      return pair->handle();
  }
  return MPI_DATATYPE_NULL;
}

}  // namespace

ISOMER_MPI_CALL(Type_create_f90_integer, (int range, MPI_Datatype* type), no_handle, {
  required(type, "newtype") = fortran_type(MPI_COMBINER_F90_INTEGER, MPI_UNDEFINED, range);
})

ISOMER_MPI_CALL(Type_create_f90_real, (int precision, int range, MPI_Datatype* type), no_handle, {
  required(type, "newtype") = fortran_type(MPI_COMBINER_F90_REAL, precision, range);
})

ISOMER_MPI_CALL(Type_create_f90_complex, (int precision, int range, MPI_Datatype* type), no_handle,
                {
                  required(type, "newtype") =
                      fortran_type(MPI_COMBINER_F90_COMPLEX, precision, range);
                })

ISOMER_MPI_CALL(Type_match_size, (int type_class, int size, MPI_Datatype* type), no_handle,
                { required(type, "datatype") = type_of_size(type_class, size); })

ISOMER_MPI_CALL(Type_get_value_index, (MPI_Datatype value, MPI_Datatype index, MPI_Datatype* pair),
                no_handle, {
                  required(pair, "pair_type") =
                      pair_type_of(datatype_of(value), datatype_of(index));
                })

}  // namespace isomer::mpi
