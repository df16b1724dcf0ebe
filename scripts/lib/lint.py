"""Runs every linter on the files that git knows or could add. Arguments: BUILD_FOLDER PATH..."""

import json
import os
import re
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
Command = list[str]

# Its files are compiled once for each of its folders that has an abi.hpp, with this macro.
FOREIGN = Path("src/foreign_abi")
DIALECT = '-DISOMER_DIALECT="foreign_abi/dialect.hpp"'


def files_under(paths: list[Path]) -> list[Path]:
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"]
    names = subprocess.check_output(listing + [str(path) for path in paths], text=True)
    return sorted({Path(name) for name in names.split("\0") if Path(name).is_file()})


def written_in(file: Path, suffix: str, interpreter: bytes) -> bool:
    first_line = file.read_bytes().partition(b"\n")[0]
    return file.suffix == suffix or (first_line.startswith(b"#!") and interpreter in first_line)


def preprocessor_flags(build: Path) -> Command:
    """Every include folder and macro that the build uses anywhere, so any file can be parsed."""
    flags: dict[str, str] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        for word in shlex.split(entry["command"]):
            if folder := re.fullmatch(r"(-I|-isystem)(.+)", word):
                flags[word] = folder[1] + os.path.normpath(build / folder[2])
            elif word.startswith("-D") and not word.startswith(DIALECT):
                flags.setdefault(word.partition("=")[0], word)
    return list(dict.fromkeys(flags.values()))


def translation_units(files: list[Path], scratch: Path) -> dict[Path, Path]:
    """Maps each unit to the folder whose findings it reports.

    Nearly all of clang-tidy's time goes into the system's headers, so the C++ files under src/
    share one generated unit, as do those under each folder of tests/ and tools/, and those of each
    other ABI. A program stands alone, as does the C header that is named after its folder and
    includes the others there.
    """
    units = {}
    folders = defaultdict(list)
    for file in files:
        if file.suffix == ".c" or re.search(r"^int main\(", file.read_text(), re.MULTILINE):
            units[file] = file.parent
        elif file.parent == FOREIGN:
            folders[FOREIGN / "mpich"].append(file)
        elif (file.parent / "abi.hpp").exists():
            folders[file.parent].append(file)
        elif file.suffix != ".h":
            depth = 1 if file.parts[0] == "src" else 2
            folders[Path(*file.parent.parts[:depth])].append(file)
        elif file.name == file.parent.name + ".h":
            units[file] = file.parent
    scratch.mkdir(exist_ok=True)
    for folder, members in folders.items():
        unit = scratch / ("-".join(folder.parts) + ".cpp")
        unit.write_text("".join(f'#include "{ROOT / member}"\n' for member in members))
        units[unit] = folder
    return units


def longest_first(entry: tuple[Path, Path]) -> int:
    """A unit's time goes with the number of files that it includes."""
    return -entry[0].read_text().count("#include")


def tidy_commands(files: list[Path], build: Path) -> list[Command]:
    flags = preprocessor_flags(build)
    commands = []
    units = translation_units(files, build / "lint")
    for unit, folder in sorted(units.items(), key=longest_first):
        language = ["-std=c++20"] if unit.suffix == ".cpp" else ["-xc", "-std=gnu11"]
        if folder.parent == FOREIGN:
            language += [DIALECT, f"-I{ROOT / folder}", f"-I{build / folder}"]
            folder = FOREIGN
        commands.append(
            ["clang-tidy", "--quiet", "--config-file=.clang-tidy"]
            + [f"--header-filter=^({re.escape(str(ROOT))}/)?{folder}/", str(unit), "--", *language, *flags]
        )
    return commands


def all_commands(files: list[Path], build: Path) -> list[Command]:
    native = [file for file in files if file.suffix in (".c", ".h", ".cpp", ".hpp")]
    shell = [file for file in files if written_in(file, ".sh", b"sh")]
    python = [file for file in files if written_in(file, ".py", b"python")]
    whole_lists = [
        (["clang-format", "--dry-run", "--Werror"], native),
        (["shellcheck", "--external-sources"], shell),
        (["mypy", "--strict", "--scripts-are-modules", f"--cache-dir={build}/mypy"], python),
    ]
    commands = [tool + [str(file) for file in chosen] for tool, chosen in whole_lists if chosen]
    return commands + tidy_commands(native, build)


def passes(command: Command) -> bool:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    if done.returncode != 0:
        findings = re.sub(r"(?m)^\d+ warnings? .*generated\.\n", "", done.stdout)
        print(f"{findings}lint: {command[0]} failed\n", flush=True)
    return done.returncode == 0


def main() -> int:
    build, *paths = [Path(argument).resolve() for argument in sys.argv[1:]]
    os.chdir(ROOT)
    for path in paths:
        if not path.is_relative_to(ROOT) or not path.exists():
            sys.exit(f"lint: {path} is not in the project")
    files = files_under(paths)
    with ThreadPoolExecutor(int(os.environ.get("JOBS", len(os.sched_getaffinity(0))))) as pool:
        results = list(pool.map(passes, all_commands(files, build)))
    print(f"lint: {len(files)} files, {results.count(False)} of {len(results)} runs found faults")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
