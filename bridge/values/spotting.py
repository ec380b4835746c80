"""Finding a value that was not asked for, in a sentence that may hold several.

A wrong guess costs the caller more than a question, so most doubts give NOTHING.
"""

import re
from collections.abc import Sequence
from itertools import accumulate

from bridge.language import Language
from bridge.values import choices, mentions, tokens
from bridge.values.expected import NOTHING, Expected, Kind, Progress, Reading
from bridge.values.reading import LONGEST_TURN_CHARACTERS, TOPICS, read

_MOST_PLACES_TRIED = 4
_CLAUSE_END = re.compile(r"[;!?]|\.(?= [A-Z]|$)")


def spot(expected: Expected, words: str, language: Language, called: Sequence[str] = ()) -> Reading:
    """A whole value, NOTHING, or a PARTIAL one that `needs_asking` about, such as "at three"."""
    if not expected.dictated:
        return NOTHING
    text = tokens.tidy(words[-LONGEST_TURN_CHARACTERS:])
    reading = _self_evident(expected, text, language)
    if not _is_usable(reading):
        reading = _after_its_name(expected, text, language, called)
    return reading if _is_usable(reading) else NOTHING


def _is_usable(reading: Reading) -> bool:
    return reading.whole or (reading.needs_asking and reading.value[:1].isdecimal())


def _self_evident(expected: Expected, text: str, language: Language) -> Reading:
    pack = language.values.mentions
    if expected.kind is Kind.CHOICE:
        return choices.named(text, expected, language)
    if expected.kind is Kind.NAME:
        found = language.values.names.volunteered.search(text)
        return read(expected, text[found.start() :], language) if found else NOTHING
    reading, end = NOTHING, 0
    for mention in mentions.find(text, language):
        if mention.topic not in TOPICS.get(expected.kind, ()):
            continue
        doubts = [pack.refused, *pack.beside_the_point.get(mention.topic, ())]
        doubts += [pack.past] * (mention.topic in ("date", "time") and not expected.with_year)
        if any(mention.is_amid(pattern, text) for pattern in doubts):
            continue
        corrects = bool(pack.corrects.search(text[end : mention.start]))
        earlier = reading.value if corrects else ""
        new = read(
            expected, mention.within(text), language, so_far=earlier, confirming=reading.whole
        )
        if not _is_usable(new) or _cannot_be_meant(new, expected):
            continue
        if reading.value not in ("", new.value) and not corrects:
            return NOTHING
        reading, end = new, mention.end
    return reading


def _cannot_be_meant(reading: Reading, expected: Expected) -> bool:
    if expected.kind is not Kind.DATE or not expected.today:
        return False
    return (reading.value < expected.today.isoformat()) != expected.with_year


def _after_its_name(
    expected: Expected, text: str, language: Language, called: Sequence[str]
) -> Reading:
    pack = language.values.mentions
    names = "|".join(re.escape(name) for name in sorted(called, key=len, reverse=True) if name)
    reading = NOTHING
    places = list(re.finditer(rf"\b(?:{names})\b", text, re.IGNORECASE)) if names else []
    for found in places[-_MOST_PLACES_TRIED:]:
        if mentions.Mention(*found.span(), "unit").is_amid(pack.refused, text):
            continue
        rest = pack.link.sub("", text[found.end() :], count=1)
        if (new := _opening(expected, rest, language)).whole:
            reading = new
    return reading


def _opening(expected: Expected, text: str, language: Language) -> Reading:
    """The value that the text begins with."""
    pack = language.values.mentions
    if not expected.by_character:
        clause = pack.next_subject.split(_CLAUSE_END.split(text)[0])[0]
        opens = pack.openings.get(expected.kind)
        return read(expected, clause, language) if opens and opens.match(clause) else NOTHING
    others = (
        each
        for each in mentions.find(text, language)
        if each.start or each.topic in ("date", "time", "amount")
    )
    found = pack.characters.match(text[: next((each.start for each in others), len(text))])
    if not found:
        return NOTHING
    reading = read(expected, found[0], language)
    if reading.progress is not Progress.INVALID:
        return reading
    # Another number may follow it after a pause.
    shorter = (read(expected, part, language) for part in accumulate(found[0].split(",")[:12]))
    return next((each for each in shorter if each.progress is Progress.COMPLETE), NOTHING)
