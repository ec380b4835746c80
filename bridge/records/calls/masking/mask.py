"""Masking texts and steps with what is known of a call's secrets. A `Mask` never changes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property
from itertools import pairwise
from typing import Any

from bridge.agent import Agent
from bridge.dialogue.fixed import fixed_phrases
from bridge.language import Language
from bridge.records.calls.masking import cards
from bridge.records.calls.masking.numbers import STAND_IN, TOKEN, Run, with_stand_ins
from bridge.records.calls.steps import Json
from bridge.values.expected import Kind

SHORTEST_TELLING_DIGITS = 3
_LETTER = re.compile(r"[^\W\d_]")
_STAND_INS = {Kind.DATE: "2000-01-01", Kind.TIME: "12:00", Kind.YES_NO: "no"}  # replay reads them
# Fields that hold only what the admin or the code wrote. Any other is masked.
_NOT_THE_CALLERS = frozenset(
    {"type", "role", "step", "expected", "matches", "cues", "encoder", "kind", "state", "outcome"}
    | {"unconfirmed", "target", "party", "others", "emails", "to", "verdict"}
)


class Level(IntEnum):
    """How much is masked besides what is known to be secret."""

    KNOWN = 0
    NUMBERS = 1
    WORDS = 2

    @staticmethod
    def of(kind: Kind) -> "Level":
        return Level.NUMBERS if kind in (Kind.DIGITS, Kind.PHONE, Kind.ZIP) else Level.WORDS


def blurred(text: str, level: Level, language: Language) -> str:
    if level is Level.WORDS:
        return _LETTER.sub("x", re.sub(r"\d", str(STAND_IN), text))
    return with_stand_ins(text, language, lambda _: True) if level else text


class Secrecy:
    """What an agent's flow keeps secret, and what the agent says to everyone."""

    def __init__(self, agent: Agent) -> None:
        self._agent, self.language = agent, agent.language
        self.values = agent.flow.values
        self.kinds = {name: value.kind for name, value in self.values.items() if value.secret}
        # Enough with no hindsight: any number may prove to be the start of a card's.
        self.caution = max(map(Level.of, self.kinds.values()), default=Level.NUMBERS)

    @cached_property
    def public(self) -> frozenset[str]:
        texts = fixed_phrases(self._agent)
        return frozenset(clause for text in texts for clause in self.language.clauses(text))


@dataclass(frozen=True)
class Mask:
    secrecy: Secrecy
    numbers: frozenset[str] = frozenset()
    wordings: frozenset[tuple[str, ...]] = frozenset()  # of the values that are no numbers
    phrases: Mapping[str, Level] = field(default_factory=dict)  # of the caller's

    def text(self, text: str, level: Level = Level.KNOWN) -> str:
        language = self.secrecy.language
        if level is Level.WORDS:
            return blurred(text, level, language)
        if self.phrases:
            text = self._phrase.sub(lambda m: blurred(m[0], self.phrases[m[0]], language), text)
        text = self._without_wordings(text)
        return with_stand_ins(text, language, lambda run: bool(level) or self._is_secret(run))

    def said(self, text: str, level: Level = Level.KNOWN) -> str:
        """By the agent. Masking "One moment" would only show that the secret has a one."""
        masked = self.text(text, level)
        return text if masked == text or text in self.secrecy.public else masked

    @property
    def level(self) -> Level:
        """That would hide all of the known secrets."""
        return Level.WORDS if self.wordings else Level.NUMBERS

    def values(self, values: Mapping[str, str], level: Level = Level.KNOWN) -> dict[str, str]:
        return {name: self._value(name, value, level) for name, value in values.items()}

    def cautious(self, step: Json) -> Json:
        """With no hindsight, so that it can be written at once."""
        step["event"].pop("encoder", None)
        level = self.secrecy.caution  # which covers the numbers and the phrases
        return Mask(self.secrecy, wordings=self.wordings).step(step, level, level)

    def step(self, step: Json, level: Level, since_a_secret: Level) -> Json:
        masked = step | {"event": self._item(step["event"], level, since_a_secret)}
        for key in step.keys() & {"commands", "remarks"}:
            masked[key] = [self._item(each, level, since_a_secret) for each in step[key]]
        if level or masked["event"] != step["event"]:
            masked["event"].pop("encoder", None)  # Whisper's states hold the last words
        return masked if masked == step else masked | {"masked": True}

    def _item(self, item: Json, level: Level, since_a_secret: Level) -> Json:
        match item["type"]:
            case "Say":
                return item | {"text": self.said(item["text"], level)}
            case "KeyPressed":
                is_hidden = level and item["key"] not in "*#"
                return item | {"key": str(STAND_IN) if is_hidden else item["key"]}
            case "Write" | "Wrote":  # these come in scraps, too short to be known again
                level = max(level, since_a_secret)
        masked: Json = self._field("", item, level)
        return masked

    def _field(self, name: str, value: Any, level: Level) -> Any:
        if isinstance(value, list):
            return [self._field(name, each, level) for each in value]
        if isinstance(value, dict) and name in ("arguments", "values"):
            return self.values(value, level)
        if isinstance(value, dict):
            return {
                key: each if key in _NOT_THE_CALLERS else self._field(key, each, level)
                for key, each in value.items()
            }
        if not isinstance(value, str):
            return value
        return self.text(value, min(level, Level.NUMBERS) if name == "cause" else level)

    def _value(self, name: str, value: str, level: Level) -> str:
        kind = self.secrecy.kinds.get(name)
        if kind and value:
            return _STAND_INS.get(kind) or self.text(value, Level.WORDS)
        masked, described = self.text(value, level), self.secrecy.values.get(name)
        return _STAND_INS.get(described.kind, masked) if described and masked != value else masked

    @cached_property
    def _phrase(self) -> re.Pattern[str]:
        longest_first = sorted(self.phrases, key=len, reverse=True)
        return re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, longest_first))})(?!\w)")

    def _is_secret(self, run: Run) -> bool:
        digits, certain = run.digits, run.certain_digits
        if certain in self.numbers or (cards.is_a_card(certain) and not run.is_a_phone_abroad):
            return True
        return len(digits) >= SHORTEST_TELLING_DIGITS and any(
            (len(number) >= SHORTEST_TELLING_DIGITS and number in digits)
            or (len(certain) >= SHORTEST_TELLING_DIGITS and certain in number)
            for number in self.numbers
        )

    def _without_wordings(self, text: str) -> str:
        """Two neighbouring words give a wording away, since a clause may hold only part of it."""
        if not self.wordings:
            return text
        language, words = self.secrecy.language, words_of(text)
        pairs = {pair for pair in pairwise(words) if language.content(" ".join(pair))}
        hidden = {
            word
            for wording in self.wordings
            if not pairs.isdisjoint(pairwise(wording)) or " ".join(wording) in " ".join(words)
            for word in wording
        }
        return TOKEN.sub(
            lambda m: blurred(m[0], Level.WORDS, language) if m[0].lower() in hidden else m[0], text
        )


def words_of(text: str) -> tuple[str, ...]:
    return tuple(TOKEN.findall(text.lower()))
