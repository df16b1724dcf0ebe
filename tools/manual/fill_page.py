"""Prints a man page. Arguments: TEMPLATE FOLDER VERSION

In the template, `.USAGE NAME` and `.OPTIONS NAME` stand for the first line and for the table of a
tool's help, which is in FOLDER/NAME.help.
"""

import re
import sys
from pathlib import Path

from roff import escaped


def usage(help_text: str) -> str:
    name, _, rest = help_text.splitlines()[0].removeprefix("Usage: ").partition(" ")
    return f".B {name}\n{escaped(rest)}"


def options(help_text: str) -> str:
    rows = re.findall(r"^  (\S.*?)  +(\S.*)$", help_text, re.MULTILINE)
    if not rows or len(rows) != help_text.count("\n  "):
        sys.exit(f"Each row needs two spaces between an option and its meaning:\n{help_text}")
    return "\n".join(f".TP\n\\fB{escaped(form)}\\fR\n{escaped(meaning)}" for form, meaning in rows)


def main(template: str, folder: str, version: str) -> None:
    for line in Path(template).read_text().replace("@VERSION@", version).splitlines():
        request, _, name = line.partition(" ")
        if fill := {".USAGE": usage, ".OPTIONS": options}.get(request):
            line = fill(Path(folder, name + ".help").read_text())
        print(line)


if __name__ == "__main__":
    main(*sys.argv[1:])
