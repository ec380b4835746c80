"""What an admin counts as an emergency, beyond those of any trade."""

import math
import re
from collections.abc import Sequence

from bridge.decisions.wording import clauses_of, is_meant
from bridge.engines.embedder import Embedder, Vectors
from bridge.language import Language, plain

_EVEN_ODDS_SIMILARITY = 0.7
_STEEPNESS = 25


class OwnDangers:
    def __init__(self, examples: Sequence[str], language: Language, embedder: Embedder) -> None:
        self._pack = language.decisions
        self._wordings = [re.compile(rf"\b{re.escape(plain(each))}\b") for each in examples]
        self._vectors = embedder.embed(examples) if examples else None

    def chance(self, words: str, vector: Vectors) -> float:
        if self._vectors is None:
            return 0.0
        clauses = clauses_of(words, self._pack)
        # An embedding hardly tells "a goat is loose" from "what if a goat is loose?"
        if found := [meant for w in self._wordings for meant in is_meant(w, clauses, self._pack)]:
            return float(any(found))
        similarity = float((self._vectors @ vector).max())
        return 1 / (1 + math.exp(_STEEPNESS * (_EVEN_ODDS_SIMILARITY - similarity)))
