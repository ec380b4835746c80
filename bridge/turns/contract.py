"""What turn-taking needs of the dialogue, and what it gives the core."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from bridge.commands import Span
from bridge.turns.question import Question


class Due(NamedTuple):
    """What happens next if nothing else does. Its `act` is given the time."""

    at: float
    act: Callable[[float], None]


class Said(NamedTuple):
    """A turn that has been confirmed."""

    words: str
    doubtful_spans: tuple[Span, ...] = ()  # all of its audio, if that is worth hearing again
    until: float = 0.0  # the end of its audio


class ReplyState(NamedTuple):
    """Where the latest reply stands. A filler is no reply."""

    under_way: bool  # being worked out, or not all played
    begun: bool  # some of it has been played
    asks_yes_or_no: bool  # and enough of that has been played for an answer to count
    leaving: bool  # the call ends after it
    understood: bool  # it is more than "I don't know"
    grants_time: bool
    is_about_to_act: bool = False  # on a yes, to which any further words belong
    expected_at: float = 0.0  # when the work on it is forecast to end


class Dialogue(Protocol):
    @property
    def state(self) -> ReplyState: ...

    @property
    def question(self) -> Question: ...

    def draft(self, words: str) -> None: ...

    def answer(self, said: Said, offer_keys: bool) -> None:
        """If a reply is still being worked out, the words join it."""

    def can_hold(self, words: str) -> bool:
        """Whether words said during a hold can wait, and be answered with what is looked up."""

    def vary(self, phrase: str) -> str:
        """A wording of a fixed phrase that this caller has not heard lately."""

    def interrupt(self) -> None: ...

    def take_back(self) -> None:
        """The turn that was being answered is not over after all."""

    def hurry(self) -> bool:
        """Finish a stalled reply some other way, if there is one."""

    def check_in(self, count: int) -> None: ...
