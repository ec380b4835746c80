"""The end-of-turn model: words, voice and time, weighed into one probability.

Each stage is a logistic regression, so the weights are small.
training/turn_taking fits them.
"""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from bridge import shipped
from bridge.language import Language
from bridge.turns import wording
from bridge.turns.question import Question
from bridge.turns.turn import Moment
from bridge.values.expected import Kind, Progress

FILE_NAME = "end_of_turn.json"
Weights = Mapping[str, float]


@dataclass(frozen=True, repr=False)
class TurnModel:
    common_words: frozenset[str]
    words: Weights
    probe: NDArray[np.float32]  # on Whisper's encoder states, and then its bias
    with_probe: Weights
    without_probe: Weights

    def probability(self, moment: Moment, question: Question, language: Language) -> float:
        if not moment.cues:  # keys, or words that could not be made out
            return 0.5
        signals = self.signals(moment, question, language)
        weights = self.with_probe if "probe.states" in signals else self.without_probe
        return 1 / (1 + math.exp(-sum(weights[name] * signals.get(name, 0) for name in weights)))

    def read(self, moment: Moment, question: Question, language: Language) -> list[str]:
        return sorted(wording.features(moment.words, question.text, self.common_words, language))

    def log_odds(self, features: Sequence[str]) -> float:
        return sum(self.words.get(feature, 0.0) for feature in ("bias", *features))

    def signals(self, moment: Moment, question: Question, language: Language) -> dict[str, float]:
        """Each is named for its group, so that training can leave a group out."""
        log_odds = self.log_odds(self.read(moment, question, language))
        progress = question.value_in(moment.words, language).progress
        # The weights for values were fitted to dictation. A day or a name is ordinary talk.
        dictated = question.wants_dictation and not question.is_conversational
        if question.expected and question.expected.kind is Kind.EMAIL:
            dictated = progress is not Progress.NONE  # many callers have none to give
        signals = {
            "bias": 1.0,
            "words.model": 0.0 if dictated and progress is not Progress.NONE else log_odds,
            f"words.value_{progress.name.lower()}": float(dictated),
            "time.turn": math.log(moment.seconds + 0.3),
            "time.last_sound": math.log(moment.last_sound_seconds + 0.3),
            "time.dictated": dictated * math.log(moment.seconds + 0.3),
        }
        if cues := moment.cues:
            signals |= {f"tokens.{name}": x for name, x in cues.next_token._asdict().items()}
            signals |= {f"voice.{name}": x for name, x in cues.prosody._asdict().items()}
            if cues.encoder is not None:
                signals["probe.states"] = float(cues.encoder @ self.probe[:-1] + self.probe[-1])
        return signals


@cache
def load_turn_model(code: str) -> TurnModel:
    stored = json.loads((shipped.LANGUAGES / code / FILE_NAME).read_bytes())
    return TurnModel(
        frozenset(stored["common_words"]),
        stored["words"],
        np.array(stored["probe"], np.float32),
        stored["with_probe"],
        stored["without_probe"],
    )
