"""What the makers of man pages share."""

import re
import textwrap
from dataclasses import dataclass, field


def escaped(text: str) -> str:
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")


def example(lines: list[str]) -> str:
    """Code, folded after commas to fit a terminal."""
    folded = []
    for line in lines:
        whole_arguments = re.sub(r"(?<![,:]) ", "\0", line)
        folded += textwrap.wrap(whole_arguments, 70, subsequent_indent="    ", break_long_words=False) or [""]
    return "\n".join([".EX", *(escaped(line.replace("\0", " ")) for line in folded), ".EE"])


@dataclass
class Page:
    """All that a face's declarations tell of one call."""

    name: str
    aliases: list[str] = field(default_factory=list)
    sections: dict[str, str] = field(default_factory=dict)  # in roff, by their headings
    comment: str = ""  # that stands above it in the header
    variant_of: tuple[str, str] | None = None  # another call, and what goes before its summary
