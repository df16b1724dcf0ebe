"""Builds bench/patterns for each library, and runs it in rounds."""

import os
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from jobs import Job, run_job
from libraries import CORES, Calls, Library, Setting
from pattern_tables import EMPTY_JOB, Pattern, setting_for_peers
from ratios import Batch, Ratio, are_alike, ratio_to

BENCH = Path(__file__).resolve().parent
# Where processes share cores, a batch must span the scheduler's turns.
BATCH_SECONDS = {Setting.CROWDED: 0.004, Setting.BUSY: 0.025}
OWN_CORES = (Setting.NODE, Setting.TCP, Setting.SHARED_MALLOC)
MOST_FAILURES = 3  # of one job in one round; then the rest of its patterns are given up

Cell = tuple[Pattern, Setting]


@dataclass(frozen=True)
class Kind:
    """Patterns of one kind can share a job."""

    setting: Setting
    calls: Calls
    thread_multiple: bool
    is_empty: bool


def kind_of(cell: Cell) -> Kind:
    pattern, setting = cell
    return Kind(setting, pattern.calls, pattern.thread_multiple, pattern.name == EMPTY_JOB)


@contextmanager
def busy(cores: list[int]) -> Iterator[None]:
    """A process spins on each of the cores. It ends by itself if this one is killed."""
    spin = f"import os\nwhile os.getppid() == {os.getpid()}: sum(range(100000))"
    with ExitStack() as stack:
        for core in cores:
            process = stack.enter_context(subprocess.Popen([sys.executable, "-c", spin]))
            stack.callback(process.kill)
            os.sched_setaffinity(process.pid, {core})
        yield


