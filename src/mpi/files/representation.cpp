#include "mpi/files/representation.hpp"

#include <algorithm>
#include <deque>
#include <limits>
#include <mutex>

#include "checks/leniency.hpp"
#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/datatypes/construction.hpp"
#include "mpi/datatypes/external32.hpp"

namespace isomer::mpi {
namespace {

layout::Buffer first_bytes(void* memory, const Datatype& type, std::size_t size) {
  layout::Buffer buffer = type.buffer(memory, (size - 1) / type.size() + 1);
  buffer.size = size;
  return buffer;
}

Representation external32() {
  const auto read = [](void* memory, const Datatype& type, std::size_t size, std::byte* in_file) {
    unpack_external32(type, first_bytes(memory, type, size), in_file);
  };
  const auto write = [](void* memory, const Datatype& type, std::size_t size, std::byte* in_file) {
    pack_external32(type, first_bytes(memory, type, size), in_file);
  };
  return {"external32", external_size_of, read, write};
}

struct Representations {
  std::mutex mutex;
  std::deque<Representation> all{{"native"}, {"internal"}, external32()};
};

Representations& representations() {
  static auto* const only = new Representations;
  return *only;
}

/// A callback counts basic elements, and may not take as many at once as there are.
template <class Count>
Representation::Convert converter(int (*callback)(void*, MPI_Datatype, Count, void*, MPI_Offset,
                                                  void*),
                                  void* state, const Representation& of) {
  if (callback == nullptr) return {};
  return [=, &of](void* memory, const Datatype& type, std::size_t size, std::byte* in_file) {
    const MPI_Count each = elements_in(*type.typemap().signature.of, type.shape().size);
    const MPI_Count all = elements_in(*type.typemap().signature.of, static_cast<MPI_Count>(size));
    const MPI_Count size_in_file = of.in_file(type).shape.size;
    const MPI_Count most = std::numeric_limits<Count>::max() / each;
    if (most == 0)
      fail(MPI_ERR_VALUE_TOO_LARGE, "{} has too many elements to convert", type.label());
    for (MPI_Count done = 0, now = 0; done < all; done += now) {
      now = std::min(most * each, all - done);
      auto& lent = const_cast<Datatype&>(type);  // the program may have freed its own handle
      const int code = callback(memory, give_handle(lent), static_cast<Count>(now),
                                in_file + done / each * size_in_file, done, state);
      lent.drop_handle();
      if (code != MPI_SUCCESS)
        fail(MPI_ERR_CONVERSION, "a conversion function of '{}' returned {}", of.name, code);
    }
  };
}

template <class Conversion>
void register_representation(std::string_view name, Conversion* read, Conversion* write,
                             MPI_Datarep_extent_function& extent_of, void* state) {
  if (name.empty() || name.size() >= MPI_MAX_DATAREP_STRING)
    fail(MPI_ERR_ARG, "datarep has {} characters", name.size());
  auto& [mutex, all] = representations();
  const std::lock_guard guard(mutex);
  if (std::ranges::count(all, name, &Representation::name) != 0)
    fail(MPI_ERR_DUP_DATAREP, "there is a representation '{}' already", name);
  Representation& added = all.emplace_back(Representation{std::string(name)});
  added.size_of_basic = [&extent_of, state, &added](const Datatype& basic) {
    MPI_Aint extent = 0;
    const int code = extent_of(basic.handle(), &extent, state);
    if (code == MPI_SUCCESS && extent >= 0) return extent;
    fail(code == MPI_SUCCESS ? MPI_ERR_VALUE_TOO_LARGE : MPI_ERR_CONVERSION,
         "the extent function of '{}' failed on {}", added.name, basic.label());
  };
  added.read = converter(read, state, added);
  added.write = converter(write, state, added);
}

}  // namespace

Typemap Representation::in_file(const Datatype& type) const {
  return is_native() ? type.typemap() : rescaled(type, size_of_basic);
}

const Representation& representation_named(std::string_view name) {
  auto& [mutex, all] = representations();
  const std::lock_guard guard(mutex);
  for (const Representation& known : all) {
    if (known.name == name) return known;
  }
  if (name == "NATIVE" || name == "EXTERNAL32") {
    checks::tolerate("a view names the representation '{}', which is spelt in lower case", name);
    return *std::ranges::find(all, name == "NATIVE" ? "native" : "external32",
                              &Representation::name);
  }
  fail(MPI_ERR_UNSUPPORTED_DATAREP, "there is no representation '{}'", name);
}

ISOMER_MPI_CALL(Register_datarep,
                (const char* name, MPI_Datarep_conversion_function* read,
                 MPI_Datarep_conversion_function* write, MPI_Datarep_extent_function* extent,
                 void* state),
                MPI_FILE_NULL, {
                  register_representation(&required(name, "datarep"), read, write,
                                          required(extent, "dtype_file_extent_fn"), state);
                })

ISOMER_MPI_CALL(Register_datarep_c,
                (const char* name, MPI_Datarep_conversion_function_c* read,
                 MPI_Datarep_conversion_function_c* write, MPI_Datarep_extent_function* extent,
                 void* state),
                MPI_FILE_NULL, {
                  register_representation(&required(name, "datarep"), read, write,
                                          required(extent, "dtype_file_extent_fn"), state);
                })

}  // namespace isomer::mpi
