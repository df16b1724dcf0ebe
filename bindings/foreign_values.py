"""Another ABI's facts as C++: the functions and tables that translate its constants."""

from collections.abc import Iterator, Mapping

from abi import BITS, MARKERS, NAMED, Abi
from kinds import HANDLES, KINDS

# Kinds in which a few addresses have a meaning. They only ever pass from the program to Isomer.
ADDRESSES = ["buffer", "weight", "T_pvar_handle"]

# The standard ABI's MPI_DISTRIBUTE_DFLT_DARG is 19, which to the others is a size like any other.
# This is `block_of_19` in src/mpi/datatypes/distribution.hpp.
BLOCK_OF_19 = -(2**31) + 19


def permutation(abi: Abi, kind: str) -> dict[int, int]:
    """From their values to ours. One that means something only to us is swapped for one that means
    nothing to us, so what is invalid stays invalid, and every value survives a round trip."""
    mapping = {int(pair.theirs.c): pair.ours for pair in abi.pairs(kind)}
    ours = set(mapping.values())
    return mapping | dict(zip(sorted(ours - mapping.keys()), sorted(mapping.keys() - ours)))


def switch(subject: str, cases: Mapping[int, int | str], result: str, otherwise: str) -> Iterator[str]:
    yield f"  switch ({subject}) {{"
    for given, meant in sorted(cases.items()):
        yield f"    case {given}: return {result.format(meant)};"
    yield from (f"    default: return {otherwise};", "  }", "}")


def integer_function(name: str, kind: str, mapping: dict[int, int]) -> Iterator[str]:
    changed = {given: meant for given, meant in mapping.items() if given != meant}
    integer = "MPI_Offset" if KINDS[kind].c == "MPI_Offset" else "int"
    inlining = "cold, gnu::noinline" if kind == "error_code" else "always_inline"
    yield f"[[gnu::{inlining}]] inline {integer} {name}({integer} value) noexcept {{"
    if kind in BITS:
        moved = "".join(f" | (value & {given} ? {meant} : 0)" for given, meant in changed.items())
        yield from (f"  return (value & ~{sum(changed)}){moved};", "}")
    elif kind == "error_code":
        yield from switch("value", mapping, "{}", "toggled_if_added(value)")
    else:
        if changed and max(changed) < 0:
            yield "  if (value >= 0) [[likely]] return value;"
        yield from switch("value", changed, "{}", "value")


def named_integers(abi: Abi) -> Iterator[str]:
    for kind in NAMED:
        mapping = permutation(abi, kind)
        inverse = {ours: theirs for theirs, ours in mapping.items()}
        for name, stand_in in abi.stand_ins.items():
            if abi.standard[name][0].name == kind:
                inverse[abi.standard[name][1]] = abi.number(stand_in)
        mapping |= {pair.theirs.fortran: pair.ours for pair in abi.pairs(kind, with_synonyms=True)}
        if kind == "distribution_argument":
            mapping[abi.standard["MPI_DISTRIBUTE_DFLT_DARG"][1]] = BLOCK_OF_19
            inverse[BLOCK_OF_19] = abi.standard["MPI_DISTRIBUTE_DFLT_DARG"][1]
        yield from integer_function(f"our_{kind}", kind, mapping)
        yield from integer_function(f"their_{kind}", kind, inverse)


def addresses(abi: Abi) -> Iterator[str]:
    for kind in ADDRESSES:
        changed = {int(p.theirs.c): p.ours for p in abi.pairs(kind) if p.theirs.c != p.ours}
        yield f"template <class T> [[gnu::always_inline]] inline T* our_{kind}(T* address) noexcept {{"
        yield "  const auto value = reinterpret_cast<std::intptr_t>(address);"
        if changed and max(changed) < 0:
            yield "  if (value >= 0) [[likely]] return address;"
        yield from switch("value", changed, "reinterpret_cast<T*>({})", "address")


def numbers(abi: Abi) -> Iterator[str]:
    """Limits, and whatever else code that is written by hand needs."""
    for name, (kind, _) in abi.standard.items():
        if kind.name in ("limit", "status") and name in abi.facts:
            yield f"constexpr int their_{name.removeprefix('MPI_').lower()} = {abi.number(name)};"
    automatic = abi.facts.get("MPI_BUFFER_AUTOMATIC")
    yield f"constexpr std::intptr_t their_buffer_automatic = {automatic.c if automatic else 0};"
    for name, value in MARKERS.items():
        yield f"constexpr int {name.removeprefix('MPI_').lower()}_marker = {value};"


def objects(abi: Abi) -> dict[str, int]:
    return {fact.c: fact.object_size for fact in abi.facts.values() if isinstance(fact.c, str)}


def object_declarations(abi: Abi) -> Iterator[str]:
    return (f'extern "C" char {name}[{size}];' for name, size in objects(abi).items())


def object_definitions(abi: Abi) -> Iterator[str]:
    return (f"alignas(32) char {name}[{size}];" for name, size in objects(abi).items())


def predefined_handles(abi: Abi) -> Iterator[str]:
    """A table for each kind on the way in, and one switch on the way out, where no two are alike."""
    their_numbers = {0: -1}  # what is not valid has no number, and 0 may be one of theirs
    their_pointers: dict[int, str] = {}
    for handle in HANDLES:
        pairs = abi.pairs(handle.lower(), with_synonyms=True)
        listed = ", ".join(dict.fromkeys(f"{{{pair.theirs.fortran}, {pair.ours}}}" for pair in pairs))
        yield f"template <> [[gnu::visibility(\"hidden\")]] inline constexpr auto by_number<MPI_{handle}> = lookup_of<int>({{{listed}}});"
        for pair in reversed(pairs):
            their_numbers[pair.ours] = pair.theirs.fortran
        if objects(abi) or handle == "File":  # which is a pointer in both, and null in MPICH
            pointers = [(str(pair.theirs.c or "nullptr"), pair.ours) for pair in pairs]
            listed = ", ".join(f"{{address_of({theirs}), {ours}}}" for theirs, ours in pointers)
            yield f"template <> [[gnu::visibility(\"hidden\")]] inline const auto by_address<MPI_{handle}> = lookup_of<std::uintptr_t>({{{listed}}});"
            their_pointers |= {ours: theirs for theirs, ours in reversed(pointers)}
    yield "constexpr int their_number(int number) noexcept {"
    yield from switch("number", their_numbers, "{}", "number")
    yield "inline void* their_pointer(void* handle) noexcept {"
    yield from switch("address_of(handle)", their_pointers, "{}", "handle")
