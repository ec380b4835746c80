"""Reading a value from a turn, and saying it back."""

import re
from dataclasses import replace
from datetime import date
from functools import partial

from bridge.language import Language
from bridge.values import addresses, amounts, answers, dates, dictation, lengths, times, tokens
from bridge.values.expected import INVALID, NOTHING, Expected, Kind, Progress, Reading

LONGEST_TURN_CHARACTERS = 600
_END_KEY = re.compile(r"#(?!\w)")  # "#4" is how Whisper writes "number four"


def read(expected: Expected, words: str, language: Language, today: date | None = None) -> Reading:
    """`words` is the whole turn so far, with any keys as single characters among them."""
    _, restarted, words = words.rpartition("*")
    if len(words) > LONGEST_TURN_CHARACTERS:
        return INVALID
    words, *ended = _END_KEY.split(words)
    text = tokens.tidy(words)
    abandoned: list[str] = []
    if expected.kind is not Kind.YES_NO:
        *abandoned, text = language.values.corrections.restart.split(text)
    reading = _read(expected, text, language, today)
    if ended:
        return Reading(Progress.COMPLETE, reading.value) if reading.whole else INVALID
    if reading == NOTHING and (restarted or abandoned):
        reading = Reading(Progress.PARTIAL)
    if reading.progress is Progress.PARTIAL and not reading.missing:
        return replace(reading, missing=language.values.rest[expected.kind])
    return reading


def yes_or_no(words: str, language: Language) -> str:
    """Empty if it is neither, or not plainly one."""
    return read(Expected(Kind.YES_NO), words, language).value


def spoken(expected: Expected, value: str, language: Language) -> str:
    """A whole value that `read` gave, in words for a voice."""
    match expected.kind:
        case Kind.YES_NO:
            return language.values.answers.say[value]
        case Kind.DATE:
            return dates.spoken(value, expected, language)
        case Kind.TIME:
            return times.spoken(value, language)
        case Kind.AMOUNT:
            return amounts.spoken(value, language)
        case Kind.ADDRESS:
            return addresses.spoken(value, language)
        case Kind.PHONE:
            written = lengths.phone_groups(value, expected.region)
        case _:
            written = value.split()
    groups = [
        group
        for part in written
        for group in (dictation.in_groups(part) if len(part) > lengths.ZIP_LENGTH else [part])
    ]
    return dictation.spell(groups, language)


def _read(expected: Expected, text: str, language: Language, today: date | None) -> Reading:
    match expected.kind:
        case Kind.YES_NO:
            return answers.read(text, language)
        case Kind.PHONE:
            return dictation.read(text, language, partial(lengths.phone, region=expected.region))
        case Kind.ZIP:
            return dictation.read(text, language, lengths.zip_code)
        case Kind.POSTCODE:
            return dictation.read(text, language, lengths.postcode, letters=True)
        case Kind.DIGITS | Kind.CODE:
            judge = partial(lengths.code, length=expected.length)
            return dictation.read(text, language, judge, letters=expected.kind is Kind.CODE)
        case Kind.DATE:
            return dates.read(text, expected, language, today)
        case Kind.TIME:
            return times.read(text, language)
        case Kind.AMOUNT:
            return amounts.read(text, expected, language)
        case Kind.ADDRESS:
            return addresses.read(text, language)
