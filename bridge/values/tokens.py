"""Recognised text as tokens, with numbers in figures and corrections marked."""

import re

from text_to_num import alpha2digit

from bridge.language import Language, rewrite

# Marks that stand among the tokens. None of them can come from the text itself.
PAUSE, AMEND, UNDO, ORDINAL = ",", "<", "~", "^"

_FOREIGN = re.compile(r"[^\w\s'.,;:!?/+$£€@-]|(?<![^\W_])_|_(?![^\W_])|(?![0-9])\d")
_TOKEN = re.compile(r"[0-9]+\^?|[^\W\d_]+(?:'[^\W\d_]+)*|[,<~+]")
_BREAK = re.compile(r"[.;:!?/-]")


def tidy(words: str) -> str:
    return " ".join(
        _FOREIGN.sub(" ", words.replace("\N{RIGHT SINGLE QUOTATION MARK}", "'")).split()
    )


def in_figures(text: str, language: Language) -> str:
    """The text less its asides, with numbers in figures and a mark for each correction."""
    pack = language.values
    text = rewrite(pack.asides.sub(PAUSE, text), pack.numbers.rewrites)
    text = pack.corrections.undo.sub(f" {UNDO} ", text)
    return with_figures(pack.corrections.amend.sub(f" {AMEND} ", text), language)


def with_figures(text: str, language: Language) -> str:
    pieces = language.values.numbers.unconverted.split(text)
    pieces[::2] = [alpha2digit(piece, language.code, threshold=0) for piece in pieces[::2]]
    return "".join(pieces)


def split(figures: str, language: Language) -> list[str]:
    marked = language.values.numbers.ordinal.sub(f"{ORDINAL} ", figures.lower())
    return _TOKEN.findall(_BREAK.sub(PAUSE, marked))


def attempts(figures: str) -> list[str]:
    """What was said first, then each correction of it."""
    return re.split(f"[{AMEND}{UNDO}]", figures)


def ends_correcting(figures: str, language: Language) -> bool:
    *earlier, last = attempts(figures)
    idle = language.values.dictation.glue | {PAUSE}
    return bool(earlier) and idle.issuperset(split(last, language))
