"""The pages of OpenSHMEM's calls, from its headers. A call's types and sizes share one page."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from roff import Page, escaped, example

ATTRIBUTE = r"__attribute__\(\(\w+\)\)"
COMMENT_OR_FUNCTION = r"(?s)/\*(.*?)\*/|(\w[\w *]*? (\w+)) ?(\([^()]*\));"
ERRORS = (
    "If the library catches a mistake that the call has no result for, it ends the job with a line"
    " that names the PE, the call and the value."
)


@dataclass(frozen=True)
class Function:
    name: str
    declaration: str
    comment: str


def functions_in(preprocessed: str) -> Iterator[Function]:
    """Without the profiling twins."""
    comment = ""
    text = " ".join(re.sub(ATTRIBUTE, "", preprocessed).split())
    for above, start, name, parameters in re.findall(COMMENT_OR_FUNCTION, text):
        comment = above.replace(" * ", " ").strip() or comment
        if name and not name.startswith("p"):
            yield Function(name, f"{start}{parameters};".replace(" *", "*"), comment)


def page_of(name: str, type_names: str, names: set[str]) -> str:
    """shmem_ctx_long_put, shmem_put64 and shmem_putmem are all on the page shmem_put."""
    if (plain := name.replace("_ctx_", "_", 1)) in names:
        name = plain
    name = re.sub(f"^shmem_({type_names})_", "shmem_", name)
    return re.sub(r"^(shmem_[a-z]+?)(mem|\d+)(?=_|$)", r"\1", name)


def synopsis(page: str, functions: list[Function], types: dict[str, str], is_generic: bool) -> Iterator[str]:
    """One type stands for all: a `long long`, since no other argument has that type."""
    typed = re.compile(f"shmem_(?:ctx_)?({'|'.join(types)})_")
    lines, type_names, sizes = [], [], []
    for function in functions:
        if match := typed.match(function.name):
            type_names.append(match[1])
            if match[1].endswith("longlong"):
                line = function.declaration.replace(types[match[1]], "TYPE")
                lines.append(line.replace(f"_{match[1]}_", "_TYPENAME_"))
        elif match := re.search(r"(?<=[a-z])\d+", function.name):
            sizes.append(match[0])
            lines.append(function.declaration.replace(match[0], "SIZE", 1))
        else:
            lines.append(function.declaration)
    header = "shmemx.h" if page.startswith("shmemx_") else "shmem.h"
    yield example([f"#include <{header}>", "", *dict.fromkeys(lines)])
    if type_names:
        listed = (name if types[name] == name else f"{name} ({types[name]})" for name in dict.fromkeys(type_names))
        yield ".PP\n" + escaped(f"TYPENAME (and TYPE) is one of: {', '.join(listed)}.")
    if sizes:
        yield ".PP\n" + escaped(f"SIZE is the bits of an element: {', '.join(dict.fromkeys(sizes))}.")
    if type_names and is_generic:
        yield ".PP\n" + escaped(f"In C11 and C++, {page} chooses the function by its arguments.")


def pages(headers: Path, preprocessed: Path) -> Iterator[Page]:
    rows = re.findall(r"X\(([\w ]+), _(\w+), A\)", (headers / "types.h").read_text())
    types = {name: c_type for c_type, name in rows}
    generics = re.findall(r"#define (shmem_\w+)", (headers / "generics.h").read_text())
    functions = list(functions_in(preprocessed.read_text()))
    names = {function.name for function in functions}
    families = defaultdict(list)
    for function in functions:
        families[page_of(function.name, "|".join(types), names)].append(function)
    for name, family in families.items():
        sections = {
            "SYNOPSIS": "\n".join(synopsis(name, family, types, name in generics)),
            "ERRORS": ERRORS,
        }
        aliases = [function.name for function in family if function.name != name]
        yield Page(name, aliases, sections, family[0].comment)
