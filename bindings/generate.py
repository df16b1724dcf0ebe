"""Usage: generate.py TEMPLATE [ABI]

Prints the template, with each line @NAME@ replaced by a part of the bindings at that line's indent.
ABI names a file in abis/, for the parts that are of another MPI's ABI.
"""

import re
import sys
import textwrap
from collections.abc import Callable, Iterable
from pathlib import Path

import c_header
import foreign_calls
import foreign_values
import fortran_glue
import fortran_interfaces as fortran
from abi import Abi, read_abi
from table import Entry, read_table

PARTS: dict[str, Callable[[list[Entry]], Iterable[str]]] = {
    "C_DECLARATIONS": c_header.declarations,
    "HANDLE_TYPES": lambda _: fortran.handle_types(),
    "HANDLE_COMPARISONS": lambda _: fortran.handle_comparisons(),
    "NUMBERS": fortran.numbers,
    "INTEGER_CONSTANTS": lambda table: fortran.constants(table, is_f08=False),
    "F08_CONSTANTS": lambda table: fortran.constants(table, is_f08=True),
    "FUNCTION_TYPES": fortran.functions,
    "INTEGER_INTERFACES": fortran.mpi_interfaces,
    "F08_INTERFACES": fortran.f08_interfaces,
    "INTEGER_FUNCTIONS": fortran_glue.integer_functions,
    "F08_FUNCTIONS": fortran_glue.f08_functions,
    "CORE_CALLS": foreign_calls.core_calls,
}

FOREIGN_PARTS: dict[str, Callable[[list[Entry], Abi], Iterable[str]]] = {
    "THEIR_NUMBERS": lambda _, abi: foreign_values.numbers(abi),
    "NAMED_INTEGERS": lambda _, abi: foreign_values.named_integers(abi),
    "ADDRESSES": lambda _, abi: foreign_values.addresses(abi),
    "OBJECT_DECLARATIONS": lambda _, abi: foreign_values.object_declarations(abi),
    "OBJECT_DEFINITIONS": lambda _, abi: foreign_values.object_definitions(abi),
    "PREDEFINED_HANDLES": lambda _, abi: foreign_values.predefined_handles(abi),
    "FOREIGN_C_FUNCTIONS": foreign_calls.functions,
    "FOREIGN_FORTRAN_FUNCTIONS": fortran_glue.foreign_functions,
}


def main() -> None:
    folder = Path(__file__).parent
    table = read_table(folder / "table")

    def part(marker: re.Match[str]) -> str:
        indent, name = marker.groups()
        if name in PARTS:
            lines = PARTS[name](table)
        else:
            lines = FOREIGN_PARTS[name](table, read_abi(folder / "abis" / f"{sys.argv[2]}.txt", table))
        return textwrap.indent("\n".join(lines), indent)

    sys.stdout.write(re.sub(r"(?m)^( *)@(\w+)@$", part, Path(sys.argv[1]).read_text()))


if __name__ == "__main__":
    main()
