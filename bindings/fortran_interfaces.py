"""The table as the declarations of mpif.h and of the modules mpi and mpi_f08."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from fortran_procedures import Procedure, f08_procedures, fortran_calls, integer_procedure, is_in_fortran
from kinds import HANDLES, KINDS, Family, Kind
from table import Argument, Call, Constants, Entry, Sentinel, split_list

HANDLE_TYPES = [f"MPI_{name}" for name in HANDLES]

# Whatever -fdefault-integer-8 makes of INTEGER.
FIXED_INTEGER = "integer(4)"


def type_of(kind: Kind, is_f08: bool) -> str:
    return kind.f08 if is_f08 and kind.f08 else kind.fortran


def dimensions_of(argument: Argument, is_f08: bool, last: str) -> str:
    kind = argument.kind
    own = [kind.first_dimension] if kind.first_dimension and not (is_f08 and kind.f08) else []
    is_array = argument.length and kind.family is not Family.STRING and kind.name != "sized_string"
    dimensions = own + (split_list(argument.length)[:-1] + [last] if is_array else [])
    return f"({', '.join(dimensions)})" if dimensions else ""


def intent_of(argument: Argument, is_f08: bool) -> str:
    family = argument.kind.family
    if family in (Family.CALLBACK, Family.DETACHED) or argument.kind.name == "memory":
        return "out" if is_f08 and family is Family.DETACHED else ""
    if argument.direction == "in":
        return "in"
    # A sentinel may stand for these, and a buffer is seldom written whole.
    if family in (Family.CHOICE, Family.SENTINEL):
        return ""
    # Programs from before the modules expect a result that the call leaves alone to keep its value.
    return argument.direction if is_f08 else "inout"


def declaration_of(argument: Argument, procedure: Procedure) -> Iterator[str]:
    attributes = [type_of(argument.kind, procedure.is_f08)]
    dimensions = dimensions_of(argument, procedure.is_f08, "*")
    if procedure.takes_descriptor(argument):
        dimensions = "(..)"
    elif attributes == ["type(*)"]:
        dimensions = "(*)"
        yield f"!GCC$ attributes no_arg_check :: {argument.name}"
    if not procedure.call.is_callback and (intent := intent_of(argument, procedure.is_f08)):
        attributes.append(f"intent({intent})")
    if argument.kind.family is Family.CHOICE and procedure.call.keeps_buffers:
        # Without TARGET, gfortran takes it that no later call can touch the buffer.
        attributes += ["target"] + ["asynchronous"] * procedure.is_f08
    if argument.name == "extra_state" and procedure.call.request:
        attributes.append("target")
    yield f"{', '.join(attributes)} :: {argument.name}{dimensions}"


def body_of(procedure: Procedure, name: str) -> Iterator[str]:
    call = procedure.call
    is_function = call.result not in ("", "nothing")
    unit = "function" if is_function else "subroutine"
    names = [argument.name for argument in procedure.arguments] + ["ierror"] * procedure.has_ierror
    yield f"{unit} {name}({', '.join(names)})"
    yield from ("import", "implicit none")
    if is_function:
        yield f"{KINDS[call.result].fortran} :: {name}"
    for argument in procedure.arguments:
        yield from declaration_of(argument, procedure)
    if procedure.has_ierror:
        is_optional = procedure.is_f08 and not call.is_callback
        yield "integer, optional, intent(out) :: ierror" if is_optional else "integer :: ierror"
    yield f"end {unit}"


def interface_of(generic: str, specifics: list[Procedure]) -> Iterator[str]:
    """For the call and its profiling twin. A generic name is stricter about the ranks of arrays."""
    for twin in ("", "P"):
        is_generic = [procedure.name for procedure in specifics] != [generic]
        yield f"interface {twin}{generic}" if is_generic else "interface"
        for procedure in specifics:
            yield from body_of(procedure, twin + procedure.name)
        yield "end interface"


def with_c_pointer(call: Call) -> Call | None:
    """The form of an allocating call that `use mpi` has for TYPE(C_PTR)."""
    pointer = replace(KINDS["pointer"], fortran=KINDS["pointer"].f08)
    arguments = tuple(replace(a, kind=pointer) if a.kind.name == "pointer" else a for a in call.arguments)
    return replace(call, name=call.name + "_cptr", arguments=arguments) if arguments != call.arguments else None


def mpi_interfaces(table: list[Entry]) -> Iterator[str]:
    for call in fortran_calls(table):
        if not call.is_callback:
            forms = (form for form in (call, with_c_pointer(call)) if form)
            yield from interface_of(call.name, [integer_procedure(form) for form in forms])


def f08_interfaces(table: list[Entry]) -> Iterator[str]:
    for call in fortran_calls(table):
        procedures = f08_procedures(call)
        if call.is_callback:
            for procedure in procedures:
                yield from ("abstract interface", *body_of(procedure, procedure.call.name), "end interface")
        elif any(argument.kind.family is Family.CALLBACK for argument in call.arguments):
            # Procedures that differ only in their callbacks cannot share a name.
            for procedure in procedures:
                yield from interface_of(procedure.call.name, [procedure])
        else:
            yield from interface_of(call.name, procedures)


def constants_in(table: list[Entry]) -> Iterator[tuple[Kind, str, int]]:
    for entry in table:
        if isinstance(entry, Constants) and entry.kind.name != "c_index":
            for name, value in entry.values.items():
                if is_in_fortran(name):
                    yield entry.kind, name, int(value, 0)


def numbers(table: list[Entry]) -> Iterator[str]:
    for kind, name, value in constants_in(table):
        if kind.family is Family.PLAIN:
            # A limit in C counts the terminator.
            declared = "integer(8)" if kind.c == "MPI_Offset" else FIXED_INTEGER
            yield f"{declared}, parameter :: {name} = {value - (kind.name == 'limit')}"


def handles(table: list[Entry], is_f08: bool) -> Iterator[str]:
    for kind, name, value in constants_in(table):
        if kind.family is Family.HANDLE and is_f08:
            yield f"{kind.f08}, parameter :: {name} = {kind.c}({value})"
        elif kind.family is Family.HANDLE:
            yield f"{FIXED_INTEGER}, parameter :: {name} = {value}"


def predefined_callbacks(table: list[Entry], is_f08: bool) -> Iterator[str]:
    for kind, name, _ in constants_in(table):
        if kind.family is Family.CALLBACK and (is_f08 or not kind.name.endswith("_c")):
            yield f"{type_of(kind, is_f08)} :: {name}"


def sentinels(table: list[Entry], is_f08: bool) -> Iterator[str]:
    """Those of one kind share a common block, in the table's order."""
    blocks = defaultdict(list)
    for entry in table:
        if isinstance(entry, Sentinel):
            blocks[entry.argument.kind.name].append(entry.argument)
    for block, members in blocks.items():
        for member in members:
            declared = type_of(member.kind, is_f08).replace("(*)", "")
            declared = FIXED_INTEGER if declared in ("integer", "type") else declared
            yield f"{declared} {member.name}{dimensions_of(member, is_f08, '1')}"
            yield f"common /isomer_mpi_{block}/ {member.name}"
            if is_f08:
                yield f"target {member.name}"


