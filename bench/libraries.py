"""How to compile for each MPI library, and how to start two of its ranks in each setting."""

from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path


class Setting(Enum):
    NODE = "one node"
    TCP = "TCP"


class Calls(Enum):
    """What a style communicates with. A library's best flags may differ between these."""

    MESSAGES = "messages"
    WINDOWS = "windows"
    OPENSHMEM = "OpenSHMEM"
    EXTENSIONS = "Isomer's extensions"


@dataclass
class Library:
    name: str
    prefix: Path
    flags: dict[Calls, dict[Setting, str]]  # of the launcher, for all the calls that it has
    environment: dict[str, str] = field(default_factory=dict)

    def tool(self, name: str) -> str:
        return f"{self.prefix}/bin/{name}"

    def launcher(self, calls: Calls, setting: Setting) -> tuple[str, ...]:
        return (self.tool("mpiexec"), "-n", "2", *self.flags[calls][setting].split())


def isomer(prefix: Path) -> Library:
    defaults = {Setting.NODE: "", Setting.TCP: "--simulate-nodes 2"}
    return Library("Isomer", prefix, {calls: defaults for calls in Calls})


def open_mpi(prefix: Path) -> Library:
    """Version 5, on its own transports wherever they serve.

    Its OpenSHMEM needs UCX. So do windows over TCP: its own transports map an allocated window
    into both ranks, even when they are told to use TCP alone.
    """
    no_shared_collectives = "--mca coll ^sm,han,xhc"
    own = {
        Setting.NODE: "--mca pml ob1 --mca btl self,sm --mca osc ^ucx",
        Setting.TCP: "--mca pml ob1 --mca btl self,tcp --mca btl_tcp_if_include lo "
        f"--mca osc ^ucx,sm {no_shared_collectives}",
    }
    on_ucx = "--mca pml ucx --mca osc ucx "
    on_ucx += "--mca opal_common_ucx_tls any --mca opal_common_ucx_devices any"
    ucx = {
        Setting.NODE: on_ucx,
        Setting.TCP: f"{on_ucx} -x UCX_TLS=tcp,self --mca btl self {no_shared_collectives}",
    }
    # By default only every 100th probe serves windows, so a flush over TCP takes 10 times longer.
    attentive = "--mca opal_common_ucx_progress_iterations 1"
    windows = {Setting.NODE: own[Setting.NODE], Setting.TCP: f"{ucx[Setting.TCP]} {attentive}"}
    environment = {"OMPI_CC": "gcc", "OSHMEM_CC": "gcc", "OMPI_CXX": "g++"}
    environment |= {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    flags = {Calls.MESSAGES: own, Calls.WINDOWS: windows, Calls.OPENSHMEM: ucx}
    return Library("Open MPI", prefix, flags, environment)


def mpich(prefix: Path) -> Library:
    bound = "-iface lo -bind-to core"
    tcp = "-genv MPIR_CVAR_NOLOCAL 1 -genv UCX_TLS tcp,self -genv FI_PROVIDER tcp"
    best = {Setting.NODE: bound, Setting.TCP: f"{bound} {tcp}"}
    flags = {Calls.MESSAGES: best, Calls.WINDOWS: best}
    return Library("MPICH", prefix, flags, {"MPICH_CC": "gcc", "MPICH_CXX": "g++"})
