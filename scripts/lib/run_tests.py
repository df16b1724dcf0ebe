"""Runs GoogleTest programs in turn and counts their cases.

A case that runs in several ways, such as on 1, 2 and 3 ranks, counts once: as failed if it failed
anywhere, and otherwise as passed if it passed anywhere.
"""

import argparse
import contextlib
import json
import os
import re
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

MARK = re.compile(r"\[ +(RUN|OK|SKIPPED|FAILED) +\] ([\w/]+\.[\w/]+)")
ROUTINE_LINE = re.compile(r"\[( +(RUN|OK|SKIPPED|PASSED) +|-+|=+)\]|$")
MOST_LINES_SHOWN = 120
WHOLE_PROGRAM = "(the program itself)"


@dataclass
class Run:
    """One start of a program. Its name is the program's, followed by what sets this run apart."""

    name: str
    command: list[str]
    env: dict[str, str]
    timeout: float

    def execute(self) -> tuple[str, str | None]:
        """Returns what the program printed and, unless it ended well, how it ended."""
        # Not a pipe, which a stray child could hold open.
        with tempfile.TemporaryFile("a+", errors="replace") as log:
            process = subprocess.Popen(
                self.command,
                env={**os.environ, "GTEST_COLOR": "no", "GTEST_BRIEF": "0", **self.env},
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
            try:
                trouble = describe_status(process.wait(self.timeout))
            except subprocess.TimeoutExpired:
                trouble = f"hung: stopped after {self.timeout} s"
            finally:
                if process.returncode is None:
                    os.killpg(process.pid, signal.SIGKILL)
                    process.wait()
            log.seek(0)
            return log.read(), trouble


def describe_status(status: int) -> str | None:
    if status < 0:
        return f"crashed: {signal.strsignal(-status)}"
    return f"exited with status {status}" if status else None


def verdicts_in(output: str, ended_well: bool) -> dict[str, str]:
    """A case that began and never ended has failed, as has a program that fails between cases."""
    verdicts = {}
    for mark, case in MARK.findall(output):
        verdicts[case] = "FAILED" if mark == "RUN" else mark
    announced = re.search(r"Running (\d+) tests?", output)
    complete = announced is not None and int(announced[1]) == len(verdicts)
    if not (ended_well and complete) and "FAILED" not in verdicts.values():
        verdicts[WHOLE_PROGRAM] = "FAILED"
    return verdicts


def show_failure(run: Run, output: str, trouble: str | None, failed: list[str]) -> None:
    lines = [line for line in output.splitlines() if not ROUTINE_LINE.match(line)]
    if len(lines) > MOST_LINES_SHOWN:
        half = MOST_LINES_SHOWN // 2
        lines[half:-half] = [f"... {len(lines) - 2 * half} more lines ..."]
    lines.append(f"The program {trouble or 'exited with status 0'}.")
    again = [f"{name}={value}" for name, value in run.env.items() if name != "LD_LIBRARY_PATH"]
    again += run.command
    if WHOLE_PROGRAM not in failed:
        again.append("--gtest_filter=" + ":".join(failed))
    lines.append("To run it again: " + shlex.join(again))
    print("".join(f"    {line}\n" for line in lines))


def perform(run: Run) -> dict[str, str]:
    start = time.monotonic()
    output, trouble = run.execute()
    verdicts = verdicts_in(output, trouble is None)
    failed = [case for case, verdict in verdicts.items() if verdict == "FAILED"]
    if verdicts:
        label = "FAIL" if failed else "ok"
        print(f"{label:4}  {run.name:56} {len(verdicts):4} cases {time.monotonic() - start:6.1f} s")
    if failed:
        show_failure(run, output, trouble, failed)
    sys.stdout.flush()
    return verdicts


def summarise(results: dict[str, dict[str, list[str]]]) -> int:
    """`results` gives, for each case and each verdict, the runs in which it had that verdict."""
    for verdict in ("SKIPPED", "FAILED"):
        for case, runs in results.items():
            if verdict in runs:
                print(f"{verdict.lower()}: {case} in {', '.join(runs[verdict])}")
    totals = Counter(
        next(verdict for verdict in ("FAILED", "OK", "SKIPPED") if verdict in runs)
        for runs in results.values()
    )
    if not results:
        print("No test matches.")
    print(f"{totals['OK']} passed, {totals['FAILED']} failed")
    return 0 if results and not totals["FAILED"] else 1


def read_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("test_list", type=Path, help="Meson's intro-tests.json")
    parser.add_argument("filter", nargs="?", default="", help="a part of a case's or a run's name")
    parser.add_argument("--runs", default=".*", help="a pattern for the whole names of runs in the list")
    parser.add_argument("--also", type=Path, action="append", default=[], help="a program that is not in it")
    parser.add_argument("--emulator", help="a command to put before the launcher and each program")
    return parser.parse_intermixed_args()


def emulated(command: list[str], emulator: str) -> list[str]:
    """A run is a program alone, or the launcher, its options and then a program."""
    launcher = [emulator, *command[:-1]] if len(command) > 1 else []
    return [*launcher, emulator, command[-1]]


def main() -> int:
    arguments = read_arguments()
    wanted = arguments.filter
    runs = [Run(program.name, [str(program)], {}, 600) for program in arguments.also]
    for test in json.loads(arguments.test_list.read_text()):
        if re.fullmatch(arguments.runs, test["name"]):
            runs.append(Run(test["name"], test["cmd"], test["env"], test["timeout"]))

    results: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for run in runs:
        if arguments.emulator:
            run.command = emulated(run.command, arguments.emulator)
        if wanted not in run.name:
            run.command.append(f"--gtest_filter=*{wanted}*")
        program = run.name.split()[0]
        for case, verdict in perform(run).items():
            results[f"{program}: {case}"][verdict].append(run.name.removeprefix(program + " "))
    return summarise(results)


if __name__ == "__main__":
    # Ending through an exception stops the program that is running.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with contextlib.suppress(KeyboardInterrupt):
        sys.exit(main())
    sys.exit(130)
