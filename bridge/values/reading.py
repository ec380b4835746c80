"""Reading a value from a turn, and saying it back."""

import re
from dataclasses import replace
from datetime import date

from bridge.language import Language
from bridge.values import (
    addresses,
    amounts,
    answers,
    characters,
    choices,
    dates,
    emails,
    mentions,
    names,
    spelling,
    times,
    tokens,
)
from bridge.values.expected import INVALID, NOTHING, Expected, Kind, Progress, Reading
from bridge.values.pack import Topic

LONGEST_TURN_CHARACTERS = 600
# The mentions that are a value of each kind.
TOPICS: dict[Kind, tuple[Topic, ...]] = {
    Kind.DATE: ("date",),
    Kind.TIME: ("time",),
    Kind.EMAIL: ("email",),
    Kind.AMOUNT: ("amount",),
    Kind.PHONE: ("phone", "introduced_phone"),
}
_EVERY_TOPIC: set[Topic] = {"unit", *(topic for each in TOPICS.values() for topic in each)}
# What else an answer may look like: Whisper writes dictated digits as "$60,614".
_LOOKALIKES: dict[Kind, set[Topic]] = {
    Kind.PHONE: {"amount"},
    Kind.ADDRESS: {"date", "time", "unit"},
    Kind.EMAIL: {"date", "time", "unit", "phone"},
    **{kind: {"amount", "phone", "unit"} for kind in (Kind.DIGITS, Kind.CODE)},
    **{kind: {"amount"} for kind in (Kind.ZIP, Kind.POSTCODE)},
}
_END_KEY = re.compile(r"#(?!\w)")  # "#4" is how Whisper writes "number four"


def read(
    expected: Expected,
    words: str,
    language: Language,
    today: date | None = None,
    *,
    so_far: str = "",
    confirming: bool = False,
) -> Reading:
    """`words` is the whole turn so far, with any keys as single characters among them.

    They may go on from `so_far`, the value of an earlier reading, or if `confirming` correct it.
    """
    if expected.kind is Kind.TEXT:
        return NOTHING
    _, restarted, words = words.rpartition("*")
    if len(words) > LONGEST_TURN_CHARACTERS:
        return INVALID
    words, *ended = _END_KEY.split(words)
    text = tokens.tidy(words)
    abandoned: list[str] = []
    if expected.kind is not Kind.YES_NO:
        *abandoned, text = language.values.corrections.restart.split(text)
    expected = replace(expected, today=today) if today else expected
    keyed = choices.keyed(words, expected) if expected.kind is Kind.CHOICE else None
    earlier = "" if restarted or abandoned else so_far
    reading = keyed or _read(expected, text, language, earlier, confirming)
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
        case Kind.EMAIL:
            return emails.spoken(value, language)
        case Kind.NAME | Kind.CHOICE | Kind.TEXT:
            return value
        case _:
            return characters.spoken(value, expected, language)


def spelt(value: str, language: Language) -> str:
    """A name or an email address letter by letter, for when a plain read-back has failed."""
    if "@" in value:
        return emails.spoken(value, language, with_examples=True)
    return spelling.spell_out(value, language, with_examples=True)


def _read(
    expected: Expected, text: str, language: Language, so_far: str, confirming: bool
) -> Reading:
    kind = expected.kind
    if kind is Kind.YES_NO:
        return answers.read(text, language)
    if kind is Kind.CHOICE:
        return choices.read(text, expected, language, so_far)
    others = _EVERY_TOPIC.difference(TOPICS.get(kind, ()), _LOOKALIKES.get(kind, ()))
    if kind in (Kind.CODE, Kind.POSTCODE) and _has_a_month_for_a_letter(text, language):
        others.remove("date")
    topic = TOPICS[kind][0] if kind in (Kind.DATE, Kind.TIME) else None
    text = mentions.only_about(text, topic, others, language)
    match kind:
        case Kind.DATE:
            return dates.read(text, expected, language, so_far)
        case Kind.TIME:
            return times.read(text, expected, language, so_far, confirming)
        case Kind.AMOUNT:
            return amounts.read(text, expected, language, so_far)
        case Kind.ADDRESS:
            return addresses.read(text, language, so_far, confirming)
        case Kind.NAME:
            return names.read(text, expected, language, so_far)
        case Kind.EMAIL:
            return emails.read(text, language, so_far, confirming)
        case _:
            return characters.read(text, expected, language, so_far, confirming)


def _has_a_month_for_a_letter(text: str, language: Language) -> bool:
    """As in "November 5", which may be N5."""
    letters = {name for name, *_ in language.values.dictation.alphabet.values()}
    months = letters.intersection(name for name, *_ in language.values.dates.months)
    return any(month.lower() in text.lower() for month in months)
