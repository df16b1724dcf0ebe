"""Writes a man page for every call. Arguments: FOLDER PREPROCESSED_SHMEMX_H VERSION"""

import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import filter as matching
from pathlib import Path

import mpi_pages
import shmem_pages
from roff import Page, escaped

HERE = Path(__file__).parent
ROOT = HERE.parents[1]


@dataclass(frozen=True)
class Summary:
    text: str
    manual_page: str
    related: list[str]  # shared by a paragraph's calls


def read_summaries(file: Path, names: list[str]) -> dict[str, Summary]:
    summaries: dict[str, Summary] = {}
    manual_page = ""
    related: list[str] = []
    for number, line in enumerate(file.read_text().splitlines(), 1):
        if not line or line.startswith("#"):
            related = []
        elif line.startswith("["):
            manual_page = line.strip("[]")
        else:
            patterns, _, text = line.partition(": ")
            for pattern in patterns.split():
                calls = matching(names, pattern)
                if not calls or summaries.keys() & calls:
                    sys.exit(f"{file}:{number}: {pattern} fits no call, or one that has a line already")
                summaries |= dict.fromkeys(calls, Summary(text, manual_page, related))
                related += calls
    return summaries


def summary_of(page: Page, summaries: dict[str, Summary]) -> Summary:
    if page.name in summaries:
        return summaries[page.name]
    if page.variant_of is None or page.variant_of[0] not in summaries:
        sys.exit(f"{HERE / 'summaries.txt'} has no line for {page.name}")
    blocking, start = page.variant_of
    return Summary(start + summaries[blocking].text, summaries[blocking].manual_page, [blocking])


def lines_of(page: Page, summary: Summary, version: str) -> Iterator[str]:
    yield f'.TH {page.name} 3 "" "Isomer {version}" "Isomer"\n.nr HY 0\n.nh\n.ad l'
    yield f".SH NAME\n{page.name} \\- {summary.text}"
    sections = dict(page.sections)
    if summary.manual_page == "extensions.md":
        # No standard describes these, so the page says what the header does.
        sections = {"SYNOPSIS": "", "DESCRIPTION": escaped(page.comment.replace("`", ""))} | sections
    yield from (f".SH {heading}\n{text}" for heading, text in sections.items() if text)
    yield ".SH SEE ALSO"
    yield from (f".BR {name} (3)," for name in summary.related if name != page.name)
    yield ".BR oshcc (1),\n.BR oshrun (1)\n.PP"
    yield escaped(f"docs/{summary.manual_page}, in Isomer's manual.")


def main(folder: Path, preprocessed: Path, version: str) -> None:
    pages = [*mpi_pages.pages(ROOT / "bindings/table"), *shmem_pages.pages(ROOT / "include/shmem", preprocessed)]
    summaries = read_summaries(HERE / "summaries.txt", [page.name for page in pages])
    texts = {}
    for page in pages:
        texts[page.name] = "\n".join(lines_of(page, summary_of(page, summaries), version))
        texts |= dict.fromkeys(page.aliases, f".so man3/{page.name}.3")
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    for name, text in texts.items():
        (folder / f"{name}.3").write_text(text + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
