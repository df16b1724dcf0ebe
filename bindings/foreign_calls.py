"""The table as the C calls of another ABI. Each translates its arguments, and makes Isomer's."""

import re
from collections.abc import Iterator
from dataclasses import replace

from abi import NAMED, Abi
from c_header import parameter, result_type
from kinds import Family
from table import Argument, Call, Entry
from translation import Translation

# Isomer's calls that src/foreign_abi/adapters.cpp and removed_calls.cpp stand in front of.
ADAPTED = """
    MPI_Abi_get_version MPI_Attr_get MPI_Comm_get_attr MPI_Comm_get_info MPI_Comm_split_type
    MPI_Get_library_version MPI_Get_version MPI_Type_create_struct MPI_Type_get_contents
    MPI_Type_get_contents_c MPI_Type_get_name MPI_Win_get_attr""".split()

# Calls that MPI 3 removed, and that differ from their successors only in name.
RENAMED = {
    "MPI_Address": "MPI_Get_address",
    "MPI_Errhandler_get": "MPI_Comm_get_errhandler",
    "MPI_Errhandler_set": "MPI_Comm_set_errhandler",
    "MPI_Type_hindexed": "MPI_Type_create_hindexed",
    "MPI_Type_hvector": "MPI_Type_create_hvector",
    "MPI_Type_struct": "MPI_Type_create_struct",
}


def c_calls(table: list[Entry]) -> Iterator[Call]:
    for entry in table:
        if isinstance(entry, Call) and not entry.is_callback and "fortran_only" not in entry.flags:
            yield from entry.forms


def is_by_hand(call: Call) -> bool:
    is_conversion = re.search(r"_(toint|fromint|(c|f|f08)2(c|f|f08))$", call.name)
    has_callback = any(argument.kind.family is Family.CALLBACK for argument in call.arguments)
    return bool(is_conversion) or has_callback or call.name == "MPI_T_pvar_handle_alloc"


def their_parameter(argument: Argument) -> str:
    kind = argument.kind
    if kind.family is Family.HANDLE:
        typed = re.sub(r"\w+", r"Their<\g<0>>", kind.c)
    elif kind.name in NAMED and kind.c.startswith("MPI_T_"):
        typed = "int"
    else:
        typed = "TheirStatus" if kind.name == "status" else kind.c
    return parameter(replace(argument, kind=replace(kind, c=typed)))


class FromC(Translation):
    def value(self, argument: Argument) -> str:
        return argument.name

    def own_expression(self, argument: Argument) -> str:
        kind, name = argument.kind, argument.name
        # No sentinel is valid in a message, and Isomer's own check knows MPICH's.
        is_message = any(other.kind.name == "tag" for other in self.call.arguments)
        if kind.family is Family.CHOICE and kind.name != "location" and not is_message:
            return f"our_buffer({name})"
        if kind.name == "status":
            return f"unless_ignored({name})"
        if kind.name == "weight" or (kind.name, argument.direction) == ("T_pvar_handle", "in"):
            return f"our_{kind.name}({name})"
        if kind.family is Family.DETACHED:
            return f"NewBuffer({name})"
        if kind.family is Family.STRING and self.has_less_room(argument):
            limit = argument.length
            room = f"their_{limit.removeprefix('MPI_').lower()}"
            return f"CutString<{limit}>({name}, {room}, {self.result_length()})"
        return name

    def has_less_room(self, argument: Argument) -> bool:
        limit, abi = argument.length, self.abi
        return abi is not None and limit in abi.facts and abi.number(limit) < abi.standard[limit][1]


def function_of(call: Call, abi: Abi) -> Iterator[str]:
    translation = FromC(call, abi)
    listed = [their_parameter(argument) for argument in call.arguments] + ["..."] * call.is_variadic
    made = translation.made()
    if any(map(translation.may_allocate, call.arguments)):
        made = translation.guarded(f"return {made};")
    yield f"ISOMER_FOREIGN_CALL({result_type(call)}, {call.name}, ({', '.join(listed)})) {{"
    yield from (f"  return {made if call.result else f'their_result({made})'};", "}")


def functions(table: list[Entry], abi: Abi) -> Iterator[str]:
    for call in c_calls(table):
        if not is_by_hand(call):
            yield from function_of(call, abi)
    for name, call_name in (RENAMED | abi.aliases).items():
        yield f"ISOMER_FOREIGN_ALIAS({name}, {call_name})"
    for name in abi.answering_no:
        yield f"ISOMER_FOREIGN_CALL(int, {name}, ()) {{ return 0; }}"
    for name in abi.unsupported:
        yield f'ISOMER_FOREIGN_CALL(int, {name}, ()) {{ return refuse_extension("{name}"); }}'


def core_calls(table: list[Entry]) -> Iterator[str]:
    for call in c_calls(table):
        yield f'extern "C" decltype(::{call.name}) isomer_{call.name};'
        if call.name in ADAPTED:
            yield f"decltype(::{call.name}) adapted_{call.name};"
        prefix = "adapted" if call.name in ADAPTED else "isomer"
        yield f"constexpr auto& P{call.name} = {prefix}_{call.name};"
