"""A caller's regional words, as the documents have them: "trash" for their "rubbish"."""

import re
from collections.abc import Callable

from bridge.language import Language


class Synonyms:
    def __init__(self, is_used: Callable[[str], bool], language: Language) -> None:
        self._stem = stem = language.stem
        self._own_words = {
            stem(word): own
            for group in language.words.synonyms
            if (own := next((each for each in sorted(group) if is_used(stem(each))), None))
            for word in group
            if not is_used(stem(word))
        }

    def in_own_words(self, text: str) -> str:
        own = self._own_words
        return re.sub(r"\w+", lambda word: own.get(self._stem(word[0].lower()), word[0]), text)
