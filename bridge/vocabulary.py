"""Saying an agent's own terms as its admin wrote that they are said."""

import re
from collections.abc import Mapping

from bridge.language import Language

_WORD = re.compile(r"\w+")


class _Pronouncing(Language):
    # By first word, the longest first, so that thousands of terms cost no more than a few.
    sayings: dict[str, list[tuple[str, str]]]

    def speakable(self, text: str) -> str:
        text = _tidy(text)
        pieces, done = [], 0
        for word in _WORD.finditer(text):
            for term, said in self.sayings.get(word[0].lower(), ()):
                start = word.start() - term.index(word[0].lower())
                end = start + len(term)
                if start >= done and text[start:end].lower() == term and not _WORD.match(text, end):
                    pieces += [text[done:start], said]
                    done = end
                    break
        return super().speakable("".join([*pieces, text[done:]]))


def pronouncing(language: Language, vocabulary: Mapping[str, str]) -> Language:
    """A copy whose `speakable` says each term as given. Terms match whole words, in any case."""
    sayings: dict[str, list[tuple[str, str]]] = {}
    for written in sorted(vocabulary, key=len, reverse=True):
        term = _tidy(written).lower()
        if vocabulary[written].strip() and (first := _WORD.search(term)):
            sayings.setdefault(first[0], []).append((term, vocabulary[written]))
    tables = {name: getattr(language, name) for name in Language.model_fields}
    return _Pronouncing.model_construct(**tables, sayings=sayings)


def _tidy(text: str) -> str:
    return " ".join(text.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'").split())
