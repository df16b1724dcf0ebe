"""How to compile for each MPI library, and how to start its ranks in each setting."""

import os
import re
import subprocess
from dataclasses import dataclass, field, replace
from enum import Enum
from pathlib import Path

CORES = sorted(os.sched_getaffinity(0))


class Setting(Enum):
    NODE = "one node"
    TCP = "TCP"
    CROWDED = "crowded"
    BUSY = "busy cores"  # one node, with another process spinning on each core
    SHARED_MALLOC = "shared malloc"  # one node, with an option that only Isomer has

    @property
    def ranks(self) -> int:
        return 4 * len(CORES) if self is Setting.CROWDED else 2


class Calls(Enum):
    """What a program communicates with. A library's best flags may differ between these."""

    MESSAGES = "messages"
    WINDOWS = "windows"
    OPENSHMEM = "OpenSHMEM"
    EXTENSIONS = "Isomer's extensions"


Flags = dict[Setting, str]


@dataclass
class Library:
    name: str
    prefix: Path
    flags: dict[Calls, Flags]  # of the launcher, for all the calls that it has
    environment: dict[str, str] = field(default_factory=dict)
    suffix: str = ""  # of its tools' names, as in Debian's mpicc.mpich
    plain_compiler: tuple[str, ...] = ()  # in place of mpicc, where that is not installed

    def tool(self, name: str) -> str:
        return f"{self.prefix}/bin/{name}{self.suffix if name.startswith('mpi') else ''}"

    def launcher(self, calls: Calls, setting: Setting) -> tuple[str, ...]:
        flags = self.flags[calls][Setting.NODE if setting is Setting.BUSY else setting]
        return (self.tool("mpiexec"), "-n", str(setting.ranks), *flags.split())


def isomer(prefix: Path) -> Library:
    defaults = {
        Setting.NODE: "",
        Setting.TCP: "--simulate-nodes 2",
        Setting.CROWDED: "",
        Setting.SHARED_MALLOC: "--shared-malloc",
    }
    return Library("Isomer", prefix, {calls: defaults for calls in Calls})


def open_mpi_flags(common: str, node: str, tcp: str) -> Flags:
    yielding = "--oversubscribe --bind-to none --mca mpi_yield_when_idle 1"
    return {
        Setting.NODE: f"{common} {node}",
        Setting.TCP: f"{common} {tcp} --mca coll ^sm,han,xhc",
        Setting.CROWDED: f"{common} {node} {yielding}",
    }


def open_mpi_on_ucx(prefix: Path) -> Library:
    anywhere = "--mca opal_common_ucx_tls any --mca opal_common_ucx_devices any"
    tcp = "-x UCX_TLS=tcp,self --mca btl self"
    ucx = open_mpi_flags(f"--mca pml ucx --mca osc ucx {anywhere}", "", tcp)
    # By default only every 100th probe serves windows, so a flush over TCP takes 10 times longer.
    attentive = f"{ucx[Setting.TCP]} --mca opal_common_ucx_progress_iterations 1"
    environment = {"OMPI_CC": "gcc", "OSHMEM_CC": "gcc", "OMPI_CXX": "g++"}
    environment |= {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    flags = {Calls.MESSAGES: ucx, Calls.WINDOWS: ucx | {Setting.TCP: attentive}}
    return Library("Open MPI", prefix, flags | {Calls.OPENSHMEM: ucx}, environment)


def open_mpi(prefix: Path, major_version: int = 5) -> Library:
    """On its own transports wherever they serve.

    Its OpenSHMEM needs UCX. So do version 5's windows over TCP: its own transports map an allocated
    window into both ranks, even when they are told to use TCP alone.
    """
    node = f"--mca btl self,{'sm' if major_version >= 5 else 'vader'} --mca osc ^ucx"
    tcp = "--mca btl self,tcp --mca btl_tcp_if_include lo --mca osc ^ucx,sm"
    own = open_mpi_flags("--mca pml ob1", node, tcp)
    on_ucx = open_mpi_on_ucx(prefix)
    windows = own.copy()
    if major_version >= 5:
        windows[Setting.TCP] = on_ucx.flags[Calls.WINDOWS][Setting.TCP]
    return replace(on_ucx, flags=on_ucx.flags | {Calls.MESSAGES: own, Calls.WINDOWS: windows})


def mpich(prefix: Path) -> Library:
    bound = "-iface lo -bind-to core"
    tcp = "-genv MPIR_CVAR_NOLOCAL 1 -genv UCX_TLS tcp,self -genv FI_PROVIDER tcp"
    best = {Setting.NODE: bound, Setting.TCP: f"{bound} {tcp}", Setting.CROWDED: "-iface lo"}
    flags = {Calls.MESSAGES: best, Calls.WINDOWS: best}
    return Library("MPICH", prefix, flags, {"MPICH_CC": "gcc", "MPICH_CXX": "g++"})


def intel_mpi(prefix: Path, others: list[Library]) -> Library:
    """On shared memory only. Where just its runtime is installed, MPICH's header serves."""
    local = "-localhost 127.0.0.1 -genv I_MPI_FABRICS shm"
    yielding = "-genv I_MPI_WAIT_MODE 1 -genv I_MPI_THREAD_YIELD 2"
    best = {Setting.NODE: local, Setting.CROWDED: f"{local} {yielding}"}
    flags = {Calls.MESSAGES: best, Calls.WINDOWS: best}
    library = Library("Intel MPI", prefix, flags, {"I_MPI_ROOT": str(prefix)})
    if Path(library.tool("mpicc")).exists():
        return library
    lender = next((other for other in others if other.name.startswith("MPICH")), None)
    if lender is None:
        raise ValueError(f"the Intel MPI in {prefix} has no mpicc, so name an MPICH before it")
    shown = subprocess.check_output([lender.tool("mpicc"), "-show"], text=True).split()
    headers = [word for word in shown if word.startswith("-I")]
    linked = ["-Wl,--no-as-needed", f"{prefix}/lib/libmpi.so.12"]
    return replace(library, plain_compiler=("gcc", *headers, *linked))


def peers_behind(launcher: Path, others: list[Library]) -> list[Library]:
    """The library that this mpiexec belongs to, named with its version, once for each transport."""
    prefix = launcher.absolute().parents[1]
    banner = subprocess.run([launcher, "--version"], capture_output=True, text=True).stdout
    if found := re.search(r"\((?:Open MPI|OpenRTE)\) ((\d+)\S*)", banner):
        on_ucx = open_mpi_on_ucx(prefix)
        del on_ucx.flags[Calls.OPENSHMEM]  # the other has the same
        variants = {"": open_mpi(prefix, int(found[2])), " on UCX": on_ucx}
    elif found := re.search(r"Intel.* Version (\S+)", banner):
        variants = {"": intel_mpi(prefix, others)}
    elif found := re.search(r"HYDRA.*\s+Version: +(\S+)", banner):
        variants = {"": mpich(prefix)}
    else:
        raise ValueError(f"{launcher} is not the mpiexec of Open MPI, MPICH or Intel MPI")
    return [
        replace(library, name=f"{library.name} {found[1]}{transport}", suffix=launcher.suffix)
        for transport, library in variants.items()
    ]
