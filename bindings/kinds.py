"""The kinds of argument that the table names, and their types in each language."""

from dataclasses import dataclass, replace
from enum import Enum, auto


class Family(Enum):
    """Kinds of one family cross from one language to another in the same way."""

    PLAIN = auto()  # the same bits in C and Fortran
    HANDLE = auto()
    INDEX = auto()  # Fortran counts from 1
    SENTINEL = auto()  # plain, but certain addresses have a meaning
    STRING = auto()
    CHOICE = auto()  # the program's data, of any type
    DETACHED = auto()  # an address that only C and mpi_f08 can return
    C_ONLY = auto()  # Fortran leaves the argument out
    CALLBACK = auto()
    SPECIAL = auto()


class Passing(Enum):
    """How C takes an argument."""

    VALUE = auto()  # but by pointer if it is written, or an array
    POINTER = auto()  # to const, unless it is written
    AS_TYPED = auto()  # whatever its direction


@dataclass(frozen=True)
class Kind:
    name: str
    c: str
    fortran: str = ""  # with mpif.h and `use mpi`
    family: Family = Family.PLAIN
    passing: Passing = Passing.VALUE
    f08: str = ""  # where mpi_f08 differs
    first_dimension: str = ""  # of a Fortran type that is itself an array
    large: "Kind | None" = None  # what it becomes in a call's _c form


INTEGER = "integer"
ADDRESS = "integer(MPI_ADDRESS_KIND)"
CHARACTER = "character(*)"

_int = Kind("int", "int", INTEGER)
_address = Kind("address", "MPI_Aint", ADDRESS)
_offset = Kind("offset", "MPI_Offset", "integer(MPI_OFFSET_KIND)")
_large_count = Kind("large_count", "MPI_Count", "integer(MPI_COUNT_KIND)")

# Integers that may hold a named constant, whose value is another in another ABI.
NAMED_INTEGERS = """
    amode assertion bind color combiner comparison distribution distribution_argument error_code
    flavor keyval lock_type memory_model order rank scope split_type tag thread_level topology
    typeclass var_class verbosity whence""".split()

# Only constants have these: macros, lengths of strings, and what just one language knows.
_CONSTANTS = "number limit c_index fortran_number".split()

HANDLES = "Comm Datatype Errhandler File Group Info Message Op Request Session Win".split()
_TOOL_TYPES = """
    cb_safety cvar_handle enum event_instance event_registration pvar_handle pvar_session
    source_order"""


def _handle(name: str) -> Kind:
    return Kind(name.lower(), f"MPI_{name}", INTEGER, Family.HANDLE, f08=f"type(MPI_{name})")


def _choice(name: str) -> Kind:
    return Kind(name, "void", "type(*)", Family.CHOICE, Passing.POINTER)


def _untyped(name: str, fortran: str, family: Family = Family.SPECIAL, f08: str = "") -> Kind:
    return Kind(name, "void*", fortran, family, Passing.AS_TYPED, f08)


_status = Kind(
    "status", "MPI_Status", INTEGER, Family.SENTINEL, Passing.POINTER, "type(MPI_Status)",
    "MPI_STATUS_SIZE",
)

KINDS = {
    kind.name: kind
    for kind in [
        _int,
        _address,
        _large_count,
        *(replace(_int, name=name) for name in NAMED_INTEGERS + _CONSTANTS),
        *(_handle(name) for name in HANDLES),
        *(Kind(f"T_{name}", f"MPI_T_{name}") for name in _TOOL_TYPES.split()),
        replace(_int, name="count", large=_large_count),
        replace(_int, name="displacement", large=_address),  # in memory
        replace(_address, name="distance", large=_large_count),  # in memory or in a file
        _offset,
        replace(_offset, name="view_start"),
        Kind("double", "double", "real(kind=8)"),
        Kind("logical", "int", "logical"),
        Kind("fortran_integer", "MPI_Fint"),
        Kind("ranges", "int", INTEGER, passing=Passing.AS_TYPED, first_dimension="3"),
        replace(_int, name="index", family=Family.INDEX),
        replace(_handle("Request"), name="cancelled_request", c="MPI_Request*", passing=Passing.AS_TYPED),
        _status,
        replace(_status, name="f_status", c="MPI_Fint", family=Family.PLAIN, f08=""),
        Kind("f08_status", "MPI_F08_status", "type(MPI_Status)", passing=Passing.POINTER),
        Kind("weight", "int", INTEGER, Family.SENTINEL, Passing.POINTER),
        Kind("spawn_code", "int", INTEGER, Family.SENTINEL, Passing.POINTER),
        Kind("string", "char", CHARACTER, Family.STRING, Passing.POINTER),
        Kind("text", "char", CHARACTER, Family.STRING, Passing.POINTER),  # leading blanks count
        Kind("sized_string", "char", CHARACTER, Family.SPECIAL, Passing.POINTER),
        Kind("argv", "char**", CHARACTER, Family.SPECIAL, Passing.AS_TYPED),
        Kind("argvs", "char***", CHARACTER, Family.SPECIAL, Passing.AS_TYPED),
        Kind("argc", "int", family=Family.C_ONLY),
        Kind("program_arguments", "char**", family=Family.C_ONLY),
        _choice("buffer"),  # buffer(count, datatype): the datatype describes this buffer alone
        _choice("blocks"),  # blocks(datatype): likewise, with a block for each rank
        _choice("partitions"),  # partitions(datatype): likewise, and in use one partition at a time
        _choice("operands"),  # operands[(count, datatype)]: it has no datatype of its own
        _choice("location"),  # only its address, or its first element, matters
        _untyped("memory", "type(*)", Family.CHOICE),  # contiguous, and given to the library
        _untyped("variable", "type(*)"),
        _untyped("pointer", ADDRESS, Family.PLAIN, "type(c_ptr)"),
        _untyped("detached", "type(*)", Family.DETACHED, "type(c_ptr)"),
        _untyped("any_logical", "logical", Family.PLAIN),
        _untyped("elements", "", f08="type(c_ptr), value"),
        _untyped("state", ADDRESS),
        _untyped("attribute", ADDRESS),
        _untyped("int_state", INTEGER),
        _untyped("int_attribute", INTEGER),
    ]
}


def callback_kind(name: str, has_large_form: bool) -> Kind:
    large = callback_kind(name + "_c", False) if has_large_form else None
    return Kind(
        name, name + "*", "external", Family.CALLBACK, Passing.AS_TYPED, f"procedure({name})",
        large=large,
    )
