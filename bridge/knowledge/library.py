"""One agent's passages: finding the nearest, and judging whether it answers.

Finding is easy and knowing is not: "How much is the rent?" finds the fee for late rent. So the
embeddings only nominate, and a judge that has read the passage gives the probability.
"""

import math
from collections.abc import Generator, Sequence

import numpy as np
from numpy.typing import NDArray

from bridge.engines.embedder import Embedder
from bridge.engines.judge import Judge
from bridge.knowledge.finding import Finding, Match, Passage
from bridge.language import Language, split_words

# Each judging is a step, so that a waiting caller's recognition can come between two of them.
Steps = Generator[None, None, Match | None]

_MOST_PARTS = 3
_MOST_CANDIDATES = 3
_LEAST_SIMILARITY = 0.2
_CLEAR_SIMILARITY = 0.5
_SMALL_TALK_SIMILARITY = 0.55
_CLEAR_SENTENCE_LEAD = 0.08
# A logistic regression on the questions in tests/data/tuning.toml, rounded.
_FURTHEST_BEHIND = 0.12
_COST_OF_BEING_BEHIND = 12.0
_PLAIN_LOG_ODDS = 2.5
_SECOND_OPINION_WEIGHT = 0.33
_SECOND_OPINION_BIAS = 1.3


