"""Turns a comparison into the tables and the plot of docs/performance.md."""

import platform
import re
import statistics
import subprocess
from pathlib import Path
from typing import Any

from figures import Summary, error_bars, save
from libraries import CORES, Setting
from pattern_runs import BENCH, OWN_CORES, Cell, Comparison
from pattern_tables import EMPTY_JOB, TABLES, Table
from ratios import typical_time

SECTIONS = ["Summary", "Method", *TABLES]
LEVEL = 0.95  # a lower ratio counts as a loss
MARKERS = dict(zip(Setting, "os^xD"))


def markdown(rows: list[list[str]]) -> str:
    head, *body = [f"| {' | '.join(row)} |" for row in rows]
    return "\n".join([head, "|---" * len(rows[0]) + "|", *body])


def heading_of(setting: Setting) -> str:
    return setting.value[0].upper() + setting.value[1:]


def digits(value: float) -> str:
    return f"{value:.{2 if value < 10 else 1 if value < 100 else 0}f}"


def duration(nanoseconds: float) -> str:
    scale, unit = next(u for u in ((1e6, "ms"), (1e3, "µs"), (0, "ns")) if nanoseconds >= u[0])
    return f"{digits(nanoseconds / max(scale, 1))} {unit}"


def first_line_of(*command: str | Path) -> str:
    return subprocess.run(command, stdout=subprocess.PIPE, text=True).stdout.partition("\n")[0]


def machine() -> str:
    facts = dict(re.findall(r"(?m)^(.+?)\s*: (.+)$", Path("/proc/cpuinfo").read_text()))
    processor = facts.get("model name", platform.machine())
    if "cpu family" in facts:
        processor += f" (family {facts['cpu family']}, model {facts['model']})"
    virtual = ", in a virtual machine" if "hypervisor" in facts.get("flags", "") else ""
    return f"{len(CORES)} cores of {processor}{virtual}"


