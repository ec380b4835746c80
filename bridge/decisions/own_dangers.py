"""What an admin counts as an emergency, beyond those of any trade."""

import math
import re
from collections.abc import Sequence

from bridge.decisions.wording import clauses_of, is_meant
from bridge.engines.embedder import Embedder, Vectors
from bridge.language import Language, plain

_EVEN_ODDS_SIMILARITY = 0.75
_STEEPNESS = 25
_NOTHING = re.compile(r"(?!)")


class OwnDangers:
    def __init__(self, examples: Sequence[str], language: Language, embedder: Embedder) -> None:
        self._pack = language.decisions
        self._wordings = [re.compile(rf"\b{re.escape(plain(each))}\b") for each in examples]
        self._subjects = [_subject_of(each, language) for each in examples]
        self._vectors = embedder.embed(examples) if examples else None

    def chance(self, words: str, vector: Vectors) -> float:
        if self._vectors is None:
            return 0.0
        clauses = clauses_of(words, self._pack)
        # The embedding of a long turn shows little of any one part.
        if any(any(is_meant(each, clauses, self._pack)) for each in self._wordings):
            return 1.0
        similarities = self._vectors @ vector
        nearest = int(similarities.argmax())
        # Nor does it tell "a goat is loose" from "what if a goat is loose?"
        mentions = list(is_meant(self._subjects[nearest], clauses, self._pack))
        if mentions and not any(mentions):
            return 0.0
        return 1 / (1 + math.exp(_STEEPNESS * (_EVEN_ODDS_SIMILARITY - similarities[nearest])))


def _subject_of(example: str, language: Language) -> re.Pattern[str]:
    """Its first word of substance, unless the example itself denies that, as in "no heat"."""
    pack = language.decisions
    for stem in language.content(example):
        pattern = re.compile(rf"\b{re.escape(stem)}")
        mentions = list(is_meant(pattern, clauses_of(example, pack), pack))
        if mentions:
            return pattern if all(mentions) else _NOTHING
    return _NOTHING
