"""What a search gives back."""

from dataclasses import dataclass, field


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
    quote: tuple[str, ...]  # the sentences of the passage to say, in that order
    probability: float  # that the passage answers the question, or its part of it


@dataclass(frozen=True, slots=True)
class Finding:
    matches: tuple[Match, ...] = ()  # one for each thing that was asked
    small_talk: bool = False
    weakest: float = 1.0  # the probability for the worst answered of several questions
