"""Giving a heard name the spelling that it has in the agent's vocabulary."""

import unicodedata
from functools import lru_cache

from rapidfuzz import fuzz, process

from bridge.language import Language, load_language, rewrite

_CLOSE = 91  # "Mark Jones" and "Mary Jones" come to 90


def respelt(
    words: list[str], spelt: set[str], known: tuple[str, ...], language: Language
) -> list[str]:
    """The `spelt` words keep their letters."""
    terms, parts = _index(known, language.code)
    close = process.extractOne(
        _key(" ".join(words), language), terms.keys(), scorer=fuzz.ratio, score_cutoff=_CLOSE
    )
    if close and (term := _only(terms[close[0]], " ".join(words))):
        letters = _letters(term)
        if all(_letters(word) in letters for word in spelt.intersection(words)) and (
            not spelt.issuperset(words) or letters == _letters("".join(words))
        ):
            return term.split()
    return [
        word if word in spelt else _only(parts.get(_key(word, language), set()), word) or word
        for word in words
    ]


def _only(spellings: set[str], heard: str) -> str:
    """Between two spellings of one sound there is nothing to choose."""
    return heard if heard in spellings else min(spellings) if len(spellings) == 1 else ""


@lru_cache(maxsize=16)
def _index(known: tuple[str, ...], code: str) -> tuple[dict[str, set[str]], dict[str, set[str]]]:
    """The terms, and their single words, by their keys."""
    language = load_language(code)
    titles = language.values.names.titles
    terms: dict[str, set[str]] = {}
    parts: dict[str, set[str]] = {}
    for term in known:
        words = [word for word in term.split() if word.lower().strip(".") not in titles]
        if words and words[0][0].isupper():
            terms.setdefault(_key(" ".join(words), language), set()).add(" ".join(words))
    for word in {word for each in terms.values() for term in each for word in term.split()}:
        if word[0].isupper():
            parts.setdefault(_key(word, language), set()).add(word)
    return terms, parts


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFKD", text.lower())))


def _key(text: str, language: Language) -> str:
    """The same for spellings that sound the same."""
    rules = language.values.names.same_sound
    return "".join(rewrite(_letters(word), rules) for word in text.split())
