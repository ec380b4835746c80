"""The part of a long turn that is embedded, as the time taken grows with the length."""

from bridge.language import Language, plain

MOST_WORDS = 48
_OPENING_WORDS = 12
_AROUND_AN_ALARM_WORDS = 8  # on each side


def excerpt(words: str, language: Language) -> str:
    """Its opening, its most alarming stretch and its end. The patterns still read all of it."""
    each = words.split()
    if len(each) <= MOST_WORDS:
        return words
    kept = set(range(_OPENING_WORDS))
    if (alarm := _last_alarm(each, language)) is not None:
        first = max(0, alarm - _AROUND_AN_ALARM_WORDS)
        kept.update(range(first, min(len(each), alarm + _AROUND_AN_ALARM_WORDS)))
    ending = [at for at in range(len(each)) if at not in kept][len(kept) - MOST_WORDS :]
    return " ".join(each[at] for at in sorted([*kept, *ending]))


def _last_alarm(each: list[str], language: Language) -> int | None:
    said = " ".join(plain(word).replace(" ", "-") or "-" for word in each)
    for pattern in (language.decisions.danger, language.decisions.alarming):
        if matches := list(pattern.finditer(said)):
            return said.count(" ", 0, matches[-1].start())
    return None
