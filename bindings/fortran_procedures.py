"""Which procedures Fortran has for a call, and their specific names, after the standard's table."""

from dataclasses import dataclass

from kinds import Family
from table import Argument, Call, Entry


@dataclass(frozen=True)
class Procedure:
    call: Call
    is_f08: bool

    @property
    def arguments(self) -> list[Argument]:
        return [a for a in self.call.arguments if a.kind.family is not Family.C_ONLY]

    @property
    def has_ierror(self) -> bool:
        return not self.call.result and not self.call.is_variadic

    def takes_descriptor(self, argument: Argument) -> bool:
        """Whether it is of assumed rank."""
        is_choice = argument.kind.family is Family.CHOICE
        return argument.kind.name == "variable" or (self.is_f08 and is_choice)

    @property
    def name(self) -> str:
        if any(map(self.takes_descriptor, self.arguments)):
            return self.call.name + ("_f08ts" if self.is_f08 else "_fts")
        return self.call.name + ("_f08" if self.is_f08 else "")


def is_in_fortran(name: str) -> bool:
    return not name.startswith("MPI_T_")


def fortran_calls(table: list[Entry]) -> list[Call]:
    """With the callbacks."""
    calls = (entry for entry in table if isinstance(entry, Call))
    return [call for call in calls if is_in_fortran(call.name) and "c_only" not in call.flags]


def integer_procedure(call: Call) -> Procedure:
    """That of mpif.h and `use mpi`, whose handles are integers and which have no large counts."""
    return Procedure(call.small_form, False)


def f08_procedures(call: Call) -> list[Procedure]:
    if "removed" in call.flags:
        return []
    if "before_f08" in call.flags:
        # The standard gives them integer handles even here, but programs pass the typed ones.
        has_handle = any(argument.kind.family is Family.HANDLE for argument in call.arguments)
        return [integer_procedure(call)] + [Procedure(call, True)] * (has_handle and not call.is_callback)
    # An address is as wide as a large count, and one interface cannot have two equal procedures.
    widened = {argument.kind.name for argument in call.arguments if argument.kind.large}
    forms = [call.small_form] if widened == {"distance"} else call.forms
    return [Procedure(form, True) for form in forms]