class Report:
    def __init__(self, comparison: Comparison) -> None:
        self.comparison = comparison
        ratios = {cell: comparison.ratios(cell) for cell in comparison.cells}
        self.best = {cell: found[0] for cell, found in ratios.items() if found}
        every_batch = [batch for batches in comparison.batches.values() for batch in batches]
        self.latencies = sorted(batch.latency for batch in every_batch if batch.latency)
        self.usual_latency = statistics.median(self.latencies or [0.0])

    def cells_in(self, table: Table) -> list[Cell]:
        cells = [(pattern, setting) for pattern in table for setting in table[pattern]]
        return [cell for cell in cells if cell in self.comparison.cells]

    def time_and_ratio(self, cell: Cell) -> list[str]:
        batches = self.comparison.batches[self.comparison.isomer.name, cell]
        time = duration(typical_time(batches, self.usual_latency)) if batches else "failed"
        if cell not in self.best:
            return [time, ""]
        ratio = self.best[cell]
        text = digits(ratio.median)
        if cell[1] in OWN_CORES and cell[0].name != EMPTY_JOB and not ratio.is_like_with_like:
            text += "?"
        if ratio.median < LEVEL:
            text = f"**{text}**"
        return [time, f"{text} ({digits(ratio.low)}–{digits(ratio.high)})"]

    def table(self, table: Table) -> str:
        cells = self.cells_in(table)
        settings = [setting for setting in Setting if any(cell[1] is setting for cell in cells)]
        rows = [["Pattern", *(word for each in settings for word in (heading_of(each), "Ratio"))]]
        for pattern in dict.fromkeys(pattern for pattern, _ in cells):
            rows.append([f"`{pattern.name}`"])
            for cell in ((pattern, setting) for setting in settings):
                rows[-1] += self.time_and_ratio(cell) if cell in cells else ["", ""]
        return markdown(rows) if cells else "Not measured."

    def summary(self) -> str:
        rows = [["Setting", "Patterns", "Geometric mean ratio", "Median", "Losses", "Worst"]]
        for setting in Setting:
            found = sorted((r.median, c[0].name) for c, r in self.best.items() if c[1] is setting)
            if found:
                ratios = [ratio for ratio, _ in found]
                means = (statistics.geometric_mean(ratios), statistics.median(ratios))
                losses = sum(ratio < LEVEL for ratio in ratios)
                worst = f"{digits(ratios[0])}, `{found[0][1]}`"
                rows.append([heading_of(setting), str(len(found)), *map(digits, means)])
                rows[-1] += [str(losses), worst]
        return markdown(rows)

    def method(self) -> str:
        comparison = self.comparison
        version = first_line_of(comparison.isomer.tool("oshrun"), "--version").rpartition(" ")[2]
        commit = first_line_of("git", "-C", BENCH, "rev-parse", "--short", "HEAD") or "unknown"
        system = platform.freedesktop_os_release()["PRETTY_NAME"]
        kernel = ".".join(platform.release().split(".")[:2])
        compiler = first_line_of("gcc", "-dumpfullversion")
        rows = [
            ["Of this comparison", ""],
            ["Machine", machine()],
            ["System", f"{system}, Linux {kernel}, GCC {compiler}"],
            ["Isomer", f"{version}, commit {commit}"],
            ["Peers", ", ".join(peer.name for peer in comparison.peers)],
            ["Rounds", str(comparison.rounds)],
        ]
        if self.latencies:
            tail = len(self.latencies) // 20
            spread = f"{self.latencies[tail]:.0f} to {self.latencies[-1 - tail]:.0f} ns"
            usual = f"{self.usual_latency:.0f} ns at the median; {spread} in nine batches of ten"
            rows.append(["Latency between the cores", usual])
        for (library, setting), names in comparison.failures.items():
            listed = ", ".join(f"`{name}`" for name in names[:3])
            listed += f" and {len(names) - 3} more" if len(names) > 3 else ""
            rows.append([f"Failed or timed out: {library}, {setting.value}", listed])
        return markdown(rows)

    def sections(self) -> dict[str, str]:
        tables = {name: self.table(table) for name, table in TABLES.items()}
        return {"Summary": self.summary(), "Method": self.method(), **tables}

    def losses(self) -> list[str]:
        """With the peer that wins, which the tables have no room for."""
        worst_first = sorted(self.best.items(), key=lambda entry: entry[1])
        return [
            f"{ratio.median:.2f}  {pattern.name}{' (thread multiple)' * pattern.thread_multiple}, "
            f"{setting.value}: {ratio.peer}"
            for (pattern, setting), ratio in worst_first
            if ratio.median < LEVEL
        ]

    def draw_table(self, axes: Any, name: str) -> None:
        cells = [cell for cell in self.cells_in(TABLES[name]) if cell in self.best]
        patterns = list(dict.fromkeys(pattern for pattern, _ in cells))
        for index, (setting, marker) in enumerate(MARKERS.items()):
            ratios = {patterns.index(c[0]): self.best[c] for c in cells if c[1] is setting}
            points = [Summary(ratio.median, ratio.low, ratio.high) for ratio in ratios.values()]
            looks = {"fmt": marker, "color": f"C{index}", "markersize": 4, "elinewidth": 0.7}
            if points:
                medians = [point.median for point in points]
                axes.errorbar(medians, list(ratios), xerr=error_bars(points), **looks)
        axes.axvline(1, color="black", linewidth=0.8)
        axes.set_yticks(range(len(patterns)), [pattern.name for pattern in patterns])
        axes.set(title=name, xscale="log", ylim=(max(len(patterns), 1) - 0.5, -0.5))
        low, high = axes.get_xlim()
        ticks = [0.1, 1, 10, 100, 1000] if high > 30 else [0.1, 0.2, 0.5, 1, 2, 5, 10, 20]
        axes.set(xticks=ticks, xlim=(min(low, 0.45), max(high, 2.2)))
        axes.xaxis.set_major_formatter("{x:g}")
        axes.xaxis.set_minor_formatter("")
        axes.grid(axis="y", alpha=0.3)

    def draw(self, pyplot: Any, file: Path) -> None:
        """A panel for each table. The longest go first, each into the shortest of three columns."""
        heights = {name: len(table) + 1 for name, table in TABLES.items()}
        columns: list[list[str]] = [[], [], []]
        for name in sorted(heights, key=lambda name: -heights[name]):
            min(columns, key=lambda column: sum(heights[each] for each in column)).append(name)
        plot = pyplot.figure(figsize=(12, 8.5), layout="constrained")
        top, body = plot.subfigures(2, 1, height_ratios=[1, 25])
        for part, column in zip(body.subfigures(1, len(columns)), columns):
            shares = {"height_ratios": [heights[name] for name in column]}
            panels = part.subplots(len(column), 1, gridspec_kw=shares, squeeze=False)[:, 0]
            for axes, name in zip(panels, column):
                self.draw_table(axes, name)
            panels[-1].set_xlabel("best peer's time / Isomer's")
        keys = [
            pyplot.Line2D([], [], marker=marker, color=f"C{index}", linestyle="", label=s.value)
            for index, (s, marker) in enumerate(MARKERS.items())
        ]
        top.legend(handles=keys, loc="center", ncol=len(keys), frameon=False)
        save(plot, file)


def fill(page: str, sections: dict[str, str]) -> str:
    """Replaces what lies between each `<!-- table: NAME -->` and the next `<!-- end -->`."""
    for name, text in sections.items():
        before, opening, rest = page.partition(f"<!-- table: {name} -->")
        _, closing, after = rest.partition("<!-- end -->")
        if not closing:
            raise ValueError(f"the page has no place for the table '{name}'")
        page = f"{before}{opening}\n\n{text}\n\n{closing}{after}"
    return page