class Library:
    def __init__(
        self, passages: Sequence[Passage], language: Language, embedder: Embedder, judge: Judge
    ) -> None:
        self._passages, self._language = passages, language
        self._embedder, self._judge = embedder, judge
        self._small_talk = embedder.embed(language.questions.small_talk)
        self._days = {language.stem(day) for day in language.words.days}
        self._asking = {language.stem(word) for word in language.words.asking}
        self._stems = [set(language.content(str(passage))) for passage in passages]
        self._starts = np.cumsum([0, *(len(passage.sentences) for passage in passages)])
        if passages:
            self._passage_vectors = embedder.embed([str(passage) for passage in passages])
            self._sentence_vectors = embedder.embed(
                [str(Passage(each.heading, (one,))) for each in passages for one in each.sentences]
            )

    def search(self, question: str) -> Generator[None, None, Finding]:
        parts = [part for part in self._parts(question) if not self._is_small_talk(part)]
        if not parts or not self._passages:
            return Finding(small_talk=not parts)
        matches: dict[Passage, Match] = {}
        for part in parts:
            if linked := self._with_its_day(part):
                matches |= {match.passage: match for match in linked}
                continue
            if (match := (yield from self._best_match(part, question))) is None:
                continue
            if same := matches.get(match.passage):
                quote = tuple(dict.fromkeys(same.quote + match.quote))
                match = Match(match.passage, quote, max(same.probability, match.probability))
            matches[match.passage] = match
        return Finding(tuple(matches.values()))

    def _parts(self, question: str) -> list[str]:
        """The separate things asked. A part that leans on a pronoun keeps them all together."""
        parts = self._language.questions.part.split(question)
        leans = any(self._language.words.pronouns & set(split_words(part)) for part in parts[1:])
        return [question] if leans or len(parts) > _MOST_PARTS else parts

    def _is_small_talk(self, question: str) -> bool:
        chat = float((self._small_talk @ self._embedder.embed_one(question)).max())
        if chat < _SMALL_TALK_SIMILARITY:
            return False
        return not self._passages or chat > self._similarities(question)[0].max()

    def _asked_as_when(self, question: str) -> str:
        questions = self._language.questions
        return questions.whether_then.sub(questions.when, question)

    def _days_asked(self, question: str) -> set[str]:
        """Of a question whether something holds on a day."""
        whether = self._language.questions.whether_then.search(question)
        return self._days.intersection(self._language.content(whether[0])) if whether else set()

    def _similarities(self, question: str) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
        """Of each passage, and of each sentence."""
        vector = self._embedder.embed_one(question)
        of_sentences = self._sentence_vectors @ vector
        best_within = np.maximum.reduceat(of_sentences, self._starts[:-1])
        return (best_within + self._passage_vectors @ vector) / 2, of_sentences

    def _best_match(self, question: str, whole_turn: str) -> Steps:
        if self._asking.issuperset(self._language.content(question)):
            return None  # "How much does it cost?" fits any price
        of_passages, of_sentences = self._similarities(question)
        judged_as = self._asked_as_when(question)
        # A runner-up must also be about what the question names: bins are "collected" as well.
        subject = self._language.content(self._passages[int(of_passages.argmax())].heading)
        named = set(subject).intersection(self._language.content(question))
        best: Match | None = None
        for index in np.argsort(-of_passages)[:_MOST_CANDIDATES]:
            behind = float(of_passages.max() - of_passages[index])
            if behind > _FURTHEST_BEHIND or of_passages[index] < _LEAST_SIMILARITY:
                break
            if self._days_asked(question) and not self._stems[index] & self._days:
                break
            if not named <= self._stems[index]:
                continue
            passage = self._passages[index]
            log_odds, pointed_at = yield from self._read(passage, judged_as)
            probability = 1 / (1 + math.exp(_COST_OF_BEING_BEHIND * behind - log_odds))
            if best is None or probability > best.probability:
                within = of_sentences[self._starts[index] : self._starts[index + 1]]
                alone = judged_as == question and not self._language.questions.part.search(question)
                quote = self._quote(passage, within, pointed_at if alone else None, whole_turn)
                best = Match(passage, quote, probability)
            if log_odds > _PLAIN_LOG_ODDS:
                break
        return best

    def _read(self, passage: Passage, question: str) -> Generator[None, None, tuple[float, int]]:
        """The log odds that the passage answers, and which sentence the answer would start in."""
        judge, prompts = self._judge, self._language.judge
        chances = judge.first_token_chances(prompts.read.format(passage=passage, question=question))
        unanswerable = chances[judge.tokens(prompts.unanswerable)[0]]
        log_odds = _log_ratio(1 - unanswerable, unanswerable)
        votes = [chances[list(set(judge.tokens(each)))].sum() for each in passage.sentences]
        if abs(log_odds) < _PLAIN_LOG_ODDS:
            yield
            prompt = prompts.confirm.format(passage=passage, question=question)
            chances = judge.first_token_chances(prompt)
            yes, no = (chances[judge.tokens(word)[0]] for word in (prompts.yes, prompts.no))
            log_odds += _SECOND_OPINION_WEIGHT * _log_ratio(yes, no) + _SECOND_OPINION_BIAS
        return log_odds, int(np.argmax(votes))

    def _quote(
        self,
        passage: Passage,
        similarities: NDArray[np.float32],
        pointed_at: int | None,
        asked: str,
    ) -> tuple[str, ...]:
        """One sentence if the embeddings and the judge agree on it, else its neighbours too."""
        nearest, *others = (int(index) for index in np.argsort(-similarities))
        clear = not others or similarities[nearest] - similarities[others[0]] > _CLEAR_SENTENCE_LEAD
        if clear and pointed_at == nearest:
            content = self._language.content
            uncovered = set(content(asked)).difference(content(passage.sentences[nearest]))
            others = [each for each in others if uncovered & set(content(passage.sentences[each]))]
        order: list[int] = []
        for last in (nearest, *others):
            first = last
            while first and self._refers_back(passage.sentences[first]):
                first -= 1
            order += range(first, last + 1)
        return tuple(passage.sentences[index] for index in dict.fromkeys(order))

    def _refers_back(self, sentence: str) -> bool:
        return split_words(sentence)[0] in self._language.words.pronouns

    def _with_its_day(self, question: str) -> tuple[Match, ...]:
        """ "Can I collect a key on Saturday?": keys are at the office, which is closed that day."""
        if not (days := self._days_asked(question)):
            return ()
        of_passages, _ = self._similarities(self._asked_as_when(question))
        topic = int(of_passages.argmax())
        if of_passages[topic] < _CLEAR_SIMILARITY or self._stems[topic] & self._days:
            return ()
        for index, stems in enumerate(self._stems):
            subject = self._language.content(self._passages[index].sentences[0])[:1]
            if stems & days and self._stems[topic].intersection(subject):
                pair = (self._passages[topic], self._passages[index])
                return tuple(
                    Match(each, each.sentences, float(of_passages[topic])) for each in pair
                )
        return ()


def _log_ratio(a: float, b: float) -> float:
    return math.log(max(a, 1e-9) / max(b, 1e-9))
