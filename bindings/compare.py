"""Usage: compare.py ABI MPICC MPIFORT

Compares a file in abis/ with the MPI that those wrappers belong to. Prints each fact that differs
or is missing, and then how many agree. A release need not have every name.
"""

import contextlib
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from abi import Abi, read_abi
from kinds import Family
from table import read_table

# Open MPI hides the names that MPI 3 removed, unless this says not to.
C_FLAGS = ["-w", "-DOMPI_OMIT_MPI1_COMPAT_DECLS=0"]

# Kinds of constant that are the program's own business.
UNTRANSLATED = ("number", "c_index", "fortran_number")


def output_of(command: list[str]) -> str:
    return subprocess.check_output(command, text=True)


def compiled(compiler: list[str], source: str, suffix: str) -> str:
    """What the compiler prints."""
    Path("source" + suffix).write_text(source + "\n")
    return output_of([*compiler, "source" + suffix])


def printed_by(compiler: list[str], source: str, suffix: str) -> list[int]:
    compiled(compiler, source, suffix)
    return [int(word) for word in output_of(["./a.out"]).split()]


def in_c(abi: Abi, mpicc: str) -> Iterator[tuple[str, object, object]]:
    """Each is a name, its value here, and its value there."""
    header = compiled([mpicc, *C_FLAGS, "-E", "-dD"], "#include <mpi.h>", ".c")
    words = set(re.findall(r"\w+", header))
    variables = set(re.findall(r"(?m)^extern .* (MPI_\w+)\b", header))
    for name, (kind, _) in abi.standard.items():
        is_needed = kind.name not in UNTRANSLATED and kind.family is not Family.CALLBACK
        if is_needed and name in words - variables - abi.facts.keys():
            yield name, "missing", "defined"

    facts = {name: fact for name, fact in abi.facts.items() if name in words}
    source = "#define _GNU_SOURCE\n#include <dlfcn.h>\n#include <link.h>\n#include <mpi.h>\n#include <stdio.h>\n"
    source += "int main(void) { Dl_info place; ElfW(Sym)* symbol;\n"
    expected = []
    for name, fact in facts.items():
        if isinstance(fact.c, str):
            source += f'printf("%d ", (void*){name} == dlsym(RTLD_DEFAULT, "{fact.c}"));\n'
            source += f"dladdr1({name}, &place, (void**)&symbol, RTLD_DL_SYMENT);\n"
            source += 'printf("%zu ", symbol->st_size);\n'
            expected += [(f"{name} == &{fact.c}", 1), (f"sizeof {fact.c}", fact.object_size)]
        else:
            source += f'printf("%ld ", (long)({name}));\n'
            expected.append((name, fact.c))
    found = printed_by([mpicc, *C_FLAGS], source + "}", ".c")
    for (name, here), there in zip(expected, found, strict=True):
        yield name, here, there


def in_fortran(abi: Abi, mpifort: str) -> Iterator[tuple[str, object, object]]:
    include = "include 'mpif.h'\n"
    symbols = compiled([mpifort, "-fsyntax-only", "-fdump-fortran-original"], include + "end", ".f90")
    constants = re.findall(r"symbol: '(\w+)'.*\n.*\n *attributes: \(PARAMETER", symbols)
    names = [name.upper() for name in constants if name.upper() in abi.facts]
    statements = "".join(f"print *, {name}\n" for name in names)
    found = printed_by([mpifort], include + statements + "end", ".f90")
    for name, there in zip(names, found, strict=True):
        is_limit = name in abi.standard and abi.standard[name][0].name == "limit"
        yield f"Fortran's {name}", abi.facts[name].fortran - is_limit, there


def main() -> int:
    name, mpicc, mpifort = sys.argv[1:]
    folder = Path(__file__).resolve().parent
    abi = read_abi(folder / "abis" / f"{name}.txt", read_table(folder / "table"))
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        compared = [*in_c(abi, mpicc), *in_fortran(abi, mpifort)]
    # MPICH defines a datatype that its compilers lack as the null one.
    null = abi.facts["MPI_DATATYPE_NULL"].c
    compared = [(fact, here, there) for fact, here, there in compared if there != null or here == null]
    differing = [(fact, here, there) for fact, here, there in compared if here != there]
    for fact, here, there in differing:
        print(f"{fact} is {here} here, but {there} there")
    print(f"{len(compared) - len(differing)} facts agree")
    return 1 if differing else 0


if __name__ == "__main__":
    sys.exit(main())
