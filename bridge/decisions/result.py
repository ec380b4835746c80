"""What the model makes of a turn, and the bars that turn its probabilities into answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from bridge.tomlfile import Table

Probability = Annotated[float, Field(ge=0, le=1)]
YES_OR_NO = ("danger", "distress", "person", "recording")  # in both Decisions and Thresholds


@dataclass(frozen=True, slots=True)
class Decisions:
    intents: Mapping[str, float] = field(default_factory=dict)  # the rest is "none of these"
    danger: float = 0.0
    distress: float = 0.0
    person: float = 0.0  # is asked for
    recording: float = 0.0  # is what is calling


class Thresholds(Table):
    intent: Probability = 0.5
    intent_sure: Probability = 0.8  # below it, the caller is asked before a flow begins
    intent_ask: Probability = 0.25
    danger: Probability = 0.2  # a miss is worse than a false alarm
    danger_sure: Probability = 0.5  # below it, the caller is asked before anyone is rung
    distress: Probability = 0.3
    person: Probability = 0.3
    recording: Probability = 0.4

    def sure_intent(self, decisions: Decisions) -> str | None:
        likeliest = self.possible_intents(decisions)[:1]
        return next((name for name in likeliest if decisions.intents[name] >= self.intent), None)

    def possible_intents(self, decisions: Decisions) -> list[str]:
        """Those worth asking about, the likeliest first."""
        intents, least = decisions.intents, min(self.intent, self.intent_ask)
        return sorted((n for n in intents if intents[n] >= least), key=lambda n: -intents[n])
