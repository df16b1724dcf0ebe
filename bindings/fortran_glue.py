"""The table as the C++ functions that Fortran's procedures are. Each converts its arguments with
the helpers of src/fortran/, and makes the C call."""

from collections.abc import Iterator
from dataclasses import dataclass

from abi import Abi
from c_header import parameter, result_type
from fortran_interfaces import with_c_pointer
from fortran_procedures import Procedure, f08_procedures, fortran_calls, integer_procedure
from kinds import Family
from table import Argument, Call, Entry
from translation import Translation


def is_by_hand(call: Call) -> bool:
    special = (argument.kind.family in (Family.SPECIAL, Family.CALLBACK) for argument in call.arguments)
    return call.is_callback or "fortran_only" in call.flags or any(special)


def symbol_of(procedure: Procedure) -> str:
    return procedure.name.lower() + "_"


def parameter_of(argument: Argument, procedure: Procedure) -> str:
    """Fortran passes everything by address."""
    kind, name = argument.kind, argument.name
    if procedure.takes_descriptor(argument):
        return f"const Array* {name}"
    if kind.family is Family.DETACHED:
        return f"[[maybe_unused]] void* {name}"
    if kind.family is Family.HANDLE:
        return f"{'const ' * (argument.direction == 'in' and '*' not in kind.c)}int* {name}"
    if kind.name == "status":
        return f"{'const ' * (argument.direction == 'in')}TheirStatus* {name}"
    declared = parameter(argument)
    return declared if "*" in declared or "[" in declared else f"const {kind.c}* {name}"


@dataclass(frozen=True)
class FromFortran(Translation):
    procedure: Procedure

    def value(self, argument: Argument) -> str:
        return "*" + argument.name

    def own_expression(self, argument: Argument) -> str:
        kind, name = argument.kind, argument.name
        match kind.family:
            case Family.CHOICE:
                return f"c_buffer({name})"
            case Family.SENTINEL:
                return f"c_{kind.name}({name})"
            case Family.INDEX:
                return f"Indices({name}, {argument.length})" if argument.length else f"Index({name})"
            case Family.STRING if argument.length:
                return f"NewString<{argument.length}>({name}, {name}_length, {self.result_length()})"
            case Family.STRING:
                return f"c_{kind.name}({name}, {name}_length).c_str()"
            case Family.DETACHED:
                return f"Detached({name if self.procedure.is_f08 else 'nullptr'})"
            case Family.C_ONLY:
                return "{}"
        is_passed_alike = parameter_of(argument, self.procedure) == parameter(argument)
        return name if is_passed_alike else "*" + name

    def may_allocate(self, argument: Argument) -> bool:
        is_copied = argument.kind.family is Family.STRING and argument.direction == "in"
        return is_copied or super().may_allocate(argument)


def parameters_of(procedure: Procedure) -> list[str]:
    strings = (a for a in procedure.arguments if a.kind.family is Family.STRING)
    return [
        *(parameter_of(argument, procedure) for argument in procedure.arguments),
        *["int* ierror"] * procedure.has_ierror,
        *(f"std::size_t {argument.name}_length" for argument in strings),
    ]


def passed_on(procedure: Procedure, replaced: dict[str, str]) -> str:
    names = [argument.name for argument in procedure.arguments] + ["ierror"]
    names += [f"{a.name}_length" for a in procedure.arguments if a.kind.family is Family.STRING]
    return ", ".join(replaced.get(name, name) for name in names)


def sections_of(procedure: Procedure) -> list[Argument]:
    descriptors = filter(procedure.takes_descriptor, procedure.arguments)
    return [argument for argument in descriptors if argument.kind.name != "location"]


