"""How an argument of a program's call becomes one of Isomer's, in C and Fortran alike.

An expression is made of the functions and temporaries of src/translation/ and src/foreign_abi/. A
temporary translates the call's result back as it is destroyed.
"""

import re
from dataclasses import dataclass

from abi import NAMED, Abi
from c_header import ENUMERATED_TYPES
from kinds import Family
from table import Argument, Call

ERROR_OWNERS = ("comm", "win", "file")
PREFIXES = {"in": "", "out": "New", "inout": "Changed"}


@dataclass(frozen=True)
class Translation:
    """A language says how it passes a value, and deals with the families that are its own."""

    call: Call
    abi: Abi | None  # None for the standard's

    def value(self, argument: Argument) -> str:
        """Of a scalar that the call only reads."""
        raise NotImplementedError

    def own_expression(self, argument: Argument) -> str:
        raise NotImplementedError

    def is_named(self, argument: Argument) -> bool:
        """An array whose length is not known holds only ordinary ranks."""
        kind = argument.kind
        if self.abi is None or kind.name not in NAMED or argument.length == "*":
            return False
        return self.abi.differs_in(kind.name) or kind.c in ENUMERATED_TYPES

    def length(self, argument: Argument) -> str:
        """Of an array: an argument, or a function of arguments."""
        named = {other.name: other for other in self.call.arguments}

        def translated(word: re.Match[str]) -> str:
            other = named.get(word[0])
            if other is None:
                return word[0]
            return self.expression(other) if other.direction == "in" else f"room_in({other.name})"

        # What a call may write at most is not what it says that it wrote.
        return re.sub(r"\w+", translated, argument.length.replace("outcount", "incount"))

    def handle_expression(self, argument: Argument) -> str:
        name, handle = argument.name, argument.kind.c.removesuffix("*")
        prefix = PREFIXES[argument.direction]
        if argument.length:
            maker = f"{prefix.lower()}_handles" if prefix else "Handles"
            return f"{maker}<{handle}>({name}, {self.length(argument)})"
        if prefix:
            return f"{prefix.lower()}_handle<{handle}>({name})"
        if argument.kind.c != handle:
            return f"changed_handle<{handle}>({name})"
        return f"handle<{handle}>({self.value(argument)})"

    def named_expression(self, argument: Argument) -> str:
        name, kind = argument.name, argument.kind
        ours, theirs = f"our_{kind.name}", f"their_{kind.name}"
        if argument.length and argument.direction == "in":
            return f"Values<{ours}>({name}, {self.length(argument)})"
        if argument.length:
            return f"NewValues<{theirs}>({name}, {self.length(argument)})"
        if argument.direction == "in":
            return f"static_cast<{kind.c}>({ours}({self.value(argument)}))"
        if argument.direction == "out":
            return f"NewValue<{theirs}, {kind.c}>({name})"
        return f"ChangedValue<{ours}, {theirs}>({name})"

    def status_expression(self, argument: Argument) -> str:
        given = self.own_expression(argument)
        if argument.length:
            return f"NewStatuses({given}, {self.length(argument)})"
        return "ours" if argument.direction == "out" else f"{PREFIXES[argument.direction]}Status({given})"

    def expression(self, argument: Argument) -> str:
        if argument.kind.family is Family.HANDLE:
            return self.handle_expression(argument)
        if self.is_named(argument):
            return self.named_expression(argument)
        if self.abi and argument.kind.name == "status":
            return self.status_expression(argument)
        return self.own_expression(argument)

    def made(self) -> str:
        """The call of Isomer's."""
        made = f"P{self.call.name}({', '.join(map(self.expression, self.call.arguments))})"
        for argument in self.call.arguments:
            if self.expression(argument) == "ours":
                body = f"[&](MPI_Status* ours) __attribute__((always_inline)) {{ return {made}; }}"
                return f"with_new_status({self.own_expression(argument)}, {body})"
        return made

    def result_length(self) -> str:
        """Where the call says how long its string is."""
        return next((a.name for a in self.call.arguments if a.name == "resultlen"), "nullptr")

    def may_allocate(self, argument: Argument) -> bool:
        is_copied = argument.kind.family is Family.HANDLE or self.is_named(argument)
        return bool(argument.length) and is_copied

    def guarded(self, statements: str) -> str:
        """An error in `statements` goes to the handler that the call's own would go to."""
        call = self.call
        given = (a for a in call.arguments if a.kind.name in ERROR_OWNERS and a.direction == "in")
        owner = next(map(self.handle_expression, given), "mpi::no_handle")
        if call.name.startswith("MPI_File_") and "<MPI_File>" not in owner:
            owner = "MPI_FILE_NULL"
        return f'guarded("{call.name}", {owner}, [&] {{ {statements} }})'
