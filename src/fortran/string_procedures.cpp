// The calls with arrays of strings, or with a length that counts C's terminator but not Fortran's.
#include <array>
#include <deque>
#include <vector>

#include "fortran/procedure.hpp"
#include "fortran/sentinels.hpp"
#include "fortran/strings.hpp"
#include "translation/handles.hpp"

namespace isomer::fortran {
namespace {

/// `length` is the room for `text` on entry, and its whole length on return.
void give_sized(std::string_view text, int& length, char* first, std::size_t capacity) noexcept {
  if (length > 0) assign(first, capacity, text.substr(0, length));
  length = static_cast<int>(text.size());
}

/// The room to offer a C call, which is left to refuse a negative length.
template <std::size_t Size>
int room_offered(const std::array<char, Size>& /*text*/, int length) noexcept {
  return length < 0 ? length : static_cast<int>(Size);
}

/// Lists of strings as C has them.
class StringLists {
 public:
  char* add(const char* first, std::size_t length) {
    return strings_.emplace_back(c_string(first, length)).data();
  }

  /// Up to the first that is blank. Each is `step` strings after the last.
  char** add_arguments(const char* first, std::size_t length, std::size_t step) {
    std::vector<char*>& list = lists_.emplace_back();
    for (; *list.emplace_back(add(first, length)) != '\0'; first += step * length) continue;
    list.back() = nullptr;
    return list.data();
  }

 private:
  std::deque<std::string> strings_;
  std::deque<std::vector<char*>> lists_;
};

}  // namespace

extern "C" void pmpi_info_get_(const int* info, const char* key, const int* length, char* value,
                               int* flag, int* ierror, std::size_t key_length,
                               std::size_t capacity) {
  answer("MPI_Info_get", mpi::no_handle, ierror, [&] {
    std::array<char, MPI_MAX_INFO_VAL + 1> text{};
    const int code = PMPI_Info_get(handle<MPI_Info>(*info), c_string(key, key_length).c_str(),
                                   std::min(*length, MPI_MAX_INFO_VAL), text.data(), flag);
    if (code == MPI_SUCCESS && *flag != 0) assign(value, capacity, text.data());
    return code;
  });
}
ISOMER_FORTRAN_NAMES(mpi_info_get)

extern "C" void pmpi_info_get_string_(const int* info, const char* key, int* length, char* value,
                                      int* flag, int* ierror, std::size_t key_length,
                                      std::size_t capacity) {
  answer("MPI_Info_get_string", mpi::no_handle, ierror, [&] {
    std::array<char, MPI_MAX_INFO_VAL + 1> text{};
    int room = room_offered(text, *length);
    const int code = PMPI_Info_get_string(
        handle<MPI_Info>(*info), c_string(key, key_length).c_str(), &room, text.data(), flag);
    if (code == MPI_SUCCESS && *flag != 0) give_sized(text.data(), *length, value, capacity);
    return code;
  });
}
ISOMER_FORTRAN_NAMES(mpi_info_get_string)

extern "C" void pmpi_session_get_nth_pset_(const int* session, const int* info, const int* n,
                                           int* length, char* name, int* ierror,
                                           std::size_t capacity) {
  std::array<char, MPI_MAX_PSET_NAME_LEN> text{};
  int room = room_offered(text, *length);
  const int code = PMPI_Session_get_nth_pset(handle<MPI_Session>(*session), handle<MPI_Info>(*info),
                                             *n, &room, text.data());
  if (code == MPI_SUCCESS) give_sized(text.data(), *length, name, capacity);
  set_ierror(ierror, code);
}
ISOMER_FORTRAN_NAMES(mpi_session_get_nth_pset)

extern "C" void pmpi_comm_spawn_(const char* command, const char* argv, const int* processes,
                                 const int* info, const int* root, const int* comm, int* intercomm,
                                 int* codes, int* ierror, std::size_t command_length,
                                 std::size_t argument_length) {
  answer("MPI_Comm_spawn", handle<MPI_Comm>(*comm), ierror, [&] {
    StringLists lists;
    const bool has_arguments =
        at_root(1, *root, handle<MPI_Comm>(*comm)) != 0 && argv != sentinel::argv_null;
    return PMPI_Comm_spawn(
        lists.add(command, command_length),
        has_arguments ? lists.add_arguments(argv, argument_length, 1) : MPI_ARGV_NULL, *processes,
        handle<MPI_Info>(*info), *root, handle<MPI_Comm>(*comm), new_handle<MPI_Comm>(intercomm),
        c_spawn_code(codes));
  });
}
ISOMER_FORTRAN_NAMES(mpi_comm_spawn)

/// `argvs(i, j)` is the j-th argument of the i-th command.
extern "C" void pmpi_comm_spawn_multiple_(const int* count, const char* commands, const char* argvs,
                                          const int* processes, const int* infos, const int* root,
                                          const int* comm, int* intercomm, int* codes, int* ierror,
                                          std::size_t command_length, std::size_t argument_length) {
  answer("MPI_Comm_spawn_multiple", handle<MPI_Comm>(*comm), ierror, [&] {
    const int programs = at_root(*count, *root, handle<MPI_Comm>(*comm));
    StringLists lists;
    std::vector<char*> c_commands;
    std::vector<char**> c_argvs;
    for (int at = 0; at < programs; ++at) {
      c_commands.push_back(lists.add(commands + at * command_length, command_length));
      if (argvs != sentinel::argvs_null)
        c_argvs.push_back(
            lists.add_arguments(argvs + at * argument_length, argument_length, programs));
    }
    return PMPI_Comm_spawn_multiple(
        *count, c_commands.data(), c_argvs.empty() ? MPI_ARGVS_NULL : c_argvs.data(), processes,
        Handles<MPI_Info>(infos, programs), *root, handle<MPI_Comm>(*comm),
        new_handle<MPI_Comm>(intercomm), c_spawn_code(codes));
  });
}
ISOMER_FORTRAN_NAMES(mpi_comm_spawn_multiple)

}  // namespace isomer::fortran
