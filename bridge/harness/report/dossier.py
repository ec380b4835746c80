"""All that a report is drawn from. It is kept inside the report, so judges can be added later."""

import random
import secrets
from base64 import b64encode
from dataclasses import replace
from typing import Literal, TypeVar

from pydantic import BaseModel

from bridge.harness.heard import Comparison
from bridge.harness.report.sound import to_mp3

T = TypeVar("T")
Letter = Literal["A", "B"]
Choice = Literal["X", "Y", "tie"]
Scores = dict[str, Choice | None]  # by quality; None where the answer made no sense


class Showing(BaseModel):
    """One pair as it is put before a judge. X always comes first."""

    id: str
    pair: int
    x: Letter

    @property
    def y(self) -> Letter:
        return "B" if self.x == "A" else "A"


class Verdict(BaseModel):
    scores: Scores
    blind: bool = True
    note: str = ""


class Judgement(BaseModel):
    """All that one judge said."""

    judge: str
    kind: Literal["local model", "endpoint", "imported"]
    model: str
    verdicts: dict[str, Verdict] = {}  # by showing
    failure: str = ""
    seconds: float | None = None


class Dossier(BaseModel):
    version: Literal[1] = 1
    id: str
    comparison: Comparison  # without its sound
    for_judges: list[Showing]  # each pair in both orders
    for_listeners: list[Showing]  # each pair once
    judgements: dict[str, Judgement] = {}  # by judge
    mp3: list[dict[Letter, str]]  # by pair, in base64

    @property
    def showings(self) -> dict[str, Showing]:
        return {each.id: each for each in self.for_judges + self.for_listeners}


def new_dossier(comparison: Comparison) -> Dossier:
    pairs = comparison.pairs
    sides: tuple[Letter, Letter] = ("A", "B")
    # Each side is X equally often, so that a listener's liking for X favours neither.
    firsts = _shuffled([sides[pair % 2] for pair in range(len(pairs))])
    silent = tuple(replace(p, a=replace(p.a, wav=b""), b=replace(p.b, wav=b"")) for p in pairs)
    return Dossier(
        id=secrets.token_hex(8),
        comparison=replace(comparison, pairs=silent),
        for_judges=_showings([(pair, x) for pair in range(len(pairs)) for x in sides]),
        for_listeners=_showings(list(enumerate(firsts))),
        mp3=[{"A": _embeddable(pair.a.wav), "B": _embeddable(pair.b.wav)} for pair in pairs],
    )


def _showings(orders: list[tuple[int, Letter]]) -> list[Showing]:
    return [Showing(id=secrets.token_hex(6), pair=pair, x=x) for pair, x in _shuffled(orders)]


def _shuffled(items: list[T]) -> list[T]:
    """The system's randomness, as a seed that the calls were made with must not fix the key."""
    return random.SystemRandom().sample(items, len(items))


def _embeddable(wav: bytes) -> str:
    return b64encode(to_mp3(wav)).decode()
