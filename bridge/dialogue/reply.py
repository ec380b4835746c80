"""One reply of the agent, from its first draft until it has been said."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from bridge.commands import EndCall, Outcome
from bridge.language import Phrases


class Asks(Enum):
    """The yes-or-no question that a reply ends on."""

    PERSON = auto()
    ANYTHING_ELSE = auto()
    STILL_THERE = auto()


@dataclass(eq=False)
class Reply:
    lines: list[str] = field(default_factory=list)  # grows while a job is at work on it
    asks: Asks | None = None
    ending: EndCall | None = None
    interruptible: bool = True
    grants_time: bool = False
    topic: str = ""  # the heading that a follow-up question would be about

    def end_with(self, other: "Reply") -> None:
        self.lines += other.lines
        self.asks = other.asks


class StockReplies:
    """The replies that are fixed phrases. Several depend on whether a person can be reached."""

    def __init__(self, phrases: Phrases, can_transfer: bool) -> None:
        self._phrases, self._can_transfer = phrases, can_transfer

    def unknown(self, nearest: Sequence[str]) -> Reply:
        """`nearest` are sentences that may answer, but that the agent cannot vouch for."""
        phrases = self._phrases
        return self._with_an_offer([phrases.may_help, *nearest] if nearest else [phrases.unknown])

    def unknown_rest(self) -> Reply:
        return self._with_an_offer([self._phrases.unknown_rest])

    def _with_an_offer(self, lines: list[str]) -> Reply:
        phrases = self._phrases
        if self._can_transfer:
            return Reply([*lines, phrases.offer_person], Asks.PERSON)
        return Reply([*lines, phrases.anything_else], Asks.ANYTHING_ELSE)

    def person(self, cause: str) -> Reply:
        if self._can_transfer:
            return _last([self._phrases.transferring], Outcome.TRANSFER, cause)
        lines = [self._phrases.cannot_transfer, self._phrases.anything_else]
        return Reply(lines, Asks.ANYTHING_ELSE)

    def key(self, key: str) -> Reply:
        if key == "0":
            return self.person("the caller pressed 0")
        return Reply([self._phrases.key_hint if self._can_transfer else self._phrases.no_keys])

    def goodbye(self, interruptible: bool) -> Reply:
        ending = EndCall(Outcome.DONE, "the caller said goodbye")
        return Reply([self._phrases.goodbye], ending=ending, interruptible=interruptible)

    def check_in(self, count: int) -> Reply:
        if count == 1:
            return Reply([self._phrases.still_there], Asks.STILL_THERE)
        if count == 2:
            return Reply([self._phrases.cannot_hear])
        ending = EndCall(Outcome.DONE, "the caller stayed silent")
        return Reply([self._phrases.silent_goodbye], ending=ending)

    def trouble(self, cause: str) -> Reply:
        return self._give_up(self._phrases.trouble, Outcome.FAILED, cause)

    def too_long(self) -> Reply:
        return self._give_up(
            self._phrases.too_long, Outcome.TRANSFER, "timing.max_call was reached"
        )

    def _give_up(self, apology: str, outcome: Outcome, cause: str) -> Reply:
        way_on = self._phrases.transferring if self._can_transfer else self._phrases.call_again
        return _last([apology, way_on], outcome, cause)


def _last(lines: list[str], outcome: Outcome, cause: str) -> Reply:
    return Reply(lines, ending=EndCall(outcome, cause), interruptible=False)
