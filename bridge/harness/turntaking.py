"""The turn-taking score: how often holds are cut in on, against the wait at true ends."""

import math
from collections.abc import Iterable, Sequence
from statistics import mean, median
from typing import NamedTuple

from bridge.agent import Agent
from bridge.turns.endpoint import Endpoint
from bridge.turns.question import Question
from bridge.turns.turn import Moment

_SHORTEST_COUNTED_WAIT = 0.25
_THINKING_SECONDS, _LONG_THINKING_SECONDS = 1.0, 2.0
_LEANINGS = [step / 2 for step in range(-10, 11)]  # added to the model's log odds


class Score(NamedTuple):
    holds: int
    ends: int
    cutoff_rate: float | None
    cutoff_rate_2s: float | None
    mean_wait_ms: int | None
    median_wait_ms: int | None


class Judged(NamedTuple):
    moment: Moment | None  # None if no words were heard
    question: Question
    probability: float


def score(waits: Iterable[float], are_ends: Iterable[bool]) -> Score:
    pairs = list(zip(waits, are_ends, strict=True))
    holds = [wait for wait, is_end in pairs if not is_end]
    ends = [1000 * max(wait, _SHORTEST_COUNTED_WAIT) for wait, is_end in pairs if is_end]

    def cut_in(seconds: float) -> float | None:
        return round(mean(wait < seconds for wait in holds), 4) if holds else None

    rates = cut_in(_THINKING_SECONDS), cut_in(_LONG_THINKING_SECONDS)
    waited = (round(mean(ends)), round(median(ends))) if ends else (None, None)
    return Score(len(holds), len(ends), *rates, *waited)


def judge(agent: Agent, moment: Moment | None, question: Question) -> Judged:
    probability = Endpoint(agent).probability(moment, question) if moment else 0.0
    return Judged(moment, question, probability)


def wait_of(agent: Agent, judged: Judged, leaning: float = 0.0) -> float:
    """With no words heard there is no turn, and the caller waits for a check-in."""
    moment, question, probability = judged
    if not moment:
        return agent.timing.check_in_after
    odds = probability * math.exp(leaning)
    return Endpoint(agent).verdict(moment, question, odds / (odds + 1 - probability)).wait


def own_curve(agent: Agent, judged: Sequence[Judged], are_ends: Sequence[bool]) -> list[Score]:
    return [score([wait_of(agent, each, by) for each in judged], are_ends) for by in _LEANINGS]


def timer_curve(are_ends: Sequence[bool]) -> list[Score]:
    return [score([ms / 1000] * len(are_ends), are_ends) for ms in range(250, 1001, 25)]


def threshold_curve(probabilities: Sequence[float], are_ends: Sequence[bool]) -> list[Score]:
    """For a yes-or-no detector at its best here: no wait, or just long enough not to cut in."""
    thresholds = sorted(probabilities)[:: max(1, len(probabilities) // 50)]
    return [
        score([0.0 if each >= threshold else _THINKING_SECONDS for each in probabilities], are_ends)
        for threshold in (*thresholds, math.inf)
    ]
