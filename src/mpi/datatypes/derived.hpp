// A datatype that a constructor made.
#pragma once

#include <mpi.h>

#include <memory>
#include <utility>

#include "mpi/datatypes/datatype.hpp"
#include "mpi/datatypes/recipe.hpp"
#include "mpi/datatypes/typemap.hpp"

namespace isomer::mpi {

class DerivedType final : public Datatype {
 public:
  DerivedType(Typemap map, Recipe recipe)
      : DerivedType(std::move(map), std::make_shared<const Recipe>(std::move(recipe))) {}

  const Recipe& recipe() const noexcept { return *recipe_; }

  /// An equal type with a life, a name and attributes of its own.
  Ref<DerivedType> twin() const {
    Ref<DerivedType> made(*new DerivedType(typemap(), recipe_));
    if (is_committed()) made->commit();
    return made;
  }

 private:
  DerivedType(Typemap map, std::shared_ptr<const Recipe> recipe)
      : Datatype(std::move(map)), recipe_(std::move(recipe)) {}

  std::shared_ptr<const Recipe> recipe_;
};

/// Null for a named predefined type.
inline const DerivedType* as_derived(const Datatype& type) noexcept {
  return type.is_predefined() ? nullptr : static_cast<const DerivedType*>(&type);
}

/// The standard counts the types of MPI_Type_create_f90_* as predefined, though they have no names.
inline bool counts_as_predefined(const Datatype& type) noexcept {
  const DerivedType* const derived = as_derived(type);
  if (derived == nullptr) return true;
  const int combiner = derived->recipe().combiner;
  return combiner == MPI_COMBINER_F90_INTEGER || combiner == MPI_COMBINER_F90_REAL ||
         combiner == MPI_COMBINER_F90_COMPLEX;
}

/// A derived one is the program's to free.
inline MPI_Datatype give_equal_type(const Datatype& type) {
  return counts_as_predefined(type) ? type.handle() : give_handle(*as_derived(type)->twin());
}

inline void give_new_type(Typemap map, Recipe recipe, MPI_Datatype* handle) {
  MPI_Datatype& given = required(handle, "newtype");
  given = give_handle(*make_object<DerivedType>(std::move(map), std::move(recipe)));
}

}  // namespace isomer::mpi
