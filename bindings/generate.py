"""Usage: generate.py TEMPLATE

Prints the template, with each line @NAME@ replaced by a part of the bindings at that line's indent.
"""

import re
import sys
import textwrap
from collections.abc import Callable, Iterable
from pathlib import Path

import c_header
import fortran_glue
import fortran_interfaces as fortran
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
}


def main() -> None:
    table = read_table(Path(__file__).parent / "table")

    def part(marker: re.Match[str]) -> str:
        return textwrap.indent("\n".join(PARTS[marker[2]](table)), marker[1])

    sys.stdout.write(re.sub(r"(?m)^( *)@(\w+)@$", part, Path(sys.argv[1]).read_text()))


if __name__ == "__main__":
    main()
