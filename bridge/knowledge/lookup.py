"""The best answer to one question, and how likely it is to be right.

Finding is easy and knowing is not: "How much is the rent?" finds the fee for late rent. So there
are three stages, each a logistic regression on all that is known by then, and each is spent only
where the last left doubt:

1. `unread`, the fast search, has only what the index and the wording tell.
2. `read` adds whether the judge could answer from each of the nearest passages, which reranks them.
3. `confirmed` adds whether the judge takes the very sentences that would be said for an answer.

training/answering fits the weights.
"""

from collections.abc import Generator
from dataclasses import dataclass, replace

import numpy as np

from bridge.knowledge.evidence import about_each_sentence, about_the_passage
from bridge.knowledge.finding import SURE_ABOVE, Match
from bridge.knowledge.hit import Hit
from bridge.knowledge.index import Index
from bridge.knowledge.question import Question
from bridge.knowledge.quote import choose, quote, with_what_was_named
from bridge.knowledge.reader import Reader, Verdict
from bridge.knowledge.weights import Evidence, load_weights, log_odds, weigh
from bridge.language import Language

MOST_READ, MOST_CONFIRMED = 4, 2
_FURTHEST_BEHIND = 0.3
_DOUBT_UNREAD = (0.03, 0.88)
_WORTH_READING = 0.02
_DOUBT_AFTER_READING = (0.1, 0.95)
_UNREAD_RIVAL = -3.0  # log odds
# By the number of passages. Among many, more questions find something that half fits, so it takes
# a higher bar to keep wrong replies as rare.
_SURE_ABOVE = {100: SURE_ABOVE, 700: 0.84}
Steps = Generator[None, None, Match | None]


@dataclass
class Candidate:
    hit: Hit
    evidence: Evidence
    of_sentences: list[Evidence]


class Lookup:
    def __init__(self, index: Index, reader: Reader, language: Language) -> None:
        self._index, self._reader, self._language = index, reader, language
        self._weights = load_weights(language.code)
        size, sizes = np.log1p(len(index.passages)), np.log(list(_SURE_ABOVE))
        self.sure_above = round(float(np.interp(size, sizes, list(_SURE_ABOVE.values()))), 2)

    def fast(self, question: Question) -> tuple[Match | None, bool]:
        """The best, and whether it is in doubt."""
        matches = (self.weighed(each, question, "unread") for each in self.candidates(question))
        best = max(matches, key=_probability, default=None)
        return best, bool(best and _DOUBT_UNREAD[0] < best.probability < _DOUBT_UNREAD[1])

    def deep(self, question: Question) -> Steps:
        """Each use of the judge is a step, so that a waiting caller's recognition comes between."""
        unread = [(self.weighed(c, question, "unread"), c) for c in self.candidates(question)]
        read: list[tuple[Match, Candidate]] = []
        for match, candidate in sorted(unread, key=lambda pair: -pair[0].probability):
            if read and match.probability < _WORTH_READING:
                break
            yield
            self.read(candidate, question)
            read.append((match := self.weighed(candidate, question, "read"), candidate))
            if match.probability > _DOUBT_AFTER_READING[1]:
                return match
        confirmed = []
        for match, candidate in sorted(read, key=lambda pair: -pair[0].probability)[
            :MOST_CONFIRMED
        ]:
            if match.probability > _DOUBT_AFTER_READING[0]:
                yield
                self.confirm(candidate, question, match, [each for _, each in read])
                match = self.weighed(candidate, question, "confirmed")
            confirmed.append(match)
            if match.probability > _DOUBT_UNREAD[1]:
                break
        return max(confirmed, key=_probability, default=None)

    def candidates(self, question: Question) -> list[Candidate]:
        index, language = self._index, self._language
        if not language.named(question.said):
            return []  # "How much does it cost?" fits any price
        hits = index.nearest(question.said, MOST_READ)
        return [
            Candidate(
                hit,
                about_the_passage(question, hit, hits, index, language),
                about_each_sentence(question, hit, language),
            )
            for hit in hits
            if hit.score > hits[0].score - _FURTHEST_BEHIND
        ]

    def read(self, candidate: Candidate, question: Question) -> None:
        passage = candidate.hit.passage
        label = self._index.label(passage)
        verdict = self._reader.read(question.reworded, label, passage.sentences)
        candidate.evidence |= _as_evidence("read", verdict, question)
        for evidence, vote in zip(candidate.of_sentences, verdict.votes, strict=True):
            evidence["vote"] = vote

    def confirm(
        self, candidate: Candidate, question: Question, match: Match, all_read: list[Candidate]
    ) -> None:
        label = self._index.label(match.passage)
        verdict = self._reader.confirm(question.reworded, label, match.quote)
        rivals = (each.evidence["read"] for each in all_read if each is not candidate)
        candidate.evidence["rival_read"] = max(rivals, default=_UNREAD_RIVAL)
        candidate.evidence |= _as_evidence("confirmed", verdict, question)

    def quoted(self, candidate: Candidate, question: Question) -> Match:
        stage = "sentence_read" if "read" in candidate.evidence else "sentence_unread"
        odds = [log_odds(each, self._weights[stage]) for each in candidate.of_sentences]
        chosen, candidate.evidence["share"] = choose(candidate.hit.passage.sentences, odds)
        chosen = with_what_was_named(chosen, candidate.hit.passage, question, self._language)
        return quote(candidate.hit, chosen, question, self._language)

    def weighed(self, candidate: Candidate, question: Question, stage: str) -> Match:
        match = self.quoted(candidate, question)
        if stage != "unread" and self._reader.is_probed:
            stage += "_probed"
        probability = weigh(candidate.evidence, self._weights[stage])
        return replace(match, probability=probability, sure_above=self.sure_above)


def _as_evidence(name: str, verdict: Verdict, question: Question) -> Evidence:
    """The judge will say yes or no to anything, so its verdict counts differently there."""
    whether = verdict.log_odds * question.wants_yes_or_no
    return {name: verdict.log_odds, f"{name}_whether": whether, f"{name}_state": verdict.state}


def _probability(match: Match) -> float:
    return match.probability
