// What a program can ask of a window, and keep with it.
#include "mpi/calls/arguments.hpp"
#include "mpi/calls/call.hpp"
#include "mpi/errors/codes.hpp"
#include "mpi/groups/group.hpp"
#include "mpi/info/info.hpp"
#include "mpi/windows/window.hpp"

namespace isomer::mpi {
namespace {

struct SharedPart {
  void* base;
  MPI_Aint size;
  MPI_Aint unit;
};

/// A part that loads and stores cannot reach counts as empty. MPI_PROC_NULL asks for the first that
/// is not.
SharedPart shared_part_of(const Window& window, int rank) {
  const auto part_of = [&](int member) -> SharedPart {
    const device::Window::Neighbour* const near = window.memory.neighbour(member);
    const MPI_Aint unit = window.memory.member(member).unit;
    if (near == nullptr || near->base == nullptr) return {nullptr, 0, unit};
    return {near->base, static_cast<MPI_Aint>(window.memory.member(member).size), unit};
  };
  if (window.memory.is_dynamic()) fail(MPI_ERR_RMA_FLAVOR, "the window is dynamic");
  if (window.checked_rank(rank) != MPI_PROC_NULL) return part_of(rank);
  for (int member = 0; member < window.group().size(); ++member) {
    if (const SharedPart part = part_of(member); part.size != 0) return part;
  }
  return part_of(0);
}

std::string_view name_of_window(MPI_Win win) {
  if (win == MPI_WIN_NULL) return "MPI_WIN_NULL";
  return window_of(win).name;
}

void get_window_attribute(Window& window, int key, void* value, int* flag) {
  const auto predefined = window.predefined_attribute(key);
  if (!predefined) return window.attributes.get(window, key, value, flag);
  required(static_cast<void**>(value), "attribute_val") = *predefined;
  required(flag, "flag") = 1;
}

}  // namespace

ISOMER_MPI_TWINS(Win_shared_query,
                 (MPI_Win win, int rank, MPI_Aint* size, Displacement* unit, void* base), win, {
                   const SharedPart part = shared_part_of(window_of(win), rank);
                   required(size, "size") = part.size;
                   required(unit, "disp_unit") = count_or_undefined<Displacement>(part.unit);
                   required(static_cast<void**>(base), "baseptr") = part.base;
                 })

ISOMER_MPI_CALL(Win_get_group, (MPI_Win win, MPI_Group* group), win, {
  MPI_Group& given = required(group, "group");
  given = give_group(window_of(win).group().ranks(), window_of(win).session());
})

ISOMER_MPI_CALL(Win_get_info, (MPI_Win win, MPI_Info* info), win, {
  MPI_Info& given = required(info, "info_used");
  given = give_info(hints_in_use(window_of(win).hints(), HintScope::window));
})

ISOMER_MPI_CALL(Win_set_info, (MPI_Win win, MPI_Info info), win,
                { update_hints(window_of(win).hints(), HintScope::window, info); })

ISOMER_MPI_CALL(Win_get_name, (MPI_Win win, char* name, int* length), win, {
  required(length, "resultlen") =
      write_string(name_of_window(win), required(name, "win_name"), MPI_MAX_OBJECT_NAME);
})

ISOMER_MPI_CALL(Win_set_name, (MPI_Win win, const char* name), win, {
  Window& window = window_of(win);
  window.name = object_name(required(name, "win_name"));
  window.memory.label = window.name.empty() ? "" : fmt::format("the window '{}'", window.name);
})

ISOMER_MPI_CALL(Win_create_keyval,
                (MPI_Win_copy_attr_function * copy, MPI_Win_delete_attr_function* erase, int* key,
                 void* state),
                no_handle, {
                  int& made = required(key, "win_keyval");
                  made = create_keyval(Window::kind, copy, erase, state);
                })

ISOMER_MPI_CALL(Win_free_keyval, (int* key), no_handle,
                { free_keyval(Window::kind, required(key, "win_keyval")); })

ISOMER_MPI_CALL(Win_get_attr, (MPI_Win win, int key, void* value, int* flag), win,
                { get_window_attribute(window_of(win), key, value, flag); })

ISOMER_MPI_CALL(Win_set_attr, (MPI_Win win, int key, void* value), win, {
  Window& window = window_of(win);
  window.attributes.set(window, key, AttributeValue(value));
})

ISOMER_MPI_CALL(Win_delete_attr, (MPI_Win win, int key), win, {
  Window& window = window_of(win);
  window.attributes.erase(window, key);
})

ISOMER_MPI_CALL(Win_create_errhandler,
                (MPI_Win_errhandler_function * function, MPI_Errhandler* handler), no_handle, {
                  give_new_handler(reinterpret_cast<HandlerFunction*>(function),
                                   "win_errhandler_fn", Window::kind, handler);
                })

ISOMER_MPI_CALL(Win_set_errhandler, (MPI_Win win, MPI_Errhandler handler), win,
                { window_of(win).set_error_handler(error_handler_of(handler)); })

ISOMER_MPI_CALL(Win_get_errhandler, (MPI_Win win, MPI_Errhandler* handler), win, {
  MPI_Errhandler& given = required(handler, "errhandler");
  given = give_handle(*window_of(win).error_handler());
})

ISOMER_MPI_CALL(Win_call_errhandler, (MPI_Win win, int code), win,
                { window_of(win).raise(code, "MPI_Win_call_errhandler", describe_raised(code)); })

}  // namespace isomer::mpi
