"""Asking the decision model about a turn's words, where rules could miss something."""

from bridge.commands import Cancel, Decide, Outbox
from bridge.decisions.result import Decisions
from bridge.decisions.wording import by_words_alone
from bridge.dialogue.exchange import Exchange
from bridge.language import UNCLEAR, Language
from bridge.turns.keys import without_keys

# No other words can stand in these, so there is nothing more to decide.
_CLOSED = ("yes", "no", "okay", "noted", "content", "back", "hello", "faster")


class Deciding:
    def __init__(self, language: Language, outbox: Outbox) -> None:
        self._language, self._outbox = language, outbox
        self._asked: dict[int, tuple[Exchange, str]] = {}

    @property
    def is_busy(self) -> bool:
        return bool(self._asked)

    def begin(self, exchange: Exchange, words: str) -> None:
        has_words = words != UNCLEAR and any(map(str.isalpha, without_keys(words)))
        if has_words and self._language.intent(words) not in _CLOSED:
            exchange.deciding = job = self._outbox.new_job()
            self._asked[job] = exchange, words
            self._outbox.put(Decide(job, words))

    def awaits(self, job: int) -> bool:
        return job in self._asked

    def done(self, job: int, decisions: Decisions | None) -> tuple[Exchange, str]:
        """None if the model failed. An emergency in plain words is still known then."""
        exchange, words = self._asked.pop(job)
        exchange.deciding = None
        exchange.decisions = decisions or by_words_alone(words, self._language)
        return exchange, words

    def cancel(self, exchange: Exchange) -> None:
        if exchange.deciding and self._asked.pop(exchange.deciding, None):
            self._outbox.put(Cancel(exchange.deciding))
