"""Choosing thresholds that make the fewest errors on an admin's labelled examples."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from bridge.decisions.examples import NONE, Example
from bridge.decisions.result import YES_OR_NO, Decisions, Thresholds

FEWEST_EXAMPLES = 10  # on each side of a threshold
_LOWEST, _HIGHEST = 0.05, 0.95  # beyond these, one odd example would decide every call
_HIGHEST_FOR_DANGER = 0.5  # a few examples cannot show that other emergencies are safe to miss
# What a miss costs, where a false acceptance costs 1.
_MISS_COSTS = {
    "intent": 1,
    "intent_ask": 2,
    "danger": 1,
    "distress": 1,
    "person": 2,
    "recording": 0.2,
}


class Case(NamedTuple):
    example: Example
    right: float | None  # the probability of what it should be taken for, if anything
    wrong: float | None  # and the highest of what it should not


class Errors(NamedTuple):
    missed: list[Example]
    accepted: list[Example]  # falsely


@dataclass(frozen=True)
class Fit:
    name: str
    cases: Sequence[Case]
    before: float
    after: float

    @property
    def sides(self) -> tuple[int, int]:
        """How many examples it should accept, and how many it should not."""
        yes = sum(case.right is not None for case in self.cases)
        return yes, len(self.cases) - yes

    @property
    def has_enough(self) -> bool:
        return min(self.sides) >= FEWEST_EXAMPLES

    def errors(self, bar: float) -> Errors:
        return Errors(
            [each.example for each in self.cases if each.right is not None and each.right < bar],
            [each.example for each in self.cases if each.wrong is not None and each.wrong >= bar],
        )


def fit_thresholds(decided: Sequence[tuple[Example, Decisions]], before: Thresholds) -> list[Fit]:
    fits: dict[str, Fit] = {}
    for name, bar in before.model_dump(exclude={"intent_sure", "danger_sure"}).items():
        cases = [case for each in decided if (case := _case(name, *each))]
        fit = Fit(name, cases, bar, bar)
        highest = fits["intent"].after if name == "intent_ask" else _HIGHEST
        fits[name] = Fit(name, cases, bar, _best(fit, highest)) if fit.has_enough else fit
    return list(fits.values())


def _case(name: str, example: Example, decisions: Decisions) -> Case | None:
    """None where the label does not say: someone in danger may well be upset, or want a repair."""
    if name in YES_OR_NO:
        chance: float = getattr(decisions, name)
        if name in example.labels:
            return Case(example, chance, None)
        return None if "danger" in example.labels else Case(example, None, chance)
    intents = decisions.intents
    meant = example.labels & intents.keys()
    if not intents or not (meant or NONE in example.labels):
        return None
    top = max(intents.values())
    if not meant:
        return Case(example, None, top)
    right = max(intents[each] for each in meant)
    if name == "intent" and right < top:
        return Case(example, 0.0, top)
    return Case(example, right, None)


def _best(fit: Fit, highest: float) -> float:
    """It moves only to make fewer errors, and no further than that takes."""
    chances = {chance for case in fit.cases for chance in case[1:] if chance is not None}
    lowest = min(_LOWEST, fit.before, highest)
    if fit.name == "danger":
        emergencies = [case.right for case in fit.cases if case.right is not None]
        loosest = fit.before if min(emergencies) < lowest else max(_HIGHEST_FOR_DANGER, fit.before)
        highest = min([loosest, *(each for each in emergencies if each >= lowest)])
    edges = sorted({lowest, highest, *(each for each in chances if lowest < each < highest)})
    bars = {lowest, fit.before, *(round((low + high) / 2, 3) for low, high in pairwise(edges))}

    def cost(bar: float) -> tuple[float, float]:
        missed, accepted = fit.errors(bar)
        return len(missed) * _MISS_COSTS[fit.name] + len(accepted), abs(bar - fit.before)

    return min((bar for bar in bars if lowest <= bar <= highest), key=cost)
