"""Feeding a record's events through a new core, to see whether it does the same."""

import math
from dataclasses import dataclass, replace
from typing import Any, cast

from bridge.agent import Agent
from bridge.commands import EndJudged
from bridge.core import Core
from bridge.events import TimePassed
from bridge.records.calls.bundle import HEADING
from bridge.records.calls.masking.mask import Level, Mask, Secrecy
from bridge.records.calls.steps import Json, Step, decode_step, encode, encode_step
from bridge.turns.model import TurnModel

_SOONER_SECONDS = 0.001
_SOONER_IF_UNSURE_SECONDS = 0.25  # masked words can move a timer, and not every record has `due`


@dataclass(frozen=True)
class Difference:
    number: int  # of the step
    at: float
    recorded: list[Json]
    replayed: list[Json]


@dataclass(frozen=True)
class Replay:
    difference: Difference | None
    masked_from: float | None  # from then on, numbers were not compared


class _Ends:
    """The model, except where masking or a journal has taken away what it would listen to."""

    def __init__(self, model: TurnModel) -> None:
        self._model = model
        self.recorded: float | None = None

    def probability(self, *evidence: Any) -> float:
        return self._model.probability(*evidence) if self.recorded is None else self.recorded


def replay(record: Json, agent: Agent) -> Replay:
    heading, ends = HEADING.validate_python(record), _Ends(agent.turn_model)
    agent = replace(agent, turn_model=cast(TurnModel, ends)).given(heading.passed_in, heading.began)
    core = Core(agent, heading.can_transfer, heading.began, heading.caller.digits)
    mask, masked_from, is_in_a_masked_turn = Mask(Secrecy(agent)), None, False
    has_timers, due = any("due" in each for each in record["steps"]), math.inf
    for number, written in enumerate(record["steps"]):
        step = decode_step(written)
        if step.masked and masked_from is None:
            masked_from = step.at
        if written["event"]["type"] in ("Recognised", "KeyPressed"):
            is_in_a_masked_turn = step.masked or record["from_journal"]
        judged = (each.probability for each in step.remarks if isinstance(each, EndJudged))
        ends.recorded = next(judged, None) if is_in_a_masked_turn else None
        # A timer that the event loop was late with is no difference, and one set sooner is.
        is_exact = has_timers and masked_from is None
        woken = min(step.at, due) - (_SOONER_SECONDS if is_exact else _SOONER_IF_UNSURE_SECONDS)
        due = math.inf if step.due is None else step.due
        while core.deadline is not None and core.deadline < woken:
            at = core.deadline
            if sooner := core.handle(at, TimePassed()):
                return Replay(Difference(number, at, [], list(map(encode, sooner))), masked_from)
        again = replace(step, commands=tuple(core.handle(step.at, step.event)))
        if again.commands != step.commands:
            level = mask.secrecy.caution
            if masked_from is None or _blurred(again, mask, level) != _blurred(step, mask, level):
                commands = (list(map(encode, each.commands)) for each in (step, again))
                return Replay(Difference(number, step.at, *commands), masked_from)
    return Replay(None, masked_from)


def _blurred(step: Step, mask: Mask, level: Level) -> Any:
    return mask.step(encode_step(step), level, level).get("commands")
