"""Whether two agents differ by more than their calls do."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Literal

import numpy as np

from bridge.harness.heard import Difference, HeardCall, Pair
from bridge.harness.measures import MEANINGS, Count, percentile_ms

SIGNIFICANCE = 0.05
_SHUFFLES = 20_000
# A difference below these is too small to matter, however steady it is.
_FLOOR = {"per call": 0.1, "ms": 50.0}
_FLOOR_SHARE = 0.05


@dataclass(frozen=True)
class Measure:
    name: str
    meaning: str
    unit: Literal["per call", "ms"]
    of: Callable[[Sequence[HeardCall]], float | None]


def _per_call(count: Count, calls: Sequence[HeardCall]) -> float:
    return sum(call.counts[count] for call in calls) / len(calls)


def _gap(percent: int, calls: Sequence[HeardCall]) -> float | None:
    return percentile_ms(list(chain.from_iterable(call.gaps for call in calls)), percent)


_GAP = "from the caller's last sound to the answer's first, in replies that were as expected"
MEASURES = (
    *(Measure(each.value, MEANINGS[each], "per call", partial(_per_call, each)) for each in Count),
    Measure(
        "failed expectations",
        "What the scenario expected and did not get",
        "per call",
        lambda calls: sum(len(call.failures) for call in calls) / len(calls),
    ),
    Measure("median gap", f"The time {_GAP}", "ms", partial(_gap, 50)),
    Measure(
        "95th-percentile gap", f"The slowest twentieth of the times {_GAP}", "ms", partial(_gap, 95)
    ),
)


def differences(pairs: Sequence[Pair]) -> tuple[Difference, ...]:
    """A paired permutation test for each measure, with Holm's correction for their number."""
    chances = {measure.name: _chance(measure, pairs) for measure in MEASURES}
    real = set()
    for rank, name in enumerate(sorted(chances, key=chances.__getitem__)):
        if chances[name] > SIGNIFICANCE / (len(chances) - rank):
            break
        real.add(name)
    return tuple(_difference(each, pairs, each.name in real) for each in MEASURES)


def _difference(measure: Measure, pairs: Sequence[Pair], is_real: bool) -> Difference:
    a, b = measure.of([pair.a for pair in pairs]), measure.of([pair.b for pair in pairs])
    found = partial(Difference, measure.name, measure.meaning, measure.unit, a, b)
    if a == b:
        return found("same")
    if a is None or b is None or not is_real:
        return found("within the noise")
    if abs(a - b) < max(_FLOOR[measure.unit], _FLOOR_SHARE * max(a, b)):
        return found("within the noise")
    return found("A is better" if a < b else "B is better")


def _chance(measure: Measure, pairs: Sequence[Pair]) -> float:
    """Of pairs that lean so far to the better side, if it were luck which call of each is A's."""
    overall = _a_less_b(measure, pairs)
    each = np.array([_a_less_b(measure, [pair]) for pair in pairs])
    if overall * each.sum() <= 0:
        return 1.0
    signs = np.random.default_rng(0).choice([-1, 1], (_SHUFFLES, len(pairs)))
    as_far = np.abs(signs @ each) >= abs(each.sum()) - 1e-9
    return (1 + int(as_far.sum())) / (1 + _SHUFFLES)


def _a_less_b(measure: Measure, pairs: Sequence[Pair]) -> float:
    a, b = measure.of([pair.a for pair in pairs]), measure.of([pair.b for pair in pairs])
    return 0.0 if a is None or b is None else a - b
