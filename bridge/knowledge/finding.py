"""What a search gives back."""

from collections.abc import Sequence
from dataclasses import dataclass, field

SURE_ABOVE = 0.7
CLOSE_ABOVE = 0.3


@dataclass(frozen=True, slots=True)
class Passage:
    """A few adjacent sentences, and the heading they stand under."""

    heading: str
    sentences: tuple[str, ...]
    title: str = ""  # of its document
    asked: tuple[str, ...] = ()  # only in the admin's own answers: the questions that it is for
    place: str = field(default="", compare=False)  # "fees.md:12", "fees.pdf, page 3"

    def __str__(self) -> str:
        return ": ".join(filter(None, (self.heading, " ".join(self.sentences))))


@dataclass(frozen=True, slots=True)
class Match:
    passage: Passage
    probability: float  # that the quote answers the question, or its part of it
    sources: tuple[str, ...]  # the document's sentences
    quote: tuple[str, ...]  # the same, as they are said
    key: str  # the sentence of the quote that is likeliest to be the answer
    about: str = ""  # what it answers, to ask "Do you mean ...?"
    subject: str = ""  # what "that" would stand for in the next question
    sure_above: float = SURE_ABOVE


@dataclass(frozen=True, slots=True)
class Finding:
    question: str = ""  # the wording that was taken
    matches: tuple[Match, ...] = ()  # one for each thing that was asked
    small_talk: bool = False
    applied: bool = False  # one fact has to be applied to another
    unanswered: int = 0  # of several questions
    in_doubt: bool = False  # a deep search may know better

    @property
    def sure(self) -> tuple[Match, ...]:
        return tuple(match for match in self.matches if match.probability > match.sure_above)

    @property
    def close(self) -> Match | None:
        """What is worth asking the caller about."""
        answered = {match.key for match in self.sure}
        unsure = (each for each in self.matches if each.about and each.key not in answered)
        close = (each for each in unsure if each.probability > CLOSE_ABOVE)
        return max(close, key=lambda match: match.probability, default=None)

    @property
    def is_settled(self) -> bool:
        return self.small_talk or (bool(self.sure) and not self.in_doubt)

    @staticmethod
    def joined(findings: Sequence["Finding"]) -> "Finding":
        """Of several things that one caller asked. Small talk beside a question goes unanswered."""
        asked = [each for each in findings if not each.small_talk]
        return Finding(
            " ".join(each.question for each in findings),
            tuple(match for each in asked for match in each.matches),
            small_talk=not asked,
            applied=any(each.applied for each in asked),
            unanswered=sum(each.unanswered or not each.sure for each in asked),
            in_doubt=any(each.in_doubt for each in asked),
        )
