"""Starts jobs, kills one rank of each with SIGKILL, and checks how they end."""

import argparse
import contextlib
import itertools
import os
import random
import select
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path

PATIENCE = 20.0  # seconds, after which a job counts as hung
LONGEST_RUN = 0.1  # seconds after start-up


@dataclass(frozen=True)
class Trial:
    face: str
    nodes: int
    ranks: int
    victim: int
    in_start_up: bool
    moment: float  # from 0 to 1: how far into start-up, or into the run that follows


@dataclass
class Ending:
    start_up: float | None = None  # seconds, unless the kill came first
    seconds: float = 0.0  # from the kill
    faults: list[str] = field(default_factory=list)


def plan(seed: int, runs: int) -> list[Trial]:
    """Each kind of job is first killed after its start-up, which tells how long that takes."""
    chance = random.Random(seed)
    kinds = itertools.cycle(itertools.product((False, True), ("shmem", "mpi"), (1, 2)))
    trials = []
    for in_start_up, face, nodes in itertools.islice(kinds, runs):
        ranks = chance.randint(2, 4)
        victim = chance.randrange(ranks)
        trials.append(Trial(face, nodes, ranks, victim, in_start_up, chance.random()))
    return trials


def parents_in_session(session: int) -> dict[int, int]:
    """Maps each living process of the session to its parent."""
    parents = {}
    for name in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError):
            if os.getsid(int(name)) == session:
                state, parent = Path("/proc", name, "stat").read_text().rpartition(")")[2].split()[:2]
                if state != "Z":
                    parents[int(name)] = int(parent)
    return parents


def shared_memory() -> set[str]:
    segments = Path("/proc/sysvipc/shm")
    rows = segments.read_text().splitlines()[1:] if segments.exists() else []
    return {f"System V segment {row.split()[1]}" for row in rows} | {
        f"/dev/shm/{name}" for name in os.listdir("/dev/shm")
    }


def await_rank(launcher: int, rank: int) -> int:
    """The launcher starts its ranks in order, so their process ids ascend until ids wrap around."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        ranks = sorted(pid for pid, parent in parents_in_session(launcher).items() if parent == launcher)
        if rank < len(ranks):
            return ranks[rank]
    raise TimeoutError(f"rank {rank} was never started")


def kill_and_await(trial: Trial, job: "subprocess.Popen[bytes]", start_up: float) -> Ending:
    assert job.stdout is not None
    ending = Ending()
    with contextlib.ExitStack() as descriptors:
        launcher = os.pidfd_open(job.pid)
        descriptors.callback(os.close, launcher)
        victim = os.pidfd_open(await_rank(job.pid, trial.victim))
        descriptors.callback(os.close, victim)
        born = time.monotonic()
        if select.select([job.stdout], [], [], trial.moment * start_up if trial.in_start_up else PATIENCE)[0]:
            ending.start_up = time.monotonic() - born
        if not trial.in_start_up:
            if ending.start_up is None:
                raise TimeoutError("the job never finished starting")
            time.sleep(trial.moment * LONGEST_RUN)

        signal.pidfd_send_signal(victim, signal.SIGKILL)
        killed = time.monotonic()
        if not select.select([launcher], [], [], PATIENCE)[0]:
            raise TimeoutError("the job did not end")
        ending.seconds = time.monotonic() - killed
    return ending


def perform(trial: Trial, oshrun: str, program: str, start_up: float) -> tuple[Ending, str]:
    """Also returns what the job said."""
    memory_before = shared_memory()
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("a+") as errors:
        with subprocess.Popen(
            [oshrun, "-n", str(trial.ranks), "--simulate-nodes", str(trial.nodes), program, trial.face],
            cwd=folder,
            env={**os.environ, "TMPDIR": folder, "HOME": folder},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=errors,
            start_new_session=True,
        ) as job:
            try:
                ending = kill_and_await(trial, job, start_up)
            except (TimeoutError, ProcessLookupError) as trouble:
                ending = Ending(faults=[str(trouble)])
            finally:
                # The launcher has not been reaped, so the number of its group is nobody else's.
                survivors = parents_in_session(job.pid)
                os.killpg(job.pid, signal.SIGKILL)
        if job.returncode == 0:
            ending.faults.append("its status was 0")
        ending.faults += [f"it left process {pid}" for pid in survivors]
        left = [*os.listdir(folder), *shared_memory() - memory_before]
        ending.faults += [f"it left {name}" for name in left]
        errors.seek(0)
        said = errors.read()
    if "was killed by signal 9" not in said:
        ending.faults.append("it did not name the rank that was killed")
    return ending, said


def absolute(path: str) -> str:
    return os.path.abspath(path)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("oshrun", type=absolute)
    parser.add_argument("program", type=absolute, help="built from endless_traffic.c")
    parser.add_argument("--runs", type=int, required=True)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--within", type=float, default=PATIENCE, help="seconds from the kill")
    options = parser.parse_args()

    start_ups: dict[tuple[str, int], float] = {}
    slowest: dict[int, float] = {}
    early = failed = 0
    for number, trial in enumerate(plan(options.seed, options.runs)):
        kind = trial.face, trial.nodes
        ending, said = perform(trial, options.oshrun, options.program, start_ups.get(kind, 0.0))
        if ending.start_up is None:
            early += 1
        else:
            start_ups[kind] = ending.start_up
        slowest[trial.nodes] = max(slowest.get(trial.nodes, 0.0), ending.seconds)
        if ending.seconds > options.within:
            ending.faults.append(f"it took {ending.seconds:.3f} s to end")
        if ending.faults:
            failed += 1
            print(f"FAIL  run {number}, {trial}: {'; '.join(ending.faults)}\n{said}", flush=True)
    for nodes, seconds in slowest.items():
        print(f"Slowest ending on {nodes} node{'s' * (nodes > 1)}: {seconds:.3f} s")
    print(f"Killed during start-up: {early}")
    print(f"{options.runs - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    # Ending through an exception stops the job that is running.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        sys.exit(main())
    sys.exit(130)
