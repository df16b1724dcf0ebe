// Puts Isomer's libraries in the place of another MPI's, as an auditor of the dynamic linker: see
// rtld-audit(7). LD_AUDIT names it, and the linker then asks it about each library that it looks
// for. So it does not matter how late that is, what a run path says, or whether the other MPI is
// installed at all, and a process that asks for no MPI gets none.
//
// It lives in a namespace of its own, and the linker calls it under a lock.
#include "foreign_abi/loader/bare_process.hpp"
#include "foreign_abi/loader/libraries.hpp"
#include "foreign_abi/loader/loaded_object.hpp"
#include "foreign_abi/loader/static_tls.hpp"

namespace isomer::loader {
namespace {

// Copies, since a program may overwrite its arguments and environment.
constinit Text program;
constinit Text own_folder;

// From ISOMER_ABI. Without a declared ABI, the names of the libraries decide.
bool is_wanted = true;
const Abi* declared_abi = nullptr;

/// A process can have only one, since they all give their functions the same names.
const Abi* abi_in_use = nullptr;

constinit StaticTls static_tls;

[[gnu::constructor]] void read_environment(int count, char** arguments, char** environment) {
  static_tls.begin(arguments, environment);
  program = Text(count > 0 ? arguments[0] : "a program");
  std::string_view auditors = variable(environment, "LD_AUDIT=");
  auditors = {auditors.data(), std::min(auditors.find("libisomer_audit.so"), auditors.size())};
  auditors.remove_prefix(auditors.rfind(':') + 1);
  own_folder = Text(auditors);

  const auto setting_is = [&](std::string_view value) {
    const auto in_lower_case = [](char letter) { return letter | ('a' - 'A'); };
    return std::ranges::equal(variable(environment, "ISOMER_ABI="), value, {}, in_lower_case);
  };
  is_wanted = !setting_is("none") && !is_tool_of_another_mpi(file_of(program.view()));
  if (setting_is(mpich_abi.option)) declared_abi = &mpich_abi;
  if (setting_is(openmpi_abi.option)) declared_abi = &openmpi_abi;
}

template <class... Parts>
[[noreturn]] void refuse(const Parts&... reason) {
  exit_saying(Text("isomer: cannot run ", program.view(), ": ", reason..., "\n"), 126);
}

void use_abi(const Abi& abi, std::string_view user) {
  if (abi_in_use != nullptr && abi_in_use != &abi) {
    refuse(user, " is for ", abi.title, ", but another part of the program is for ",
           abi_in_use->title, "; build them all with one MPI");
  }
  abi_in_use = &abi;
}

/// The linker copies an answer before it asks again.
constinit Text answer;

const char* serve(const Abi& abi, bool is_fortran, const char* asked) {
  if (declared_abi != nullptr && declared_abi != &abi) {
    refuse("it needs ", asked, ", which is for ", abi.title, ", but --abi or ISOMER_ABI says ",
           declared_abi->option);
  }
  use_abi(abi, asked);
  answer =
      Text(own_folder.view(), "libisomer_abi_", abi.option, is_fortran ? "_fortran.so" : ".so");
  if (!exists(answer)) {
    refuse("it needs ", asked, ", and there is no ", answer.view(), " to take its place",
           is_fortran ? "; Isomer was built without gfortran" : "");
  }
  return answer.c_str();
}

const char* own_library(std::string_view file) {
  answer = Text(own_folder.view(), file);
  return answer.c_str();
}

/// A library that we supply in the middle of a search is still known by the path that the linker
/// was about to try, so its $ORIGIN does not lead to the libraries that it needs.
bool has_supplied_in_a_search = false;

/// `asked` is first a soname or a path, and then each place where the linker is about to look.
const char* choose_library(const char* asked, unsigned stage) {
  const std::string_view file = file_of(asked);
  if (has_supplied_in_a_search && stage == LA_SER_ORIG && folder_of(asked).empty() &&
      (file.starts_with("libisomer") || file == standard_soname)) {
    return own_library(file);
  }
  if (!file.starts_with("libmpi")) return asked;
  if (const ServedLibrary* const served = find_served(file))
    return serve(*served->abi, served->is_fortran, asked);
  if (declared_abi != nullptr && (is_named_like_mpi(file) || is_named_like_fortran_mpi(file)))
    return serve(*declared_abi, is_named_like_fortran_mpi(file), asked);

  // A name such as libmpi.so says nothing, but the file that it links to may.
  Text target(asked);
  if (folder_of(asked).empty() || !follow_links(target)) {
    const bool is_last_resort = stage == LA_SER_DEFAULT && file == standard_soname;
    return is_last_resort ? own_library(standard_soname) : asked;
  }
  if (const ServedLibrary* const served = find_served(file_of(target.view())))
    return serve(*served->abi, served->is_fortran, asked);
  // Another copy of Isomer is left alone, since the program may use its other libraries too.
  const bool is_a_rival = has_soname(file_of(target.view()), standard_soname) &&
                          !exists(Text(folder_of(target.view()), "libisomer_core.so"));
  return is_a_rival ? own_library(standard_soname) : asked;
}

const char* library_for(const char* asked, unsigned stage) {
  if (!is_wanted) return asked;
  const char* const chosen = choose_library(asked, stage);
  if (chosen != asked && stage != LA_SER_ORIG) has_supplied_in_a_search = true;
  return chosen;
}

bool is_of_mpi_f08(std::string_view symbol) {
  const bool is_procedure = starts_with_any(symbol, {"mpi_", "pmpi_"});
  return (is_procedure && symbol.find("_f08") != symbol.npos) ||
         starts_with_any(symbol, {"ompi_f08_", "__mpi_f08"});
}

/// MPI::COMM_WORLD and MPI::Init. Open MPI's <mpi.h> makes any C++ program name much else.
bool is_of_cxx_bindings(std::string_view symbol) {
  return starts_with_any(symbol,
                         {"_ZN3MPI10COMM_WORLDE", "_ZN3MPI4InitE", "_ZN3MPI11Init_threadE"});
}

void check_user_of(const Abi& abi, const LoadedObject& user) {
  if (const char* const symbol = user.find_name(is_of_mpi_f08)) {
    refuse(user.name(), " uses the mpi_f08 module of ", abi.title, " (", symbol,
           "), which is no part of its ABI; rebuild it with Isomer's mpifort");
  }
  if (user.find_name(is_of_cxx_bindings) != nullptr) {
    refuse(user.name(), " uses the C++ bindings of ", abi.title,
           " (such as MPI::COMM_WORLD), which MPI 3 removed; use the C calls");
  }
}

/// Left alone, another runtime would make each rank a job of its own.
void check_for_rival(const LoadedObject& object) {
  const std::string_view file = file_of(object.name());
  const auto has = [&](std::string_view call) {
    return object.find_name([&](std::string_view name) { return name.ends_with(call); }) != nullptr;
  };
  if (is_named_like_mpi(file) && has("MPI_Init")) {
    refuse("it needs ", object.name(),
           ", an MPI whose ABI Isomer does not know. If that is MPICH's or Open MPI's, say so with "
           "--abi; otherwise rebuild the program with mpicc");
  }
  if (file.starts_with("libmpi_ilp64"))
    refuse("it needs ", object.name(), ", for 8-byte INTEGERs, which Isomer does not support");
  if (starts_with_any(file, {"liboshmem.so", "libsma.so"}) && has("shmem_init"))
    refuse("it needs ", object.name(), ", another OpenSHMEM; rebuild it with oshcc");
}

void check(const LoadedObject& object) {
  const std::string_view file = file_of(object.name());
  const auto is_of_isomer = [](std::string_view name) { return name.starts_with("isomer_MPI"); };
  if (file.starts_with("libisomer") ||
      (file.starts_with("libmpi") && object.find_name(is_of_isomer) != nullptr))
    return;
  check_for_rival(object);
  const Abi* foreign = nullptr;
  object.for_each_needed_library([&](std::string_view needed) {
    if (needed == standard_soname) use_abi(standard_abi, object.name());
    if (const ServedLibrary* const served = find_served(needed)) foreign = served->abi;
  });
  if (foreign != nullptr) check_user_of(*foreign, object);
}

}  // namespace
}  // namespace isomer::loader

extern "C" [[gnu::visibility("default")]] unsigned la_version(unsigned version) {
  return std::min<unsigned>(version, LAV_CURRENT);  // to withdraw with 0 crashes glibc 2.36
}

extern "C" [[gnu::visibility("default")]] char* la_objsearch(const char* name,
                                                             uintptr_t* /*cookie*/,
                                                             unsigned stage) {
  return const_cast<char*>(isomer::loader::library_for(name, stage));
}

extern "C" [[gnu::visibility("default")]] unsigned la_objopen(link_map* map, Lmid_t /*space*/,
                                                              uintptr_t* /*cookie*/) {
  const isomer::loader::LoadedObject object(*map);
  if (isomer::loader::is_wanted) isomer::loader::check(object);
  isomer::loader::static_tls.add(object.static_tls_size());
  return 0;  // no symbols are audited, so calls cost what they did
}

extern "C" [[gnu::visibility("default")]] void la_activity(uintptr_t* /*cookie*/, unsigned state) {
  if (state == LA_ACT_CONSISTENT) isomer::loader::static_tls.end();
}
