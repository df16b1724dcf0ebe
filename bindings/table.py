"""Reads the table of MPI's calls. README.md in this folder gives its syntax."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from kinds import KINDS, Kind, callback_kind

FLAGS = {"asynchronous", "before_f08", "c_only", "fortran_only", "removed"}


@dataclass(frozen=True)
class Argument:
    name: str
    kind: Kind
    direction: str = "in"  # or "out", or "inout"
    length: str = ""  # of an array or of a string that is written
    described_by: tuple[str, ...] = ()  # the arguments that lay out a buffer
    is_large_only: bool = False


@dataclass(frozen=True)
class Call:
    name: str
    arguments: tuple[Argument, ...]
    result: str  # a kind, "nothing", or empty for an error code
    flags: frozenset[str]
    is_variadic: bool
    is_callback: bool

    @property
    def large_form(self) -> "Call | None":
        if not any(argument.kind.large for argument in self.arguments):
            return None
        arguments = tuple(
            replace(argument, kind=argument.kind.large or argument.kind, is_large_only=False)
            for argument in self.arguments
        )
        return replace(self, name=self.name + "_c", arguments=arguments)

    @property
    def small_form(self) -> "Call":
        return replace(self, arguments=tuple(a for a in self.arguments if not a.is_large_only))

    @property
    def forms(self) -> list["Call"]:
        return [form for form in (self.small_form, self.large_form) if form]

    @property
    def request(self) -> Argument | None:
        """The request that it starts."""
        made = (a for a in self.arguments if a.kind.name == "request" and a.direction == "out")
        return next(made, None)

    @property
    def keeps_buffers(self) -> bool:
        """Whether its buffers are in use after it has returned."""
        return "asynchronous" in self.flags or self.request is not None


@dataclass(frozen=True)
class Constants:
    kind: Kind
    values: dict[str, str]


@dataclass(frozen=True)
class Sentinel:
    """An address with a meaning. In Fortran it is a variable, declared as `argument` would be."""

    argument: Argument
    value: int


@dataclass(frozen=True)
class Comment:
    text: str


Entry = Call | Constants | Sentinel | Comment


def split_list(text: str) -> list[str]:
    """At the commas that no bracket encloses."""
    items = re.findall(r"(?:[^,(\[]|\[[^\]]*\]|\([^)]*\))+", text)
    return [item.strip() for item in items]


def matched(pattern: str, text: str) -> re.Match[str]:
    if match := re.fullmatch(pattern, text):
        return match
    raise ValueError(f"cannot read '{text}'")


class Reader:
    def __init__(self) -> None:
        self.kinds = dict(KINDS)

    def kind(self, name: str) -> Kind:
        if name not in self.kinds:
            raise ValueError(f"'{name}' is not a kind")
        return self.kinds[name]

    def argument(self, text: str) -> Argument:
        large, direction, name, kind, described_by, length = matched(
            r"(large )?(?:(out|inout) )?(\w+)(?:: (\w+))?(?:\((.+?)\))?(?:\[(.+)\])?", text
        ).groups("")
        described = tuple(split_list(described_by))
        return Argument(name, self.kind(kind or name), direction or "in", length, described, bool(large))

    def call(self, text: str, is_callback: bool) -> Call:
        name, listed, result, flags = matched(r"(\w+)\((.*)\)(?: -> (\w+))?([ \w]*)", text).groups("")
        if unknown := set(flags.split()) - FLAGS:
            raise ValueError(f"'{unknown.pop()}' is not a flag")
        items = split_list(listed)
        arguments = tuple(self.argument(item) for item in items if item != "...")
        return Call(name, arguments, result, frozenset(flags.split()), "..." in items, is_callback)

    def collective(self, blocking: Call) -> list[Call]:
        request = self.argument("out request")
        stem = blocking.name.removeprefix("MPI_")
        return [
            blocking,
            replace(blocking, name="MPI_I" + stem.lower(), arguments=(*blocking.arguments, request)),
            replace(
                blocking,
                name=blocking.name + "_init",
                arguments=(*blocking.arguments, self.argument("info"), request),
            ),
        ]

    def entries(self, text: str) -> Iterator[Entry]:
        word, rest = matched(r"(\S+) (.*)", text).groups()
        if word == "#":
            yield Comment(rest)
        elif word == "call":
            yield self.call(rest, False)
        elif word == "collective":
            yield from self.collective(self.call(rest, False))
        elif word == "callback":
            callback = self.call(rest, True)
            for form in callback.forms:
                self.kinds[form.name] = callback_kind(form.name, form.large_form is not None)
            yield callback
        elif word == "constants":
            kind, listed = matched(r"(\w+): (.*)", rest).groups()
            pairs = (matched(r"(\w+)=(-?\w+)", item) for item in split_list(listed))
            yield Constants(self.kind(kind), {pair[1]: pair[2] for pair in pairs})
        elif word == "sentinel":
            declared, value = matched(r"(.*) = (\d+)", rest).groups()
            yield Sentinel(self.argument(declared), int(value))
        else:
            raise ValueError(f"no entry starts with '{word}'")


def for_each_entry(file: Path, take: Callable[[str], None]) -> None:
    """An entry's lines are joined. A ValueError ends the program, with the place of the entry."""
    text = file.read_text()
    for entry in re.finditer(r"(?m)^#.*(?:\n#.*)*|^\S.*(?:\n .*)*", text):
        try:
            take(re.sub(r"\n#? +", " ", entry[0]))
        except ValueError as error:
            line = text.count("\n", 0, entry.start()) + 1
            raise SystemExit(f"{file}:{line}: {error}") from None


def read_table(folder: Path) -> list[Entry]:
    reader = Reader()
    table: list[Entry] = []
    for file in sorted(folder.glob("*.txt")):
        for_each_entry(file, lambda text: table.extend(reader.entries(text)))
    return table
