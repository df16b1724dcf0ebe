// The buffers of one call of mpi_f08 that may be array sections with gaps, such as a(1:n:2).
//
// A buffer with a datatype of its own gets another that leads to its elements where they lie.
// Reductions have one datatype for two buffers, and some collectives several for one. Those work on
// a contiguous copy, which their request keeps and copies back.
#pragma once

#include <mpi.h>

#include <memory>
#include <vector>

#include "fortran/array.hpp"
#include "mpi/abi/faces.hpp"

namespace isomer::fortran {

/// `written_later` is by an operation that outlasts the call.
enum class Access { read, written, written_later };

class Sections {
 public:
  /// The arguments that take the place of a buffer and of those that describe it.
  template <class Count = int>
  struct Part {
    Array array;
    Count count;
    int datatype;
  };

  Sections();
  ~Sections();

  // One for each kind of buffer in the table of calls. `name` is the argument's.
  template <class Count>
  Part<Count> buffer(Access access, const char* name, const Array& array, Count count,
                     int datatype);
  Part<> blocks(Access access, const char* name, const Array& array, int datatype);
  Part<> partitions(Access access, const char* name, const Array& array, int datatype);
  Part<> operands(Access access, const char* name, const Array& array);
  template <class Count>
  Part<Count> operands(Access access, const char* name, const Array& array, Count count,
                       int datatype) {
    buffer(access, name, array, count, datatype);  // fails if they do not fit
    return {operands(access, name, array).array, count, datatype};
  }
  static Part<> memory(Access access, const char* name, const Array& array);

  /// After the call, which returned `code`. `request` is null unless the call makes one.
  void finish(int code, int* request);

 private:
  class Copies;

  /// The number of a datatype that lives as long as this.
  int keep(MPI_Datatype made);

  std::vector<MPI_Datatype> datatypes_;
  std::unique_ptr<Copies> copies_;
};

}  // namespace isomer::fortran
