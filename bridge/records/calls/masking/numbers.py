"""Finding the numbers in a text, in figures, words or keys, and putting stand-ins there."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from text_to_num import alpha2digit

from bridge.language import Language
from bridge.values.numerals import ordinal

# Always the same digit: one that depended on the real digit could be worked back to it.
STAND_IN = 7
_LONGEST_PHONE = 14  # the standard allows 15, but so many are likelier a card
TOKEN = re.compile(r"\d+|[^\W\d_]+(?:'[^\W\d_]+)*")


class _Token(NamedTuple):
    start: int
    end: int
    digits: str
    is_certain: bool = True  # "for" and "oh" may be only words
    is_ordinal: bool = False


@dataclass(frozen=True)
class Run:
    """Numbers with nothing but punctuation and idle words between them."""

    tokens: tuple[_Token, ...]
    follows_a_plus: bool = False

    @property
    def is_a_phone_abroad(self) -> bool:
        return self.follows_a_plus and len(self.certain_digits) <= _LONGEST_PHONE

    @property
    def digits(self) -> str:
        return "".join(token.digits for token in self.tokens)

    @property
    def certain_digits(self) -> str:
        """Without a doubtful word at either end."""
        places = [at for at, token in enumerate(self.tokens) if token.is_certain] or [0]
        return Run(self.tokens[places[0] : places[-1] + 1]).digits


def runs(text: str, language: Language) -> list[Run]:
    glue = language.values.dictation.glue
    words = [(word, _token(word, language)) for word in TOKEN.finditer(text)]
    words = [(word, token) for word, token in words if token or word[0].lower() not in glue]
    found = []
    for is_a_number, group in groupby(words, lambda pair: pair[1] is not None):
        tokens = [token for _, token in group if token]
        if is_a_number and (any(each.is_certain for each in tokens) or len(tokens) == len(words)):
            is_abroad = _follows_a_plus(text, tokens[0].start, language)
            found.append(Run(_joined(tokens, text, language), is_abroad))
    return found


def _follows_a_plus(text: str, start: int, language: Language) -> bool:
    before = text[max(0, start - 20) : start].lower().split()
    return bool(before) and before[-1].strip(",(") in ("+", language.values.dictation.plus)


def with_stand_ins(text: str, language: Language, hides: Callable[[Run], bool]) -> str:
    """Figures stay figures and words stay words, and a number keeps its length."""
    name, pieces, done = language.values.numbers.names[STAND_IN], [], 0
    for token in (token for run in runs(text, language) if hides(run) for token in run.tokens):
        written = text[token.start : token.end]
        if written.isdecimal():
            stand_in = str(STAND_IN) * len(written)
        elif token.is_ordinal:
            stand_in = ordinal(STAND_IN, language)
        else:
            stand_in = " ".join([name] * len(token.digits))
        pieces += [
            text[done : token.start],
            stand_in.capitalize() if written.istitle() else stand_in,
        ]
        done = token.end
    return "".join(pieces) + text[done:]


def _token(word: re.Match[str], language: Language) -> _Token | None:
    pack, said = language.values.dictation, word[0].lower()
    if said.isdecimal():
        return _Token(*word.span(), said)
    if said in pack.zero or said in pack.digit_homophones or said in pack.repeats:
        return _Token(*word.span(), pack.digit_homophones.get(said, "0"), is_certain=False)
    figures = _in_figures(said, language.code)
    digits = "".join(filter(str.isdecimal, figures))
    return _Token(*word.span(), digits, is_ordinal=digits != figures) if digits else None


@lru_cache(maxsize=4096)
def _in_figures(word: str, code: str) -> str:
    return str(alpha2digit(word, code, threshold=0))


def _joined(tokens: list[_Token], text: str, language: Language) -> tuple[_Token, ...]:
    """ "Forty two" is two digits, "double five" two and "eight hundred" three."""
    repeats, joined = language.values.dictation.repeats, []
    for at, token in enumerate(tokens):
        word, digits = text[token.start : token.end].lower(), token.digits
        after = tokens[at + 1] if at + 1 < len(tokens) else None
        if word in repeats:
            digits = after.digits[0] * (repeats[word] - 1) if after else ""
        elif not word.isdecimal():
            digits = digits[1:] if at and digits.startswith("100") else digits
            goes_on = after and not text[token.end : after.start].strip(" -")
            if after and goes_on and text[after.start].isalpha() and after.digits.strip("0"):
                fits = digits.endswith("0" * len(after.digits)) and len(digits) > 1
                is_a_digit_after_hundreds = not digits.strip("0") and len(after.digits) == 1
                if fits and not is_a_digit_after_hundreds:
                    digits = digits[: -len(after.digits)]
        joined.append(token._replace(digits=digits))
    return tuple(joined)