def constants(table: list[Entry], is_f08: bool) -> Iterator[str]:
    """Those whose types depend on the interface."""
    yield from handles(table, is_f08)
    yield from predefined_callbacks(table, is_f08)
    yield from sentinels(table, is_f08)


def functions(table: list[Entry]) -> Iterator[str]:
    for call in fortran_calls(table):
        if call.result in KINDS:
            for name in (call.name, "P" + call.name):
                yield f"{KINDS[call.result].fortran}, external :: {name}"


def handle_types() -> Iterator[str]:
    for name in HANDLE_TYPES:
        yield from (f"type, bind(c) :: {name}", "integer(c_int) :: MPI_VAL", "end type")
    for operator, verb in (("==", "same"), ("/=", "other")):
        listed = ", ".join(f"{verb}_{name}" for name in HANDLE_TYPES)
        yield from (f"interface operator({operator})", f"module procedure {listed}", "end interface")
        yield f"private :: {listed}"


def handle_comparisons() -> Iterator[str]:
    for name in HANDLE_TYPES:
        for operator, verb in (("==", "same"), ("/=", "other")):
            yield f"elemental logical function {verb}_{name}(left, right)"
            yield f"type({name}), intent(in) :: left, right"
            yield f"{verb}_{name} = left%MPI_VAL {operator} right%MPI_VAL"
            yield "end function"
