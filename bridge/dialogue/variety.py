"""Not sounding like a recording: what this caller has heard, and other ways to say it."""

from collections import Counter, deque
from collections.abc import Sequence

from bridge.knowledge.finding import Match
from bridge.language import Language, plain, split_words
from bridge.turns.speaker import Clause

_REPLIES_BEFORE_AN_OPENER_RETURNS = 3
_OPENER_WORDS = 2
_NOTED_FACTS = 2


class Variety:
    def __init__(self, language: Language) -> None:
        self._language = language
        self._ways = {
            getattr(language.phrases, name): others for name, others in language.variants.items()
        }
        self._times_said: Counter[str] = Counter()
        self._clauses: dict[str, Clause] = {}
        # Of each recent reply, and of its filler.
        self._openers: deque[list[str]] = deque(maxlen=_REPLIES_BEFORE_AN_OPENER_RETURNS + 1)
        self._facts: deque[str] = deque(maxlen=_NOTED_FACTS)
        self.begin_a_reply()

    @property
    def facts_given(self) -> list[str]:
        return list(filter(self.was_heard, self._facts))

    @property
    def openers(self) -> list[str]:
        return list(dict.fromkeys(opener for reply in self._openers for opener in reply))

    def begin_a_reply(self) -> None:
        if not self._openers or self._openers[-1]:
            self._openers.append([])

    def opened_with(self, line: str) -> None:
        self._openers[-1].append(_opener(line))
        self._times_said[plain(line)] += 1

    def said(self, clause: Clause) -> None:
        self._times_said[plain(clause.text)] += 1
        self._clauses[plain(clause.text)] = clause

    def gave(self, match: Match) -> None:
        if match.key not in self._facts:
            self._facts.append(match.key)

    def was_heard(self, sentence: str) -> bool:
        clauses = (self._clauses.get(plain(each)) for each in self._language.clauses(sentence))
        return all(clause and clause.share_heard >= 1 for clause in clauses)

    def vary(self, phrase: str, **blanks: str) -> str:
        """Of a fixed phrase's wordings, one that has been said least, with a fresh opener."""
        ways = [phrase, *self._ways.get(phrase, ())]
        ways = [way.format(**blanks) for way in ways] if blanks else ways
        openers = self.openers
        return min(ways, key=lambda way: (self._times_said[plain(way)], _opener(way) in openers))

    def lead_in(self, first_line: str) -> list[str]:
        """A word to put before a new sentence that would open as a recent reply did."""
        is_new = plain(self._language.clauses(first_line)[0]) not in self._clauses
        if not (is_new and _opener(first_line) in self.openers):
            return []
        return [self.vary(self._language.phrases.lead_in)]

    def quote(self, match: Match) -> Sequence[str]:
        """Less what was only there for company, and has been heard."""
        first, *others = match.quote
        if self.was_heard(match.key):
            return match.quote
        # After "The office is open...", the document's own "It is closed..." is clear enough.
        if _opener(first) in next(filter(None, reversed(self._openers)), []):
            first = match.sources[0]
        return [first, *(each for each in others if not self.was_heard(each))]


def _opener(line: str) -> str:
    return " ".join(split_words(line)[:_OPENER_WORDS])
