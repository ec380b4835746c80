"""What the judge makes of a question and a text."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bridge.engines.judge import Judge
from bridge.language import JudgePrompts

_LEAST_CHANCE = 1e-9
_LEAST_VOTE = 1e-3
_PROBED_TOKENS = slice(10, 1034)  # any will do, past the special ones


class Verdict(NamedTuple):
    log_odds: float
    # The scores of many other first words show the judge's whole state, which knows more than
    # its yes or no does.
    state: NDArray[np.float32]
    votes: tuple[float, ...] = ()  # the log chance that its answer would start in each sentence


class Reader:
    def __init__(self, judge: Judge, prompts: JudgePrompts) -> None:
        self._judge, self._prompts = judge, prompts
        self.is_probed = prompts.probed_model in judge.name

    def read(self, question: str, label: str, sentences: Sequence[str]) -> Verdict:
        """Whether it can answer from them."""
        chances = self._ask(self._prompts.read, question, label, sentences)
        votes = np.array([chances[list(set(self._judge.tokens(each)))].sum() for each in sentences])
        shares = np.log(votes / votes.sum() + _LEAST_VOTE)
        unanswerable = self._chance(chances, self._prompts.unanswerable)
        log_odds = _log_ratio(1 - unanswerable, unanswerable)
        return Verdict(log_odds, _state(chances), tuple(shares.tolist()))

    def confirm(self, question: str, label: str, sentences: Sequence[str]) -> Verdict:
        """Whether it takes them for an answer."""
        chances = self._ask(self._prompts.confirm, question, label, sentences)
        return Verdict(self._yes_over_no(chances), _state(chances))

    def asks_the_same(self, question: str, other: str) -> float:
        return self._yes_over_no(self._ask(self._prompts.same, question, "", [other]))

    def _ask(
        self, prompt: str, question: str, label: str, sentences: Sequence[str]
    ) -> NDArray[np.float64]:
        text = ": ".join(filter(None, (label, " ".join(sentences))))
        return self._judge.first_token_chances(prompt.format(text=text, question=question))

    def _yes_over_no(self, chances: NDArray[np.float64]) -> float:
        yes, no = (self._chance(chances, word) for word in (self._prompts.yes, self._prompts.no))
        return _log_ratio(yes, no)

    def _chance(self, chances: NDArray[np.float64], word: str) -> float:
        return float(chances[self._judge.tokens(word)[0]])


def _state(chances: NDArray[np.float64]) -> NDArray[np.float32]:
    scores = np.log(chances[_PROBED_TOKENS])
    return np.asarray(scores - scores.mean(), np.float32)


def _log_ratio(a: float, b: float) -> float:
    return math.log(max(a, _LEAST_CHANCE) / max(b, _LEAST_CHANCE))
