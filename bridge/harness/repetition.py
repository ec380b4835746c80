"""Whether a run of replies sounds like a conversation. It needs only their words."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from bridge.language import Language, plain, split_words

_REPLIES_BEFORE_AN_OPENER_RETURNS = 3
_MOST_ACKNOWLEDGING = 0.25


class Reply(NamedTuple):
    sentences: Sequence[str]
    required: frozenset[int] = frozenset()  # the places of those that it had to say again

    @property
    def by_choice(self) -> list[str]:
        return [each for at, each in enumerate(self.sentences) if at not in self.required]


def is_filler(sentence: str, language: Language) -> bool:
    return bool(language.patterns.opener.fullmatch(plain(sentence)))


def wording(sentence: str, language: Language) -> str:
    """The same however a transcript writes its numbers and its compound words."""
    return "".join(language.comparable(sentence))


def repeated_sentences(replies: Sequence[Reply], language: Language) -> Iterator[tuple[int, str]]:
    """Each with the place of its reply."""
    said = set()
    for at, reply in enumerate(replies):
        for place, sentence in enumerate(reply.sentences):
            words = wording(sentence, language)
            if words in said and place not in reply.required:
                yield at, plain(sentence)
            said.add(words)


def reused_openers(replies: Sequence[Reply], language: Language) -> Iterator[tuple[int, str]]:
    """An opener is two words. A reply with a filler has two: the filler's and the answer's."""

    def openers(reply: Reply) -> dict[int, str]:
        answers = (at for at, each in enumerate(reply.sentences) if not is_filler(each, language))
        return {
            at: " ".join(split_words(" ".join(reply.sentences[at:]))[:2])
            for at in (0, next(answers, 0))
        }

    for at, reply in enumerate(replies):
        recent = replies[max(at - _REPLIES_BEFORE_AN_OPENER_RETURNS, 0) : at]
        used = {opener for each in recent for opener in openers(each).values()}
        for place, opener in openers(reply).items():
            if opener in used and place not in reply.required:
                yield at, opener
                break


def acknowledging(replies: Sequence[Reply], language: Language) -> int:
    def acknowledges(reply: Reply) -> bool:
        for sentence in reply.sentences:
            if language.patterns.acknowledging_opener.match(plain(sentence)):
                return True
            if not is_filler(sentence, language):
                break
        return False

    return sum(map(acknowledges, replies))


def repeated_bigrams(replies: Sequence[Reply], language: Language) -> int:
    def bigrams(sentences: Sequence[str]) -> list[tuple[str, str]]:
        return [pair for each in sentences for pair in pairwise(language.comparable(each))]

    said: set[tuple[str, str]] = set()
    repeated = 0
    for reply in replies:
        repeated += sum(pair in said for pair in bigrams(reply.by_choice))
        said.update(bigrams(reply.sentences))
    return repeated


def faults_of_style(texts: Sequence[str], language: Language) -> list[str]:
    """For replies none of which the caller asked to hear again."""
    replies = [Reply(language.sentences(text)) for text in texts]
    repeats, reused = repeated_sentences(replies, language), reused_openers(replies, language)
    faults = [f"reply {at + 1} repeats {sentence!r}" for at, sentence in repeats]
    faults += [f"reply {at + 1} opens with {opener!r} again" for at, opener in reused]
    if (count := acknowledging(replies, language)) > _MOST_ACKNOWLEDGING * len(replies):
        faults.append(f"{count} of {len(replies)} replies open with an acknowledgment")
    return faults