def section_function(procedure: Procedure) -> Iterator[str]:
    """For buffers that may have gaps. It calls the procedure again, with buffers that have none."""
    call, symbol = procedure.call, symbol_of(procedure)
    statements = ["Sections sections;"]
    replaced = {"ierror": "&code"}
    for argument in sections_of(procedure):
        name = argument.name
        given = ", ".join([f'"{name}"', f"*{name}", *(f"*{other}" for other in argument.described_by)])
        access = "read" if argument.direction == "in" else "written" + "_later" * call.keeps_buffers
        statements.append(f"const auto {name}_part = sections.{argument.kind.name}(Access::{access}, {given});")
        replaced[name] = f"&{name}_part.array"
        fields = ("count", "datatype")[2 - len(argument.described_by) :]
        replaced |= {other: f"&{name}_part.{field}" for other, field in zip(argument.described_by, fields)}
    request = call.request.name if call.request else "nullptr"
    statements += [
        "int code = MPI_SUCCESS;",
        f"p{symbol}({passed_on(procedure, replaced)});",
        f"sections.finish(code, {request});",
        "return code;",
    ]
    parameters = ", ".join(parameters_of(procedure))
    yield f'extern "C" void p{symbol}({parameters});'
    yield f"[[gnu::cold, gnu::noipa]] static void {symbol}with_gaps({parameters}) {{"
    guarded = FromFortran(call, None, procedure).guarded(" ".join(statements))
    yield from (f"  set_ierror(ierror, {guarded});", "}")


def function_of(procedure: Procedure, abi: Abi | None = None) -> Iterator[str]:
    call, symbol = procedure.call, symbol_of(procedure)
    sections = sections_of(procedure)
    if sections:
        yield from section_function(procedure)
    result = result_type(call) if call.result else "void"
    yield f'extern "C" {result} p{symbol}({", ".join(parameters_of(procedure))}) {{'
    if sections:
        condition = " || ".join(f"{argument.name}->may_have_gaps()" for argument in sections)
        yield f"  if ({condition}) [[unlikely]] return {symbol}with_gaps({passed_on(procedure, {})});"
    translation = FromFortran(call, abi, procedure)
    made = translation.made()
    if any(map(translation.may_allocate, call.arguments)):
        made = translation.guarded(f"return {made};")
    if procedure.has_ierror:
        yield f"  set_ierror(ierror, {made});"
    else:
        yield f"  {'return ' * bool(call.result)}{made};"
    yield from ("}", f"ISOMER_FORTRAN_TWIN({symbol})")


def shares_function(procedure: Procedure) -> bool:
    """A handle type holds one integer and an absent ierror is null, so most procedures of mpi_f08
    are those of mpif.h by another name."""
    differs = (argument.kind.family in (Family.CHOICE, Family.DETACHED) for argument in procedure.arguments)
    return not procedure.call.name.endswith("_c") and not any(differs)


def integer_functions(table: list[Entry]) -> Iterator[str]:
    for call in fortran_calls(table):
        if is_by_hand(call):
            continue
        procedure = integer_procedure(call)
        yield from function_of(procedure)
        aliases = [other for other in f08_procedures(call) if other.is_f08 and shares_function(other)]
        if c_pointer_form := with_c_pointer(call):
            aliases.append(integer_procedure(c_pointer_form))
        for alias in aliases:
            yield f"ISOMER_FORTRAN_ALIAS({symbol_of(alias)}, {symbol_of(procedure)})"


def foreign_functions(table: list[Entry], abi: Abi) -> Iterator[str]:
    """Those of mpif.h and `use mpi` in another ABI."""
    calls = {call.name: call for call in fortran_calls(table) if not is_by_hand(call)}
    aliases = {name: call_name for name, call_name in abi.aliases.items() if call_name in calls}
    for call in calls.values():
        if not any(argument.kind.name == "f08_status" for argument in call.arguments):
            yield from function_of(integer_procedure(call), abi)
        if c_pointer_form := with_c_pointer(call):
            aliases[c_pointer_form.name] = call.name
    for name, call_name in aliases.items():
        yield f"ISOMER_FORTRAN_ALIAS({name.lower()}_, {call_name.lower()}_)"
    for name in abi.answering_no:
        yield f'extern "C" int {name.lower()}_() {{ return 0; }}'
    for name in abi.unsupported:
        if name.startswith("MPIX_"):
            yield f'extern "C" void {name.lower()}_() {{ die_of_extension("{name}"); }}'
    for symbol, size in abi.sizes.items():
        yield f'extern "C" void {symbol}(void*, int* size, int* ierror) {{ *size = {size}, *ierror = 0; }}'


def f08_functions(table: list[Entry]) -> Iterator[str]:
    for call in fortran_calls(table):
        if not is_by_hand(call):
            for procedure in f08_procedures(call):
                if not shares_function(procedure):
                    yield from function_of(procedure)
