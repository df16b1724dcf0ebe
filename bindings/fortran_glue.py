"""The table as the C++ functions that Fortran's procedures are. Each converts its arguments with
the helpers of src/fortran/, and makes the C call."""

from collections.abc import Iterator

from c_header import parameter, result_type
from fortran_interfaces import with_c_pointer
from fortran_procedures import Procedure, f08_procedures, fortran_calls, integer_procedure
from kinds import Family
from table import Argument, Call, Entry

ERROR_OWNERS = ("comm", "win", "file")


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
        return f"{'const ' * (argument.direction == 'in')}int* {name}"
    declared = parameter(argument)
    return declared if "*" in declared or "[" in declared else f"const {kind.c}* {name}"


def length_of(argument: Argument, call: Call) -> str:
    """An argument's value, or a function of arguments."""
    is_argument = any(other.name == argument.length for other in call.arguments)
    return "*" * is_argument + argument.length


def handle_expression(argument: Argument, call: Call) -> str:
    name, handle = argument.name, argument.kind.c.removesuffix("*")
    prefix = {"in": "", "out": "New", "inout": "Changed"}[argument.direction]
    if argument.length:
        return f"{prefix}Handles<{handle}>({name}, {length_of(argument, call)})"
    if prefix:
        return f"{prefix}Handle<{handle}>({name})"
    if argument.kind.c != handle:
        return f"Handles<{handle}>({name}, 1)"
    return f"handle<{handle}>(*{name})"


def expression_of(argument: Argument, procedure: Procedure) -> str:
    """What the C call gets. A temporary converts its result back when the call is over."""
    kind, name, call = argument.kind, argument.name, procedure.call
    match kind.family:
        case Family.HANDLE:
            return handle_expression(argument, call)
        case Family.CHOICE:
            return f"c_buffer({name})"
        case Family.SENTINEL:
            return f"c_{kind.name}({name})"
        case Family.INDEX:
            return f"Indices({name}, {argument.length})" if argument.length else f"Index({name})"
        case Family.STRING if argument.length:
            return f"NewString<{argument.length}>({name}, {name}_length)"
        case Family.STRING:
            return f"c_{kind.name}({name}, {name}_length).c_str()"
        case Family.DETACHED:
            return f"Detached({name if procedure.is_f08 else 'nullptr'})"
        case Family.C_ONLY:
            return "{}"
    return name if parameter_of(argument, procedure) == parameter(argument) else "*" + name


def may_allocate(argument: Argument) -> bool:
    family = argument.kind.family
    if family is Family.HANDLE:
        return bool(argument.length)
    return family is Family.STRING and argument.direction == "in"


def guarded(call: Call, statements: str) -> str:
    """An error in `statements` goes to the handler that the C call's own would go to."""
    given = (a for a in call.arguments if a.kind.name in ERROR_OWNERS and a.direction == "in")
    owner = next((handle_expression(argument, call) for argument in given), "mpi::no_handle")
    if call.name.startswith("MPI_File_") and "<MPI_File>" not in owner:
        owner = "MPI_FILE_NULL"
    return f'guarded("{call.name}", {owner}, ierror, [&] {{ {statements} }});'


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
    yield from ("  " + guarded(call, " ".join(statements)), "}")


def function_of(procedure: Procedure) -> Iterator[str]:
    call, symbol = procedure.call, symbol_of(procedure)
    sections = sections_of(procedure)
    if sections:
        yield from section_function(procedure)
    result = result_type(call) if call.result else "void"
    yield f'extern "C" {result} p{symbol}({", ".join(parameters_of(procedure))}) {{'
    if sections:
        condition = " || ".join(f"{argument.name}->may_have_gaps()" for argument in sections)
        yield f"  if ({condition}) [[unlikely]] return {symbol}with_gaps({passed_on(procedure, {})});"
    arguments = ", ".join(expression_of(argument, procedure) for argument in call.arguments)
    made = f"P{call.name}({arguments})"
    if not procedure.has_ierror:
        yield f"  {'return ' * bool(call.result)}{made};"
    elif any(map(may_allocate, call.arguments)):
        yield "  " + guarded(call, f"return {made};")
    else:
        yield f"  set_ierror(ierror, {made});"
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


def f08_functions(table: list[Entry]) -> Iterator[str]:
    for call in fortran_calls(table):
        if not is_by_hand(call):
            for procedure in f08_procedures(call):
                if not shares_function(procedure):
                    yield from function_of(procedure)
