// What the ABI leaves to the platform. Fortran's types are fixed here, as gfortran has them.
#include <bit>
#include <cstring>
#include <string>

#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/info/info.hpp"

namespace isomer::mpi {
namespace {

KeyValues::Entries c_type_sizes() {
  return {{"mpi_aint_size", std::to_string(sizeof(MPI_Aint))},
          {"mpi_count_size", std::to_string(sizeof(MPI_Count))},
          {"mpi_offset_size", std::to_string(sizeof(MPI_Offset))}};
}

/// A type counts as supported if the predefined operations apply to it.
KeyValues::Entries fortran_type_facts() {
  KeyValues::Entries facts{{"mpi_logical_size", "4"},
                           {"mpi_integer_size", "4"},
                           {"mpi_real_size", "4"},
                           {"mpi_double_precision_size", "8"}};
  for (const char* type :
       {"logical1", "logical2", "logical4", "logical8", "logical16", "integer1", "integer2",
        "integer4", "integer8", "integer16", "real2", "real4", "real8", "real16", "complex4",
        "complex8", "complex16", "complex32", "double_complex"})
    facts.emplace_back(std::string("mpi_") + type + "_supported", "true");
  return facts;
}

void write_logical(unsigned char value, int size, void* address, const char* name) {
  if (size < 1 || size > 16 || !std::has_single_bit(static_cast<unsigned>(size))) {
    fail(MPI_ERR_ARG, "logical_size {} is none of 1, 2, 4, 8 and 16", size);
  }
  unsigned char* const bytes = &required(static_cast<unsigned char*>(address), name);
  std::memset(bytes, 0, size);
  bytes[std::endian::native == std::endian::little ? 0 : size - 1] = value;
}

[[noreturn]] void fail_already_set() {
  fail(MPI_ERR_ABI, "Fortran's types are already set, to gfortran's defaults");
}

}  // namespace

ISOMER_MPI_ANYTIME(Abi_get_info, (MPI_Info * info), {
  MPI_Info& result = required(info, "info");
  result = give_info(c_type_sizes());
})

ISOMER_MPI_ANYTIME(Abi_get_fortran_info, (MPI_Info * info), {
  MPI_Info& result = required(info, "info");
  result = give_info(fortran_type_facts());
})

ISOMER_MPI_ANYTIME(Abi_get_fortran_booleans, (int size, void* yes, void* no, int* is_set), {
  write_logical(1, size, yes, "logical_true");
  write_logical(0, size, no, "logical_false");
  required(is_set, "is_set") = 1;
})

ISOMER_MPI_ANYTIME(Abi_set_fortran_info, (MPI_Info), { fail_already_set(); })

ISOMER_MPI_ANYTIME(Abi_set_fortran_booleans, (int, void*, void*), { fail_already_set(); })

}  // namespace isomer::mpi
