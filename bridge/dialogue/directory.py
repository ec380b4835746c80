"""Which of the admin's targets a caller is asking for."""

import re
import unicodedata
from collections.abc import Sequence

from bridge.language import Language, plain, rewrite
from bridge.routes import Target

_NAME = "NAME"
_LONGEST_REQUEST_WORDS = 40


class Directory:
    def __init__(self, targets: Sequence[Target], language: Language) -> None:
        self._language, self._pack = language, language.transfers
        self._by_name = {self._plain(name): each for each in targets for name in each.names}
        names = [name for target in targets for name in target.names]
        # "IT" must not be found in "Is it available?"
        self._initials = {self._plain(name): name for name in names if name.isupper()}
        self._in_full = self._any_of(self._pack.requests)
        self._any_request = self._any_of(self._pack.requests + self._pack.short_requests)

    def asked_for(self, words: str, only_in_full: bool = False) -> Target | None:
        """The last request counts, unless a refusal or another question comes after it.

        With `only_in_full`, a name alone counts only as a correction.
        """
        target = None
        sentences = self._language.sentences(rewrite(words, self._pack.spellings))
        for sentence in sentences if self._by_name else ():
            if self.refuses(sentence):
                target = None
            elif named := self._requested_in(sentence, only_in_full):
                target = named
            elif self._pack.only_asks_about.search(plain(sentence)):
                target = None
        return target

    def refuses(self, words: str) -> bool:
        return bool(self._pack.refusal.search(plain(words)))

    def _requested_in(self, sentence: str, only_in_full: bool) -> Target | None:
        said = " ".join(self._plain(sentence).split()[-_LONGEST_REQUEST_WORDS:])
        corrections = [each.end() for each in self._language.patterns.correction.finditer(said)]
        for start in (*reversed(corrections), 0):
            part = said[start:].strip()
            request = self._in_full if only_in_full and not start else self._any_request
            for name in sorted((n for n in self._by_name if n in part), key=len, reverse=True):
                marked = re.sub(rf"\b{re.escape(name)}\b", _NAME, part)
                is_meant = self._initials.get(name, "") in sentence and marked != part
                is_wanted = is_meant and not self._pack.only_asks_about.search(marked)
                if is_wanted and self._language.is_all_of(marked, request):
                    return self._by_name[name]
        return None

    def _any_of(self, requests: Sequence[str]) -> str:
        pattern = "|".join(f"(?:{each})" for each in requests)
        return pattern.replace("OPENING", self._pack.opening).replace("WHO", self._pack.who)

    def _plain(self, text: str) -> str:
        """Without accents too, which Whisper may or may not write."""
        letters = unicodedata.normalize("NFKD", rewrite(text, self._pack.spellings))
        return plain("".join(each for each in letters if not unicodedata.combining(each)))