class Comparison:
    def __init__(
        self, isomer: Library, peers: list[Library], cells: list[Cell], folder: Path, timeout: int
    ) -> None:
        self.isomer, self.peers, self.cells = isomer, peers, cells
        self.folder, self.timeout = folder, timeout
        self.batches: dict[tuple[str, Cell], list[Batch]] = defaultdict(list)
        self.failures: dict[tuple[str, Setting], list[str]] = defaultdict(list)
        self.rounds = 0
        # What each library is still to run, in order.
        self.wanted = {isomer.name: dict.fromkeys(cells)}
        for peer in peers:
            self.wanted[peer.name] = {
                (pattern, setting): None
                for pattern, setting in map(self.for_peers, cells)
                if pattern.calls in peer.flags
                and (setting is Setting.BUSY or setting in peer.flags[pattern.calls])
            }

    @staticmethod
    def for_peers(cell: Cell) -> Cell:
        return cell[0].for_peers, setting_for_peers(cell[1])

    def program(self, library: Library, calls: Calls) -> Path:
        """OpenSHMEM has a build of its own, so that starting it cannot harm the other patterns."""
        wrapper = library.tool("oshcc" if calls is Calls.OPENSHMEM else "mpicc")
        return self.folder / wrapper.replace("/", "_")

    def compile(self, program: Path, library: Library, calls: Calls) -> None:
        sources = {BENCH / "harness.c", *BENCH.glob("patterns/*.c")}
        if calls is Calls.OPENSHMEM:
            command = [library.tool("oshcc"), "-DBENCH_OPENSHMEM"]
        else:
            command = [*library.plain_compiler] or [library.tool("mpicc")]
            sources.remove(BENCH / "patterns/openshmem.c")
        command += ["-O2", "-w", f"-I{BENCH}", *map(str, sorted(sources)), "-o", str(program)]
        command += ["-lm", f"-Wl,-rpath,{library.prefix}/lib"]
        try:
            subprocess.run(command, env=os.environ | library.environment, check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            print(f"{library.name}: {error}", file=sys.stderr)

    def build(self) -> None:
        programs = {
            self.program(library, pattern.calls): (library, pattern.calls)
            for library in (self.isomer, *self.peers)
            for pattern, _ in self.wanted[library.name]
        }
        with ThreadPoolExecutor(len(CORES)) as pool:
            list(pool.map(lambda program: self.compile(program, *programs[program]), programs))

    def launch(self, library: Library, kind: Kind, names: list[str]) -> Job:
        command = [*library.launcher(kind.calls, kind.setting)]
        command += [str(self.program(library, kind.calls)), f"-t{self.timeout}"]
        command += ["-m"] * kind.thread_multiple
        if not kind.is_empty:
            placement = self.folder / "placement"
            placement.unlink(missing_ok=True)
            command += [f"-p{placement}"] * (kind.setting in OWN_CORES)
            command += [f"-b{BATCH_SECONDS.get(kind.setting, 0.001)}", *names]
        # The ranks end themselves if they hang. This limit is for a launcher that does.
        return run_job(library, command, 2 * self.timeout + len(names), self.folder)

    def record(self, library: Library, kind: Kind, job: Job, pattern: Pattern) -> bool:
        """Returns whether the pattern ran to its end."""
        if kind.is_empty:
            batches = [Batch(1e9 * job.seconds)] if job.status == 0 else []
        elif [pattern.name, "passed"] in job.rows:
            lines = [map(float, r[1:]) for r in job.rows if len(r) == 4 and r[0] == pattern.name]
            batches = [
                Batch(time, (before + after) / 2 if are_alike(before, after) else 0)
                for time, before, after in lines
            ]
        else:
            batches = []
        self.batches[library.name, (pattern, kind.setting)] += batches
        return bool(batches)

    def note_failure(self, library: Library, kind: Kind, job: Job, what: str) -> None:
        if what not in self.failures[library.name, kind.setting]:
            self.failures[library.name, kind.setting].append(what)
        reason = next((line.strip() for line in job.complaints if line.strip("-= \n")), "")
        where = f"{library.name}, {kind.setting.value}"
        print(f"{where}: {what} failed or timed out. {reason}", file=sys.stderr)

    def run_kind(self, library: Library, kind: Kind) -> None:
        """A pattern that fails or hangs is given up, and a new job takes those after it."""
        patterns = [cell[0] for cell in self.wanted[library.name] if kind_of(cell) == kind]
        for _ in range(MOST_FAILURES):
            if not patterns:
                return
            job = self.launch(library, kind, [pattern.name for pattern in patterns])
            patterns = [each for each in patterns if not self.record(library, kind, job, each)]
            if not patterns:
                if job.status != 0 and library is self.isomer:
                    self.note_failure(library, kind, job, "finalize")
                return
            failed, *patterns = patterns
            self.note_failure(library, kind, job, failed.name)
            del self.wanted[library.name][failed, kind.setting]
        for pattern in patterns:
            self.failures[library.name, kind.setting].append(pattern.name)
            del self.wanted[library.name][pattern, kind.setting]

    def ratios(self, cell: Cell) -> list[Ratio]:
        """The best peer's comes first."""
        ours = self.batches[self.isomer.name, cell]
        theirs = {peer.name: self.batches[peer.name, self.for_peers(cell)] for peer in self.peers}
        return sorted(ratio_to(name, them, ours) for name, them in theirs.items() if them and ours)

    def drop_slow_peers(self) -> None:
        """A peer that is far behind the best one cannot decide a ratio, and takes the most time."""
        for cell in self.cells:
            ratios = self.ratios(cell) if cell == self.for_peers(cell) else []
            for ratio in ratios[1:]:
                margin = 2 if ratio.is_like_with_like and ratios[0].is_like_with_like else 4
                if ratio.low > margin * ratios[0].median:
                    self.wanted[ratio.peer].pop(cell, None)

    def run_round(self) -> None:
        """The libraries take turns at each kind of job, so that they meet the same conditions.

        Isomer is in every ratio, so it runs twice, and is likelier to meet each peer's placement.
        """
        peers = self.peers[:: -1 if self.rounds % 2 else 1]
        half = len(peers) // 2
        turns = [self.isomer, *peers[:half], self.isomer, *peers[half:]]
        for kind in dict.fromkeys(kind_of(cell) for each in self.wanted.values() for cell in each):
            with busy(CORES if kind.setting is Setting.BUSY else []):
                for library in turns:
                    self.run_kind(library, kind)
        self.rounds += 1
        self.drop_slow_peers()
