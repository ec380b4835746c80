"""What a search gives back."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Passage:
    """A few adjacent sentences, and the heading they stand under."""

    heading: str
    sentences: tuple[str, ...]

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
