"""Prints a man page. Arguments: TEMPLATE TOOL VERSION

In the template, `.USAGE ARGUMENT...` and `.OPTIONS ARGUMENT...` stand for the first line and for the
table that the tool prints when it is given those arguments.
"""

import re
import subprocess
import sys
from pathlib import Path


def escaped(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")


def usage(help_text: str) -> str:
    name, _, rest = help_text.splitlines()[0].removeprefix("Usage: ").partition(" ")
    return f".B {name}\n{escaped(rest)}"


def options(help_text: str) -> str:
    rows = re.findall(r"^  (\S.*?)  +(\S.*)$", help_text, re.MULTILINE)
    if not rows or len(rows) != help_text.count("\n  "):
        sys.exit(f"Each row needs two spaces between an option and its meaning:\n{help_text}")
    return "\n".join(f".TP\n\\fB{escaped(form)}\\fR\n{escaped(meaning)}" for form, meaning in rows)


def main(template: str, tool: str, version: str) -> None:
    for line in Path(template).read_text().replace("@VERSION@", version).splitlines():
        request, *arguments = line.split(" ")
        if fill := {".USAGE": usage, ".OPTIONS": options}.get(request):
            line = fill(subprocess.check_output([Path(tool).absolute(), *arguments], text=True))
        print(line)


if __name__ == "__main__":
    main(*sys.argv[1:])
