"""Compares two libraries' batches, like with like.

A virtual machine's host moves its cores nearer and further apart, which changes times severalfold.
So a batch is only set against those that saw about the same latency between the cores.
"""

import statistics
from dataclasses import dataclass

LIKE = 1.5  # the most that two latencies differ by, if the cores were placed alike


@dataclass(frozen=True)
class Batch:
    nanoseconds: float
    latency: float = 0  # between the cores; 0 if it is not known, or changed meanwhile


@dataclass(frozen=True, order=True)
class Ratio:
    """A peer's time over Isomer's: the median and quartiles over all pairs of batches."""

    median: float
    low: float
    high: float
    is_like_with_like: bool
    peer: str


def are_alike(latency: float, other: float) -> bool:
    return 0 < max(latency, other) <= LIKE * min(latency, other)


def ratio_to(peer: str, theirs: list[Batch], ours: list[Batch]) -> Ratio:
    pairs = [(their, our) for their in theirs for our in ours]
    alike = [(their, our) for their, our in pairs if are_alike(their.latency, our.latency)]
    # One odd batch on either side must not decide the ratio.
    enough = bool(alike) and all(len(set(side)) > 1 for side in zip(*alike))
    chosen = alike if enough else pairs
    ratios = sorted(their.nanoseconds / our.nanoseconds for their, our in chosen)
    quarter = len(ratios) // 4
    return Ratio(statistics.median(ratios), ratios[quarter], ratios[-1 - quarter], enough, peer)


def typical_time(batches: list[Batch], usual_latency: float) -> float:
    """The median, over the batches in the usual placement if there were any."""
    usual = [batch for batch in batches if are_alike(batch.latency, usual_latency)]
    return statistics.median(batch.nanoseconds for batch in usual or batches)
