"""One agent's knowledge: what answers each of the things that a turn asks."""

from collections.abc import Generator, Sequence
from dataclasses import replace

from bridge.engines.embedder import Embedder
from bridge.knowledge.finding import SURE_ABOVE, Finding, Passage
from bridge.knowledge.follow_up import Subject, wordings_of
from bridge.knowledge.hours import Hours
from bridge.knowledge.index import Index
from bridge.knowledge.lookup import Lookup
from bridge.knowledge.own_answers import OwnAnswers
from bridge.knowledge.pairs import Pairs
from bridge.knowledge.parts import questions_in
from bridge.knowledge.question import Question
from bridge.knowledge.quote import for_the_day, whole
from bridge.knowledge.reader import Reader
from bridge.knowledge.synonyms import Synonyms
from bridge.language import Language

_SMALL_TALK_SIMILARITY = 0.55
_PLAIN_SUBJECT_SIMILARITY = 0.4
Steps = Generator[None, None, Finding]


class Library:
    def __init__(
        self, passages: Sequence[Passage], language: Language, embedder: Embedder, reader: Reader
    ) -> None:
        self.index = Index(passages, language, embedder)
        self._language, self._embedder = language, embedder
        self._lookup = Lookup(self.index, reader, language)
        self._own_answers = OwnAnswers(passages, language, embedder, reader)
        self._pairs = Pairs(self.index, embedder, reader, language)
        self._synonyms = Synonyms(self.index.has, language)
        self._hours = Hours(passages, language)
        self._small_talk = embedder.embed(language.questions.small_talk)

    def search(self, wordings: Sequence[str], deep: bool) -> Steps:
        """Takes the first wording that has an answer. `deep` judges what is in doubt."""
        findings = []
        for said in wordings:
            words = (
                said if self._own_answers.has_exactly(said) else self._synonyms.in_own_words(said)
            )
            findings.append(finding := (yield from self._turn(words, deep)))
            if finding.sure or finding.small_talk:
                break
        else:
            finding = max(findings, key=_likeliest)
        return replace(finding, in_doubt=any(each.in_doubt for each in findings))

    def _turn(self, turn: str, deep: bool) -> Steps:
        if self._own_answers.has_exactly(turn):
            return (yield from self._one(turn, deep))
        parts = questions_in(turn, self._language)
        findings: list[Finding] = []
        for part in parts:
            findings.append((yield from self._part(part, findings[-1] if findings else None, deep)))
        finding = replace(Finding.joined(findings), question=turn)
        is_whole = len(finding.sure) > 1 and not finding.unanswered
        if is_whole or finding.small_talk or any(match.passage.asked for match in finding.sure):
            return finding
        if len(parts) > 1 and not (finding.sure or finding.in_doubt):
            finding = max(finding, (yield from self._one(turn, deep)), key=_likeliest)
        return (yield from self._with_two_facts(turn, finding, deep))

    def _with_two_facts(self, turn: str, otherwise: Finding, deep: bool) -> Steps:
        question = Question(turn, self._language)
        if not (pair := self._pairs.likeliest(question)):
            return otherwise
        if not deep:
            return replace(otherwise, in_doubt=True)
        yield
        found = Finding(
            turn, self._pairs.judged(pair, question), applied=not pair.evidence["joins"]
        )
        return found if found.sure else otherwise

    def _part(self, part: str, before: Finding | None, deep: bool) -> Steps:
        """ "...and when is it open?" leans on the part before, as a follow-up does."""
        subject = None
        if before and not before.small_talk:
            last = before.sure[-1] if before.sure else None
            subject = Subject(
                before.question, *((last.passage.heading, last.subject) if last else ())
            )
        findings = []
        for words in wordings_of(part, subject, self._language):
            findings.append((yield from self._question(words, deep)))
            if findings[-1].sure or findings[-1].small_talk:
                break
        return replace(max(findings, key=_likeliest), in_doubt=any(f.in_doubt for f in findings))

    def _question(self, words: str, deep: bool) -> Steps:
        if not self._own_answers.has_exactly(words) and self._is_small_talk(words):
            return Finding(words, small_talk=True)
        finding = yield from self._one(words, deep)
        if any(match.passage.asked for match in finding.sure):
            return finding
        return self._with_its_hours(words, finding) or finding

    def _one(self, words: str, deep: bool) -> Steps:
        """The admin's own answers outrank the documents."""
        question = Question(words, self._language)
        own, in_doubt = self._own_answers.fast(question)
        if in_doubt and deep:
            own = yield from self._own_answers.deep(question)
        if own and own.probability > SURE_ABOVE:
            return Finding(words, (own,))
        match, match_in_doubt = self._lookup.fast(question)
        if match_in_doubt and deep:
            match = yield from self._lookup.deep(question)
        if match and match.passage.asked:
            match = whole(match.passage, match.probability, self._language)
        best = sorted(filter(None, (own, match)), key=lambda each: each.probability)[-1:]
        return Finding(words, tuple(best), in_doubt=not deep and (in_doubt or match_in_doubt))

    def _with_its_hours(self, words: str, as_asked: Finding) -> Finding | None:
        """The judge finds no answer in either passage alone, so the subject must be plain."""
        language, timeless = self._language, self._hours.timeless(words)
        if timeless and (own := self._own_answers.fast(Question(timeless, language))[0]):
            return Finding(words, (own,))
        for topic in self.index.nearest(timeless, 1) if timeless else ():
            is_named = not language.named(timeless).isdisjoint(language.content(str(topic.passage)))
            is_plain = is_named and topic.sentence_similarities.max() > _PLAIN_SUBJECT_SIMILARITY
            if is_plain and (hours := self._hours.that_apply_to(topic.passage)):
                on_the_day = for_the_day(hours, Question(words, language), language)
                matches = (on_the_day, whole(topic.passage, 1.0, language))
                in_doubt = as_asked.in_doubt and self._own_answers.may_apply(words)
                return Finding(words, matches, applied=True, in_doubt=in_doubt)
        return None

    def _is_small_talk(self, words: str) -> bool:
        chat = float((self._small_talk @ self._embedder.embed_one(words)).max())
        if chat <= _SMALL_TALK_SIMILARITY:
            return False
        return all(chat > hit.sentence_similarities.max() for hit in self.index.nearest(words, 1))


def _likeliest(finding: Finding) -> float:
    return max((match.probability for match in finding.matches), default=float(finding.small_talk))
