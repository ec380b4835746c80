"""Phone numbers, post codes and references, which are dictated a character at a time."""

from functools import partial

from bridge.language import Language
from bridge.values import dictation, lengths
from bridge.values.dictation import Judge
from bridge.values.expected import Expected, Kind, Progress, Reading


def read(
    text: str, expected: Expected, language: Language, so_far: str, confirming: bool
) -> Reading:
    """The caller may go on from `so_far`, change a part of it that they name, or begin again."""
    judge = _judge(expected)
    heard = partial(dictation.read, language=language, judge=judge, letters=_has_letters(expected))
    alone, old = heard(text), so_far.replace(" ", "")
    if not old or (alone.progress is Progress.COMPLETE and not _names_a_part(text, language)):
        return alone
    if (changed := _changed(old, text, expected, language)) and judge(changed).whole:
        return judge(changed)
    if not alone.value or alone.value.startswith(so_far):
        return alone
    joined = heard(f"{' '.join(old)} {text}")
    if confirming:  # which digits a correction is meant for would be a guess
        return joined if joined.whole and joined.value[:-1].startswith(so_far) else alone
    return joined if joined.whole or not alone.whole else alone


def spoken(value: str, expected: Expected, language: Language) -> str:
    is_phone = expected.kind is Kind.PHONE
    written = lengths.phone_groups(value, expected.region) if is_phone else value.split()
    groups = [
        group
        for part in written
        for group in (dictation.in_groups(part) if len(part) > lengths.ZIP_LENGTH else [part])
    ]
    return dictation.spell(groups, language)


def _has_letters(expected: Expected) -> bool:
    return expected.kind in (Kind.CODE, Kind.POSTCODE)


def _judge(expected: Expected) -> Judge:
    match expected.kind:
        case Kind.PHONE:
            return partial(lengths.phone, region=expected.region)
        case Kind.ZIP:
            return lengths.zip_code
        case Kind.POSTCODE:
            return lengths.postcode
        case _:
            return partial(lengths.code, length=expected.length)


def _names_a_part(text: str, language: Language) -> bool:
    return any(pattern.search(text) for pattern in language.values.corrections.parts.values())


def _changed(old: str, text: str, expected: Expected, language: Language) -> str:
    """After "it ends in 98" or "413, not 412". Empty if the text says no such thing."""
    pack, judge = language.values.corrections, _judge(expected)

    def characters(words: str) -> str:
        any_length = partial(lengths.code, length=None)
        return dictation.read(words, language, any_length, letters=_has_letters(expected)).value

    for part, pattern in pack.parts.items():
        if not (found := pattern.search(text)) or not (new := characters(text[found.end() :])):
            continue
        if len(new) >= len(old) and judge(new).whole:
            return new
        extended = old + new if part == "end" else new + old
        if judge(old).progress is Progress.PARTIAL or (
            part == "area" and judge(extended).progress is Progress.COMPLETE
        ):
            return extended
        if part == "end":
            return old[: -len(new)] + new
        start = 0
        if part == "area":  # it follows any country code or trunk prefix
            groups = lengths.phone_groups(old, expected.region)
            start = len(groups[0]) if groups[0][0] == "+" or len(groups[0]) == 1 else 0
        return old[:start] + new + old[start + len(new) :]
    for pattern in pack.swaps:
        if found := pattern.search(text):
            wrong, new = characters(found["wrong"]), characters(found["right"])
            if wrong and len(new) == len(wrong) and old.count(wrong) == 1:
                return old.replace(wrong, new)
    return ""
