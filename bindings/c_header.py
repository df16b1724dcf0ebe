"""The table as the declarations of <mpi.h>."""

import textwrap
from collections.abc import Iterator

from kinds import KINDS, Kind, Passing
from table import Argument, Call, Comment, Constants, Entry, Sentinel

ENUMERATED_TYPES = ("MPI_T_cb_safety", "MPI_T_source_order")


def pointer_type(kind: Kind) -> str:
    return kind.c if kind.passing is Passing.AS_TYPED else kind.c + "*"


def parameter(argument: Argument) -> str:
    kind, name = argument.kind, argument.name
    const = "const " if argument.direction == "in" else ""
    if kind.passing is Passing.AS_TYPED:
        return f"{kind.c} {name}" + (f"[][{kind.first_dimension}]" if kind.first_dimension else "")
    if kind.passing is Passing.POINTER:
        return f"{const}{kind.c}* {name}"
    if argument.length:
        return f"{const}{kind.c} {name}[]"
    return f"{kind.c} {name}" if const else f"{kind.c}* {name}"


def result_type(call: Call) -> str:
    return {"": "int", "nothing": "void"}.get(call.result) or KINDS[call.result].c


def declarations_of(call: Call) -> Iterator[str]:
    listed = [parameter(argument) for argument in call.arguments] + ["..."] * call.is_variadic
    signature = f"{call.name}({', '.join(listed) or 'void'});"
    if call.is_callback:
        yield f"typedef {result_type(call)} {signature}"
    else:
        for twin in ("", "P"):
            yield f"ISOMER_MPI_DIRECT {result_type(call)} {twin}{signature}"


def definitions_of(constants: Constants) -> Iterator[str]:
    kind, values = constants.kind, constants.values.items()
    enumerators = ",\n".join(f"  {name} = {value}" for name, value in values).splitlines()
    if kind.name in ("number", "limit"):
        yield from (f"#define {name} {value}" for name, value in values)
    elif kind.c in ENUMERATED_TYPES:
        yield from (f"typedef enum {kind.c} {{", *enumerators, f"}} {kind.c};")
    elif kind.c != "int":
        yield from (f"#define {name} (({kind.c}){value})" for name, value in values)
    elif kind.name != "fortran_number":
        yield from ("enum {", *enumerators, "};")


def lines_of(entry: Entry) -> Iterator[str]:
    if isinstance(entry, Comment):
        yield from ("", f"/* {entry.text} */")
    elif isinstance(entry, Constants):
        yield from definitions_of(entry)
    elif isinstance(entry, Sentinel):
        argument = entry.argument
        yield f"#define {argument.name} (({pointer_type(argument.kind)}){entry.value})"
    elif "fortran_only" not in entry.flags:
        for form in entry.forms:
            yield from declarations_of(form)


def declarations(table: list[Entry]) -> Iterator[str]:
    for entry in table:
        for line in lines_of(entry):
            yield line if line.startswith("#") else textwrap.fill(line, 100, subsequent_indent="    ")
