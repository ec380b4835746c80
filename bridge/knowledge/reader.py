"""How likely a passage is to answer a question.

Finding is easy and knowing is not: "How much is the rent?" finds the fee for late rent. So a judge
reads the two, and a logistic regression weighs that with the search's own evidence. Each of its two
readings is spent only where doubt is left. training/answering.py fits the weights.
"""

import math
from collections.abc import Generator, Mapping

import numpy as np
from numpy.typing import NDArray

from bridge.engines.judge import Judge
from bridge.knowledge.evidence import Evidence
from bridge.knowledge.finding import Passage
from bridge.language import JudgePrompts

_DOUBT_UNREAD = (0.03, 0.85)
_DOUBT_AFTER_READING = (0.05, 0.9)


class Reader:
    def __init__(self, judge: Judge, prompts: JudgePrompts) -> None:
        self._judge, self._prompts = judge, prompts

    def read(
        self, passage: Passage, question: str, evidence: Evidence
    ) -> Generator[None, None, tuple[float, int | None]]:
        """The probability, and the sentence that the judge's own answer would start in, if read.

        Each reading is a step, so that a waiting caller's recognition can come between two.
        """
        probability = weigh(evidence, self._prompts.unread_weights)
        if not _DOUBT_UNREAD[0] < probability < _DOUBT_UNREAD[1]:
            return probability, None
        yield
        first, pointed_at = self.first_reading(passage, question)
        probability = weigh(evidence | first, self._prompts.first_weights)
        if _DOUBT_AFTER_READING[0] < probability < _DOUBT_AFTER_READING[1]:
            yield
            second = self.second_reading(passage, question)
            probability = weigh(evidence | first | second, self._prompts.second_weights)
        return probability, pointed_at

    def first_reading(self, passage: Passage, question: str) -> tuple[Evidence, int]:
        chances = self._ask(self._prompts.read, Passage("", passage.sentences), question)
        votes = [chances[list(set(self._judge.tokens(each)))].sum() for each in passage.sentences]
        unanswerable = self._chance(chances, self._prompts.unanswerable)
        return {"read": _log_ratio(1 - unanswerable, unanswerable)}, int(np.argmax(votes))

    def second_reading(self, passage: Passage, question: str) -> Evidence:
        prompts = self._prompts
        verdict = self._ask(prompts.confirm, passage, question)
        yes, no = (self._chance(verdict, word) for word in (prompts.yes, prompts.no))
        return {"confirm": _log_ratio(yes, no)}

    def _ask(self, prompt: str, passage: Passage, question: str) -> NDArray[np.float64]:
        return self._judge.first_token_chances(prompt.format(passage=passage, question=question))

    def _chance(self, chances: NDArray[np.float64], word: str) -> float:
        return float(chances[self._judge.tokens(word)[0]])


def weigh(evidence: Evidence, weights: Mapping[str, float]) -> float:
    log_odds = weights["bias"] + sum(weights[name] * value for name, value in evidence.items())
    return 1 / (1 + math.exp(-log_odds))


def _log_ratio(a: float, b: float) -> float:
    return math.log(max(a, 1e-9) / max(b, 1e-9))
