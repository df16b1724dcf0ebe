"""Reads the facts of another MPI's ABI, from abis/. README.md in this folder gives their syntax."""

import itertools
import re
from dataclasses import dataclass, field
from pathlib import Path

from kinds import KINDS, NAMED_INTEGERS, Kind
from table import Constants, Entry, Sentinel, for_each_entry, matched, split_list

# The kinds whose constants become others in translation, and those of them that are sets of bits.
NAMED = [*NAMED_INTEGERS, "view_start", "T_cb_safety", "T_source_order"]
BITS = ["amode", "assertion"]

# The markers that MPI 3 removed get two numbers that no predefined handle has.
MARKERS = {"MPI_LB": 0x3FE, "MPI_UB": 0x3FF}


@dataclass(frozen=True)
class Fact:
    """A constant as that MPI's headers have it."""

    c: int | str  # a string names the object whose address it is
    fortran: int
    object_size: int = 0


@dataclass(frozen=True)
class Pair:
    theirs: Fact
    ours: int


@dataclass
class Abi:
    name: str
    standard: dict[str, tuple[Kind, int]]  # the table's constants
    facts: dict[str, Fact] = field(default_factory=dict)
    synonyms: dict[str, str] = field(default_factory=dict)
    stand_ins: dict[str, str] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    answering_no: list[str] = field(default_factory=list)
    sizes: dict[str, int] = field(default_factory=dict)
    unsupported: list[str] = field(default_factory=list)

    def pairs(self, kind: str, with_synonyms: bool = False) -> list[Pair]:
        """The constants of a kind that both have, each once."""
        names = {name: name for name in self.facts} | (self.synonyms if with_synonyms else {})
        pairs = (
            Pair(self.facts[theirs], self.standard[ours][1])
            for theirs, ours in names.items()
            if ours in self.standard and self.standard[ours][0].name == kind
        )
        return list(dict.fromkeys(pairs))

    def differs_in(self, kind: str) -> bool:
        return any(pair.theirs.c != pair.ours for pair in self.pairs(kind))

    def number(self, name: str) -> int:
        return int(self.facts[name].c)

    def take(self, text: str) -> None:
        if text.startswith("#"):
            return
        word, number, listed = matched(r"(\w+)(?: (\w+))?: (.*)", text).groups("0")
        for item in split_list(listed):
            self.take_item(word, int(number, 0), item)

    def take_item(self, word: str, number: int, item: str) -> None:
        name, _, value = item.partition("=")
        in_c, _, in_fortran = value.partition("/")
        match word:
            case "values":
                self.facts[name] = Fact(signed(in_c), signed(in_fortran or in_c))
            case "objects":
                self.facts[name] = Fact(in_c, int(in_fortran), number)
            case "synonyms":
                self.synonyms[name] = value
            case "stand_ins":
                self.stand_ins[name] = value
            case "aliases":
                self.aliases[name] = value
            case "answer_no":
                self.answering_no += expanded(name)
            case "sizeof":
                self.sizes |= dict.fromkeys(expanded(name), number)
            case "unsupported":
                self.unsupported += expanded(name)
            case _:
                raise ValueError(f"no entry starts with '{word}'")


def signed(text: str) -> int:
    """As a C int."""
    return (int(text, 0) + 2**31) % 2**32 - 2**31


def expanded(pattern: str) -> list[str]:
    """a(b|c) stands for ab and ac, and a(b{1..2}) for ab1 and ab2."""
    if series := re.search(r"(\w+)\{(\d+)\.\.(\d+)\}", pattern):
        members = (f"{series[1]}{n}" for n in range(int(series[2]), int(series[3]) + 1))
        pattern = pattern.replace(series[0], "|".join(members))
    parts = (part.split("|") for part in re.split(r"[()]", pattern))
    return ["".join(choice) for choice in itertools.product(*parts)]


def standard_constants(table: list[Entry]) -> dict[str, tuple[Kind, int]]:
    constants = {name: (KINDS["datatype"], value) for name, value in MARKERS.items()}
    for entry in table:
        if isinstance(entry, Constants):
            constants |= {name: (entry.kind, int(value, 0)) for name, value in entry.values.items()}
        elif isinstance(entry, Sentinel):
            constants[entry.argument.name] = (entry.argument.kind, entry.value)
    return constants


def read_abi(file: Path, table: list[Entry]) -> Abi:
    abi = Abi(file.stem, standard_constants(table))
    for_each_entry(file, abi.take)
    return abi
