"""The pages of MPI's calls, from the table in bindings/."""

from collections.abc import Iterator
from pathlib import Path

import c_header
from fortran_interfaces import body_of
from fortran_procedures import Procedure, f08_procedures, fortran_calls, integer_procedure
from kinds import Family
from roff import Page, escaped, example
from table import Call, Comment, read_table


def in_fortran(module: str, procedures: list[Procedure], name: str) -> str:
    lines = [f"use {module}"]
    for procedure in procedures:
        # A generic name cannot tell callbacks apart.
        takes_callback = any(argument.kind.family is Family.CALLBACK for argument in procedure.arguments)
        called = procedure.call.name if takes_callback else name
        heading, _import, _implicit, *declarations, _end = body_of(procedure, called)
        lines += ["", heading, *("  " + line for line in declarations if not line.startswith("!"))]
    return example(lines)


def synopsis(call: Call, callbacks: list[Call], has_fortran: bool) -> Iterator[str]:
    if "fortran_only" not in call.flags:
        lines = ["#include <mpi.h>"]
        for declared in [*callbacks, call]:
            for form in declared.forms:
                lines += ["", next(c_header.declarations_of(form)).removeprefix("ISOMER_MPI_DIRECT ")]
        yield from (".SS C", example(lines))
    if has_fortran:
        yield ".SS Fortran"
        if procedures := [procedure for procedure in f08_procedures(call) if procedure.is_f08]:
            yield from (in_fortran("mpi_f08", procedures, call.name), ".PP")
        yield in_fortran("mpi", [integer_procedure(call)], call.name)


def arguments(call: Call) -> Iterator[str]:
    for direction, verb in (("in", "Reads"), ("out", "Writes"), ("inout", "Reads and writes")):
        if names := [argument.name for argument in call.arguments if argument.direction == direction]:
            yield f".TP 18\n{verb}\n{escaped(', '.join(names))}"


def result(call: Call) -> str:
    if call.name.startswith("MPI_T_"):
        return "MPI_SUCCESS, or one of the MPI_T_ERR_ codes. No error handler is called."
    return (
        "MPI_SUCCESS or an error class, which Fortran gets in ierror. An error first goes to an error"
        " handler. By default that ends the job with a line that names the call and the value, except"
        " on a file."
    )


def blocking_form(name: str, names: set[str]) -> tuple[str, str] | None:
    if name.endswith("_init") and name.removesuffix("_init") in names:
        return name.removesuffix("_init"), "make a persistent request to "
    blocking = "MPI_" + name.removeprefix("MPI_I").capitalize()
    return (blocking, "start to ") if blocking in names else None


def pages(folder: Path) -> Iterator[Page]:
    table = read_table(folder)
    calls = {entry.name: entry for entry in table if isinstance(entry, Call)}
    names = set(calls)
    fortran_names = {call.name for call in fortran_calls(table)}
    comment = ""
    for entry in table:
        if isinstance(entry, Comment):
            comment = entry.text
        if not isinstance(entry, Call) or entry.is_callback:
            continue
        kinds = dict.fromkeys(argument.kind.name for argument in entry.arguments)
        callbacks = [calls[kind] for kind in kinds if kind in calls]
        sections = {
            "SYNOPSIS": "\n".join(synopsis(entry, callbacks, entry.name in fortran_names)),
            "ARGUMENTS": "\n".join(arguments(entry)),
            "RETURN VALUE": "" if entry.result else result(entry),
        }
        aliases = [form.name for form in entry.forms[1:]]
        yield Page(entry.name, aliases, sections, comment, blocking_form(entry.name, names))
