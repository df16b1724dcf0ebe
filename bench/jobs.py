"""Runs a job with a time limit, on a network that has only loopback."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from libraries import Library

TIMED_OUT = (124, -signal.SIGKILL)  # how timeout(1) ends
INSIDE = "BENCH_HAS_OWN_NETWORK"


@dataclass(frozen=True)
class Job:
    status: int
    seconds: float
    rows: list[list[str]]  # the words of each line that it printed
    complaints: list[str]


def enter_own_network() -> None:
    """Starts this script again in a new network namespace, since peers listen on every address."""
    if INSIDE in os.environ:
        return
    unshare = ["unshare", "--net"] + (["--map-root-user"] if os.geteuid() != 0 else [])
    command = [*unshare, "sh", "-c", 'ip link set lo up && exec "$@"', "sh"]
    if subprocess.run([*command, "true"]).returncode != 0:
        sys.exit(f"{Path(sys.argv[0]).name}: cannot make a network namespace")
    os.execvpe("unshare", [*command, sys.executable, *sys.argv], os.environ | {INSIDE: "1"})


def run_job(library: Library, command: list[str], seconds: float, folder: Path) -> Job:
    # Into files, since a rank that outlived its launcher would hold a pipe open.
    with (
        tempfile.TemporaryFile("w+", errors="replace") as out,
        tempfile.TemporaryFile("w+", errors="replace") as err,
    ):
        start = time.monotonic()
        status = subprocess.run(
            ["timeout", "--kill-after=2", str(seconds), *command],
            cwd=folder,
            env=os.environ | library.environment,
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=err,
        ).returncode
        elapsed = time.monotonic() - start
        out.seek(0)
        err.seek(0)
        return Job(status, elapsed, [line.split() for line in out], err.readlines())
