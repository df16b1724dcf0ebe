"""What the benchmarks' scripts share: medians with 95% intervals, and how they are drawn."""

import importlib
import math
import statistics
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

FEWEST_ROUNDS = 6  # fewer give no 95% interval


@dataclass(frozen=True)
class Summary:
    median: float
    low: float
    high: float


def summarize(samples: list[float]) -> Summary:
    """The same interval as the harness's, but over jobs, which differ more than batches do."""
    ordered, count = sorted(samples), len(samples)
    k = 0
    while sum(math.comb(count, below) for below in range(k + 2)) / 2**count <= 0.025:
        k += 1
    return Summary(statistics.median(ordered), ordered[k], ordered[-1 - k])


def error_bars(values: list[Summary]) -> list[list[float]]:
    return [[v.median - v.low for v in values], [v.high - v.median for v in values]]


def load_pyplot() -> Any:
    """Imports it by name, so that checking the scripts' types does not need the package."""
    try:
        pyplot = importlib.import_module("matplotlib.pyplot")
    except ImportError:
        script = Path(sys.argv[0]).name
        sys.exit(f"{script}: the plot needs matplotlib (apt-get install python3-matplotlib)")
    pyplot.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "isomer", "font.size": 9})
    return pyplot


def save(plot: Any, file: Path) -> None:
    """The same figures give the same file."""
    plot.savefig(file, metadata={"Date": None, "Creator": None})
