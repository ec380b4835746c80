"""The counts of each scenario on its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean, median

from bridge.harness.heard import Comparison, HeardCall, Pair


@dataclass(frozen=True)
class Row:
    name: str
    unit: str
    a: float | None
    b: float | None


@dataclass(frozen=True)
class Scenario:
    name: str
    pairs: dict[int, Pair]  # by their place in the comparison
    rows: list[Row]


def by_scenario(comparison: Comparison) -> list[Scenario]:
    groups: dict[str, dict[int, Pair]] = {}
    for place, pair in enumerate(comparison.pairs):
        groups.setdefault(pair.scenario, {})[place] = pair
    return [Scenario(name, pairs, _rows(list(pairs.values()))) for name, pairs in groups.items()]


def _rows(pairs: Sequence[Pair]) -> list[Row]:
    a, b = [pair.a for pair in pairs], [pair.b for pair in pairs]
    names = dict.fromkeys(name for call in a + b for name in call.counts)
    rows = [Row(name, "per call", _mean(a, name), _mean(b, name)) for name in names]
    return [*rows, Row("median gap", "ms", _median_gap(a), _median_gap(b))]


def _mean(calls: Sequence[HeardCall], name: str) -> float | None:
    counts = [call.counts[name] for call in calls if name in call.counts]
    return fmean(counts) if counts else None


def _median_gap(calls: Sequence[HeardCall]) -> float | None:
    gaps = [gap for call in calls for gap in call.gaps]
    return 1000 * median(gaps) if gaps else None
