"""Questions that take two facts: "Is the office open on the day that recycling is collected?".

Every two sentences of the nearest passages are weighed by how well they share the question between
them. The judge then reads the best two together.
"""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from bridge.engines.embedder import Embedder
from bridge.knowledge.finding import Match
from bridge.knowledge.index import Index
from bridge.knowledge.pair_evidence import Fact, about_the_question, about_two, facts_in
from bridge.knowledge.question import Question
from bridge.knowledge.quote import quote
from bridge.knowledge.reader import Reader
from bridge.knowledge.weights import Evidence, load_weights, weigh
from bridge.language import Language

_WORTH_JUDGING = 0.11
_SURE_ABOVE = 0.55  # where it is wrong to take two, one of them is usually right
_PASSAGES = 5
_MOST_CLAUSES = 5


@dataclass
class Pair:
    facts: tuple[Fact, Fact]
    evidence: Evidence


class Pairs:
    def __init__(
        self, index: Index, embedder: Embedder, reader: Reader, language: Language
    ) -> None:
        self._index, self._embedder, self._reader = index, embedder, reader
        self._language, self._weights = language, load_weights(language.code)

    def likeliest(self, question: Question) -> Pair | None:
        """None unless it is worth the judge's time."""
        weighed = [
            (weigh(each.evidence, self._weights["pair"]), each) for each in self.all(question)
        ]
        probability, pair = max(weighed, key=lambda each: each[0], default=(0, None))
        if not pair or probability < _WORTH_JUDGING:
            return None
        pair.evidence["unread"] = np.log(probability / (1 - probability))
        return pair

    def judge(self, pair: Pair, question: Question) -> None:
        said = list(dict.fromkeys(line for m in self.quoted(pair, question) for line in m.quote))
        verdict = self._reader.confirm(question.said, "", said).log_odds
        # The judge takes two prices for no answer to what they come to.
        pair.evidence |= {
            "confirmed": verdict,
            "confirmed_sum": verdict * pair.evidence["prices_in_all"],
        }

    def judged(self, pair: Pair, question: Question) -> tuple[Match, ...]:
        self.judge(pair, question)
        probability = weigh(pair.evidence, self._weights["pair_judged"])
        matches = self.quoted(pair, question)
        return tuple(replace(m, probability=probability, sure_above=_SURE_ABOVE) for m in matches)

    def quoted(self, pair: Pair, question: Question) -> list[Match]:
        """In the order in which they were asked for."""
        facts = sorted(pair.facts, key=lambda fact: fact.nearest_clause)
        return [quote(fact.hit, [fact.at], question, self._language) for fact in facts]

    def all(self, question: Question) -> list[Pair]:
        language, index = self._language, self._index
        clauses = list(filter(language.named, language.questions.clause_end.split(question.said)))
        if len(language.named(question.said)) < 2 or len(clauses) > _MOST_CLAUSES:
            return []
        if len(clauses) == 1:
            clauses = [question.said]  # whose vector is known already
        vectors = np.stack([self._embedder.embed_one(each) for each in clauses])
        facts = facts_in(index.nearest(question.said, _PASSAGES), question, vectors, language)
        asked = about_the_question(question, index, language)
        total = sum(map(index.rarity, language.named(question.said)))
        return [
            Pair(two, asked | about_two(two, asked, index, total)) for two in combinations(facts, 2)
        ]
