"""Words of an agent's own that sound like what Whisper wrote: "laundry" for "lawn tree"."""

import re
from collections.abc import Set
from functools import lru_cache
from typing import NamedTuple

from piper.phonemize_espeak import EspeakPhonemizer
from rapidfuzz import fuzz, process

from bridge.language import Sounds

_LEAST_SIMILARITY = 70
_LONGEST_MISHEARING_WORDS = 3
_WORD = re.compile(r"\w+(?:'\w+)*")


class Swap(NamedTuple):
    start: int
    end: int
    word: str

    def overlaps(self, other: "Swap") -> bool:
        return self.start < other.end and other.start < self.end

    def applied_to(self, text: str) -> str:
        word = self.word.capitalize() if self.start == 0 else self.word
        return text[: self.start] + word + text[self.end :]


class SoundAlikes:
    def __init__(self, wanted: Set[str], fixed: Set[str], sounds: Sounds) -> None:
        phonemizer = EspeakPhonemizer()
        fold = str.maketrans(
            {sound: group[0] for group in sounds.confused for sound in group}
            | dict.fromkeys(sounds.ignored)
        )

        @lru_cache(maxsize=20_000)
        def sound_of(word: str) -> str:
            (phonemes, *_) = phonemizer.phonemize(sounds.espeak_voice, word) or [[]]
            return "".join(phonemes).translate(fold)

        self._sound_of, self._fixed = sound_of, fixed
        self._sounds = {word: sound_of(word) for word in sorted(wanted)}

    def swaps(self, text: str) -> list[Swap]:
        """The most alike first. A `fixed` word is never swapped out."""
        found = list(_WORD.finditer(text))
        likeness: dict[Swap, float] = {}
        for first in range(len(found)):
            for last in range(first, min(first + _LONGEST_MISHEARING_WORDS, len(found))):
                words = [each[0].lower() for each in found[first : last + 1]]
                if words[-1] in self._fixed or words[-1][0].isdigit():
                    break
                if all(word in self._sounds for word in words):
                    continue
                sound = "".join(map(self._sound_of, words))
                for _, alike, word in process.extract(
                    sound, self._sounds, scorer=fuzz.ratio, score_cutoff=_LEAST_SIMILARITY, limit=2
                ):
                    # "keys" for "key" would mend nothing.
                    if not any(
                        word in (heard, f"{heard}s", heard.removesuffix("s")) for heard in words
                    ):
                        likeness[Swap(found[first].start(), found[last].end(), word)] = alike
        return sorted(likeness, key=likeness.__getitem__, reverse=True)
